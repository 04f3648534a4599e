package dev.worldstore;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who changed which block, when, and from what; and the way back. It covers edits and the records
 * attached to their blocks. {@link #records} has the past of records and their items. Stored chunks
 * and layers have no history.
 *
 * <p><b>Threads.</b> Any thread may call it. One thread at a time uses a stream.
 *
 * <p><b>Blocking.</b> Every method flushes, then blocks on the disk, so a game calls it through
 * {@link World#readAsync}.
 *
 * <p><b>Failures.</b> Only {@link #rollback} needs a world that takes commits.
 */
public interface History {
  /**
   * Returns the matching edits up to the present revision, in order of revision. The stream reads
   * as it goes, in bounded memory, and need not be closed. It leaves out what is no longer kept:
   * see {@link #covers(Filter)}.
   */
  Stream<Edit> edits(Filter filter, Order order);

  /**
   * Returns up to {@code limit} of the same edits, from the first or from a page's {@link
   * Page#next}, which is good for the same filter and order.
   *
   * @throws WorldStoreException.Invalid if the cursor is none, or the limit is not 1 to 1,000,000
   */
  Page page(Filter filter, Order order, @Nullable String cursor, int limit);

  /**
   * Turns the names that a person typed into the exact ones that a filter matches by. An exact name
   * wins. Otherwise letter case does not matter, a name may be a list with commas, and a block may
   * lack its namespace or any of its state, so that {@code Lava} finds {@code
   * minecraft:lava[level=0]}.
   *
   * @throws WorldStoreException.NotFound if history has no such actor, or the world no such block;
   *     the message suggests near names
   * @throws WorldStoreException.Invalid if a name could mean several actors or blocks
   */
  Filter resolve(Filter typed);

  /** Returns the past of records, and of the items in them. */
  RecordHistory records();

  /** Returns false if the filter may match edits that are no longer kept. */
  boolean covers(Filter filter);

  /**
   * Returns false if {@link #readBlocks(Box, long)} may not show a box as it was: since that
   * revision one of its chunks was stored or removed, or the generator changed, or the journal no
   * longer tells. It reads the journal from that revision on.
   *
   * @throws WorldStoreException.NotFound if there is no such revision
   */
  boolean covers(Box box, long revision);

  /** Returns how far back history reaches, and what it weighs. */
  Kept kept();

  /**
   * Returns the time of a revision's change.
   *
   * @throws WorldStoreException.NotFound if there is no such change, or it is no longer kept
   */
  Instant timeOf(long revision);

  /**
   * Returns the highest revision whose time is at or before {@code time}, or 0 if there is none.
   *
   * @throws WorldStoreException.NotFound if it is no longer kept
   */
  long revisionAt(Instant time);

  /**
   * Returns a box with the edits that it had at a revision, over the stored chunks and the terrain
   * of today; {@link #covers(Box, long)} tells whether those are as they were.
   *
   * @throws WorldStoreException.NotFound if there is no such revision, or it is no longer kept
   * @throws WorldStoreException.LimitExceeded if the box touches more than 8,192 chunks
   */
  Blocks readBlocks(Box box, long revision);

  /** As {@link #readBlocks(Box, long)}, at {@link #revisionAt the revision of a time}. */
  default Blocks readBlocks(Box box, Instant time) {
    return readBlocks(box, revisionAt(time));
  }

  /**
   * Undoes edits. At each position the matching ones are undone from the newest back, until one
   * that does not match; the records that were attached to the block come back with it. An earlier
   * rollback, and the edits that it undid, are passed over unless it matches itself. An edit made
   * after the call began is never overwritten, and a block stays if its record would go with items
   * that others put in. Listeners hear which chunks changed.
   *
   * <p>It commits a change by {@code actor}, which can be rolled back in turn. One that is past a
   * change's cap or 32,768 chunks, whose records do not fit in memory, or that keeps conflicting
   * with the game, becomes several changes; if it fails between two, calling it again does the
   * rest.
   *
   * @throws WorldStoreException.ReadOnly if the world takes no commits
   * @throws WorldStoreException.LimitExceeded if the filter matches more than 33,554,432 positions
   *     or 1,048,576 chunks
   */
  default Rollback rollback(Filter filter, String actor) {
    return rollback(filter, actor, new RollbackOption[0]);
  }

  /** As {@link #rollback(Filter, String)}, with options. */
  Rollback rollback(Filter filter, String actor, RollbackOption... options);

  /** Returns what {@link #rollback} would do now, and changes nothing. */
  default Rollback previewRollback(Filter filter) {
    return previewRollback(filter, step -> {});
  }

  /** As {@link #previewRollback(Filter)}, and shows {@code steps} each block to be restored. */
  default Rollback previewRollback(Filter filter, Consumer<? super Step> steps) {
    return previewRollback(filter, steps, new RollbackOption[0]);
  }

  /** As {@link #previewRollback(Filter, Consumer)}, with options. */
  Rollback previewRollback(Filter filter, Consumer<? super Step> steps, RollbackOption... options);

  /** Ways to make a rollback do more. */
  enum RollbackOption {
    /**
     * Goes back to before each position's oldest matching edit, even over later edits that do not
     * match, and over chests that hold the items of others.
     */
    FORCE,

    /**
     * Also undoes the matching changes' moves of items, newest first, in one change with their
     * blocks. It carries back only what it can take from where it went; see {@link
     * Rollback#shortfalls}. A change matches a box by an edit or by a record there, and a block by
     * an edit. {@link WorldListener#onRecordsChanged} hears of the records.
     *
     * <p>A game that saves its own copies of those records must commit them first, and move no item
     * until it has loaded them again. One that reads them through its changes need not.
     */
    ITEMS
  }

  /** The order of revisions. Within one change, the edits of one position are in that order too. */
  enum Order {
    OLDEST_FIRST,
    NEWEST_FIRST
  }

  /**
   * One position going from one block to another. Where it has no edit, the block is that of the
   * stored chunk. Null stands for neither, so for the terrain, which is not air. The two blocks are
   * the same if only the records attached there changed, or if a rollback undid edits that cancel
   * out.
   */
  interface Step {
    /** Returns where. */
    BlockPos position();

    /** Returns the name of the block before. */
    @Nullable String oldBlock();

    /** Returns the name of the block after. */
    @Nullable String newBlock();
  }

  /** A step that a change took. */
  interface Edit extends Step {
    /** Returns the change's revision. */
    long revision();

    /** Returns the change's time. Times need not rise with revisions. */
    Instant time();

    /** Returns the change's actor. */
    String actor();
  }

  /** Some edits, and the way to those that follow. */
  interface Page {
    /** Returns the edits. */
    List<Edit> edits();

    /** Returns the cursor of the next page, if there is one. */
    Optional<String> next();
  }

  /** The history that a world has. */
  interface Kept {
    /** Returns the oldest revision that can be read; every later edit is kept. 0 if all are. */
    long oldestRevision();

    /** Returns the revision at which this was so. */
    long revision();

    /** Returns the earliest time of a kept change, if there is one. */
    Optional<Instant> earliestTime();

    /** Returns the latest time of a kept change, if there is one. */
    Optional<Instant> latestTime();

    /** Returns about how many bytes it takes, with its index. */
    long bytes();

    /** Returns how long after it was saved history is trimmed. */
    Duration maxAge();

    /** Returns the size past which history is trimmed. */
    long maxBytes();
  }

  /** What a rollback did, or would do. */
  interface Rollback {
    /** Returns the number of positions that were restored. */
    long restored();

    /** Returns how many of them went back to an earlier edit; the others have no edit now. */
    long restoredToEarlierEdit();

    /** Returns the number of positions where a later edit that does not match was kept. */
    long kept();

    /**
     * Returns those positions by the actor of that edit, the most first. An edit that was made
     * while the rollback ran may be left out.
     */
    Map<String, Long> keptByActor();

    /** Returns, in the same way, the positions where {@link RollbackOption#FORCE} undid one. */
    Map<String, Long> overwrittenByActor();

    /** Returns the number of attached records that came back. */
    long recordsRestored();

    /** Returns the number that could not: their unique key is taken, or their tree has changed. */
    long recordsLeftOut();

    /** Returns the records that came back or whose items it moved, which a game must load again. */
    Set<RecordKey> records();

    /** Returns how many items {@link RollbackOption#ITEMS} carried back. */
    long itemsReturned();

    /** Returns the items that it could not; without that option, those that went with a block. */
    List<RecordHistory.Shortfall> shortfalls();

    /** Returns true if, without that option, the matching changes also moved items. */
    boolean leftItemMoves();

    /** Returns the number of chunks with restored positions. */
    long chunks();

    /** Returns the revisions of its changes: none for a preview, or if there was nothing to do. */
    List<Long> revisions();

    /** Returns false if the filter may match edits that are no longer kept, and so still stand. */
    boolean isComplete();
  }

  /**
   * Which edits are meant: those that meet every condition. A plain value; each method that returns
   * a filter replaces one condition. Names match exactly: pass what a person typed through {@link
   * History#resolve}. Ranges include both ends, and an empty list of names throws {@link
   * WorldStoreException.Invalid}.
   */
  final class Filter {
    private static final Filter ALL =
        new Filter(Set.of(), Set.of(), null, Instant.MIN, Instant.MAX, 0, Long.MAX_VALUE);

    private final Set<String> actors;
    private final Set<String> blocks;
    private final @Nullable Box box;
    private final Instant since;
    private final Instant until;
    private final long firstRevision;
    private final long lastRevision;

    private Filter(
        Set<String> actors,
        Set<String> blocks,
        @Nullable Box box,
        Instant since,
        Instant until,
        long firstRevision,
        long lastRevision) {
      this.actors = actors;
      this.blocks = blocks;
      this.box = box;
      this.since = requireNonNull(since);
      this.until = requireNonNull(until);
      this.firstRevision = firstRevision;
      this.lastRevision = lastRevision;
    }

    /** Matches every edit. */
    public static Filter all() {
      return ALL;
    }

    /** Matches the edits of any of these actors, of which there must be at least one. */
    public Filter by(String... actors) {
      return new Filter(anyOf(actors), blocks, box, since, until, firstRevision, lastRevision);
    }

    /** Matches the edits that placed or replaced any of these blocks: at least one name. */
    public Filter ofBlock(String... names) {
      return new Filter(actors, anyOf(names), box, since, until, firstRevision, lastRevision);
    }

    /** Matches the edits in a box. */
    public Filter in(Box box) {
      return new Filter(
          actors, blocks, requireNonNull(box), since, until, firstRevision, lastRevision);
    }

    /** Matches the edits in the box of one position. */
    public Filter at(BlockPos position) {
      return in(Box.of(position));
    }

    /** Matches the edits in the box of a whole dimension. */
    public Filter inDimension(int dimension) {
      int min = Integer.MIN_VALUE;
      int max = Integer.MAX_VALUE;
      return in(new Box(dimension, min, min, min, max, max, max));
    }

    /** Matches the edits made at or after a time. */
    public Filter since(Instant time) {
      return new Filter(actors, blocks, box, time, until, firstRevision, lastRevision);
    }

    /** Returns the earliest time; {@link Instant#MIN} for any. */
    public Instant since() {
      return since;
    }

    /** Matches the edits made at or before a time. */
    public Filter until(Instant time) {
      return new Filter(actors, blocks, box, since, time, firstRevision, lastRevision);
    }

    /** Returns the latest time; {@link Instant#MAX} for any. */
    public Instant until() {
      return until;
    }

    /** Matches the edits of a range of revisions. */
    public Filter revisions(long first, long last) {
      return new Filter(actors, blocks, box, since, until, first, last);
    }

    /** Returns the actors; none for any. */
    public Set<String> actors() {
      return actors;
    }

    /** Returns the block names; none for any. */
    public Set<String> blocks() {
      return blocks;
    }

    /** Returns the box; none for everywhere. */
    public Optional<Box> box() {
      return Optional.ofNullable(box);
    }

    /** Returns the first revision. */
    public long firstRevision() {
      return firstRevision;
    }

    /** Returns the last revision. */
    public long lastRevision() {
      return lastRevision;
    }

    /** An empty list must not widen a rollback to everything. */
    private static Set<String> anyOf(String[] names) {
      if (names.length == 0) {
        throw new WorldStoreException.Invalid("A filter's list of names must not be empty");
      }
      return Set.copyOf(Arrays.asList(names));
    }
  }
}
