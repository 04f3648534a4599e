package dev.worldstore.internal.journal;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockNames;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.storage.JournalRows;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads whole changes back from the journal, and checks them against the chain. */
public final class JournalReader {
  private static final int SEGMENTS_A_READ = 4;

  private final Map<Integer, String> names;
  private final boolean keepsAll;
  private final EditLog decoded = new EditLog();
  private final Compression.Unpacker unpacker = new Compression.Unpacker();
  private final BlockNames lookup;

  /**
   * Starts with the block names known; those that the journal introduces are added as it is read.
   */
  public JournalReader(Map<Integer, String> names) {
    this(names, true);
  }

  private JournalReader(Map<Integer, String> names, boolean keepsAll) {
    this.names = new HashMap<>(names);
    this.keepsAll = keepsAll;
    lookup = new BlockNames("The journal", this.names);
  }

  /**
   * Returns a far lighter reader that checks as much. Its entries show only what the chain needs.
   */
  public static JournalReader ofChain(Map<Integer, String> names) {
    return new JournalReader(names, false);
  }

  /** Returns the name of a stored id in the entries read so far. */
  public String blockName(int id) {
    return lookup.name(id);
  }

  /** Returns the names that it began with, and those that it has met. */
  public Map<Integer, String> blockNames() {
    return Collections.unmodifiableMap(names);
  }

  /** Returns the mark at a revision, which must not be below the redo floor. */
  public Mark markAt(StorageReader db, long revision) {
    if (revision == db.revision()) {
      return db.head().mark();
    }
    Mark mark = changesAt(db, revision + 1).before();
    while (mark.revision() < revision) {
      List<Entry> entries = after(db, mark, revision);
      mark = entries.get(entries.size() - 1).mark();
    }
    return mark;
  }

  /**
   * Returns the changes that follow a mark, up to {@code toRevision} at most, which the world must
   * have reached. It returns at least one, and about one batch's worth.
   *
   * @throws WorldStoreException.Damaged if a row is bad or missing, or the chain does not hold
   * @throws WorldStoreException.LimitExceeded if one change alone would take a third of the heap
   */
  public List<Entry> after(JournalRows db, Mark from, long toRevision) {
    List<Entry> entries = new ArrayList<>();
    for (JournalPage page = pageAfter(db, from, toRevision); page.hasMore(); ) {
      entries.addAll(page.next(db));
    }
    return entries;
  }

  /** As {@link #after}, for a caller who needs the changes only a few at a time. */
  public JournalPage pageAfter(JournalRows db, Mark from, long toRevision) {
    long first = from.revision() + 1;
    long last = Math.min(toRevision, pageEnd(db, first, changesAt(db, first).lastRevision()));
    while (true) {
      try {
        return page(db, from, last);
      } catch (WorldStoreException.LimitExceeded e) {
        if (last <= first) {
          throw e;
        }
        last = first + (last - first) / 2;
      }
    }
  }

  private JournalPage page(JournalRows db, Mark from, long last) {
    long first = from.revision() + 1;
    PageBudget budget = new PageBudget(first, last);
    // First, because they bring the names of the blocks that the edits are the first to use.
    Map<Long, List<Effect>> effects = effectsBetween(db, first, last, budget);
    long[] hashChanges = new long[(int) (last - from.revision())];
    return new JournalPage(
        from, effects, editsBetween(db, first, hashChanges, budget), hashChanges);
  }

  /** Shows {@code action} each segment of a log that may hold revisions in a range, in order. */
  public static void forEachSegment(
      JournalRows db, Log log, long first, long last, Consumer<Segment> action) {
    Segment start = db.segmentAtOrBefore(log, Segment.lastId(first));
    long id =
        Segment.firstId(
            start == null || start.lastRevision() < first ? first : start.firstRevision());
    List<Segment> page;
    do {
      page = db.segments(log, id, Segment.lastId(last), SEGMENTS_A_READ);
      for (Segment segment : page) {
        action.accept(segment);
        id = segment.id() + 1;
      }
    } while (page.size() == SEGMENTS_A_READ);
  }

  /** Returns the row of times and actors that holds a revision. */
  public static ChangeLog changesAt(JournalRows db, long revision) {
    Segment segment = db.segmentAtOrBefore(Log.CHANGES, Segment.lastId(revision));
    if (segment == null || segment.lastRevision() < revision) {
      throw new WorldStoreException.Damaged("The journal lacks revision " + revision);
    }
    return ChangeLog.of(segment);
  }

  /** Ends a page where the rows that hold its first revision end, so none is decoded many times. */
  private static long pageEnd(JournalRows db, long first, long changesEnd) {
    long end = first;
    boolean found = false;
    for (Log log : List.of(Log.EDITS, Log.REDO)) {
      Segment segment = db.segmentAtOrBefore(log, Segment.lastId(first));
      if (segment != null && segment.lastRevision() >= first) {
        end = Math.max(end, segment.lastRevision());
        found = true;
      }
    }
    return found ? end : Math.min(changesEnd, first + 15);
  }

  /** Returns the edits of each change from {@code first} on, and sums what they add to the hash. */
  private @Nullable EditLog[] editsBetween(
      JournalRows db, long first, long[] hashChanges, PageBudget budget) {
    @Nullable EditLog[] edits = new EditLog[hashChanges.length];
    IntToLongFunction hashOfName = lookup::hash;
    forEachSegment(
        db,
        Log.EDITS,
        first,
        first + edits.length - 1,
        segment -> {
          EditLog log = decoded.load(segment, unpacker);
          for (int i = 0; i < log.size(); i++) {
            long change = log.revision(i) - first;
            if (change >= 0 && change < edits.length) {
              hashChanges[(int) change] += log.hashChange(i, hashOfName);
              if (keepsAll) {
                keep(log, i, edits, (int) change, budget);
              }
            }
          }
        });
    return edits;
  }

  private static void keep(
      EditLog log, int i, @Nullable EditLog[] edits, int change, PageBudget budget) {
    EditLog own = edits[change];
    if (own == null) {
      own = new EditLog();
      edits[change] = own;
    }
    int groups = own.groups();
    own.add(log, i);
    budget.addRun(own.groups() > groups);
  }

  private Map<Long, List<Effect>> effectsBetween(
      JournalRows db, long first, long last, PageBudget budget) {
    Map<Long, List<Effect>> effects = new HashMap<>();
    Function<ByteSource, Effect> reader = keepsAll ? EffectCodec::read : EffectCodec::skim;
    forEachSegment(
        db,
        Log.REDO,
        first,
        last,
        segment -> {
          for (EffectLog.Item item : EffectLog.of(Log.REDO, segment, unpacker, reader)) {
            if (item.effect() instanceof Effect.BlockName name) {
              if (name.name().length() > Limits.BLOCK_NAME_CHARS) {
                throw new WorldStoreException.Damaged(
                    segment.describe(Log.REDO) + " has a block name past the limit");
              }
              names.put(name.id(), name.name());
            } else if (item.revision() >= first
                && item.revision() <= last
                && (keepsAll || Entry.isInChain(item.effect()))) {
              budget.add(item.effect());
              effects
                  .computeIfAbsent(item.revision(), revision -> new ArrayList<>())
                  .add(item.effect());
            }
          }
        });
    return effects;
  }
}
