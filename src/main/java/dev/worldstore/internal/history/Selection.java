package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.Segment;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A filter in the journal's terms, cut to the revisions that are saved and kept.
 *
 * @param boxes where edits match, at most one box a dimension; null for everywhere
 * @param actors none for any
 * @param blocks the stored ids that match; null for any
 */
record Selection(
    long first,
    long last,
    @Nullable List<Box> boxes,
    Set<String> actors,
    long since,
    long until,
    @Nullable IntPredicate blocks) {
  static Selection of(History.Filter filter, Head head, @Nullable IntPredicate blocks) {
    long since = millis(filter.since());
    boolean roundedDown =
        since != Long.MAX_VALUE
            && since != Long.MIN_VALUE
            && Instant.ofEpochMilli(since).isBefore(filter.since());
    return new Selection(
        Math.max(filter.firstRevision(), head.historyFloor() + 1),
        Math.min(filter.lastRevision(), head.revision()),
        filter.box().map(List::of).orElse(null),
        filter.actors(),
        roundedDown ? since + 1 : since,
        millis(filter.until()),
        blocks);
  }

  /** Selects what a query needs of a view. */
  static Selection of(
      BlockHistory.Needs needs,
      Head head,
      @Nullable List<Box> boxes,
      @Nullable IntPredicate blocks) {
    return new Selection(
        Math.max(needs.min("revision"), head.historyFloor() + 1),
        Math.min(needs.max("revision"), head.revision()),
        boxes,
        needs.actors(),
        needs.min("time"),
        needs.max("time"),
        blocks);
  }

  /** Selects every edit of some revisions in some boxes. */
  static Selection all(long first, long last, @Nullable List<Box> boxes) {
    return new Selection(first, last, boxes, Set.of(), Long.MIN_VALUE, Long.MAX_VALUE, null);
  }

  /** Rounds down, and takes a time that is out of range as the end of the range. */
  static long millis(Instant time) {
    if (Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
      return time.getEpochSecond() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return time.toEpochMilli();
  }

  Selection within(long from, long to) {
    return new Selection(
        Math.max(first, from), Math.min(last, to), boxes, actors, since, until, blocks);
  }

  boolean hasTimes() {
    return since != Long.MIN_VALUE || until != Long.MAX_VALUE;
  }

  boolean needsStamps() {
    return hasTimes() || !actors.isEmpty();
  }

  /** Returns whether every edit that a row may hold is selected. */
  boolean hasAllOf(Segment row) {
    return first <= row.firstRevision()
        && last >= row.lastRevision()
        && boxes == null
        && blocks == null
        && !needsStamps();
  }

  boolean matches(ChangeLog.Stamp stamp) {
    return stamp.time() >= since
        && stamp.time() <= until
        && (actors.isEmpty() || actors.contains(stamp.actor()));
  }

  /** Returns whether a run matches in revision and block. */
  boolean matches(EditLog log, int run) {
    return log.revision(run) >= first
        && log.revision(run) <= last
        && (blocks == null
            || blocks.test(log.shownBefore(run))
            || blocks.test(log.shownAfter(run)));
  }

  /** Returns the part of a chunk that is selected, if any is. */
  @Nullable Box partOf(ChunkPos chunk) {
    if (boxes == null) {
      return chunk.box();
    }
    for (Box box : boxes) {
      if (Cells.touch(box, chunk)) {
        return box;
      }
    }
    return null;
  }
}
