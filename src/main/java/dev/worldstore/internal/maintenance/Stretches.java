package dev.worldstore.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * Cuts a journal into stretches of revisions, and gives each a digest of the rows that reach into
 * it and of their entries in the indexes. A row that is added, altered or lost shows in these.
 */
final class Stretches {
  /** A stretch starts and ends at a multiple of this. */
  private static final long GRAIN = 1024;

  private static final long LAST_REVISION = Segment.revisionOf(Long.MAX_VALUE) - 1;

  /** Neighbouring stretches, and the sum of the digests of their entries in the index of cells. */
  record Range(long first, long last, long cells) {}

  private static final class Stretch {
    /** The digests of the rows that start here, less those that ended in the stretch before. */
    long step;

    long cells;
    long keys;
  }

  private final NavigableMap<Long, Stretch> byStart = new TreeMap<>(Map.of(0L, new Stretch()));

  /** All rows must be added before any entry. */
  void addRow(long first, long last, long digest) {
    byStart.computeIfAbsent(startOf(first), unused -> new Stretch()).step += digest;
    byStart.computeIfAbsent(startOf(last) + GRAIN, unused -> new Stretch()).step -= digest;
  }

  void addCell(long segment, long digest) {
    holding(segment).cells += digest;
  }

  void addKey(long segment, long digest) {
    holding(segment).keys += digest;
  }

  private Stretch holding(long segment) {
    return requireNonNull(byStart.floorEntry(startOf(Segment.revisionOf(segment)))).getValue();
  }

  private static long startOf(long revision) {
    return Math.max(0, Math.min(revision, LAST_REVISION - GRAIN)) / GRAIN * GRAIN;
  }

  /**
   * Returns the stretches that have not been checked as they are now. Those that reach the head are
   * always among them, and {@code settled} is shown the digests of all others.
   */
  List<Range> unchecked(CheckedJournal checked, long head, LongConsumer settled) {
    List<Range> ranges = new ArrayList<>();
    long rows = 0;
    for (Map.Entry<Long, Stretch> entry : byStart.entrySet()) {
      Stretch stretch = entry.getValue();
      Long next = byStart.higherKey(entry.getKey());
      Range range =
          new Range(entry.getKey(), next == null ? LAST_REVISION : next - 1, stretch.cells);
      rows += stretch.step;
      long digest =
          Digests.combine(
              Digests.combine(range.first, range.last), rows + stretch.cells + stretch.keys);
      if (range.last < head) {
        settled.accept(digest);
      }
      if (range.last >= head || !checked.has(digest)) {
        if (!ranges.isEmpty() && ranges.get(ranges.size() - 1).last + 1 == range.first) {
          Range before = ranges.remove(ranges.size() - 1);
          range = new Range(before.first, range.last, before.cells + range.cells);
        }
        ranges.add(range);
      }
    }
    return ranges;
  }
}
