package dev.worldstore.internal.engine.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The changes that have read blocks of one chunk, and the writes that some of them have not heard
 * of.
 *
 * <p>A commit only notes its write. A change catches up when it reads again or commits, so one that
 * is abandoned costs other commits nothing. The queue's lock guards it.
 */
final class ChunkWatchers {
  private static final int FEWEST_NOTED = 64;

  /** The cells of the chunk that one change relies on, and those that others have written. */
  final class Watch {
    final BitSet required = new BitSet();
    private final BitSet written = new BitSet();
    private int heard = size;

    BitSet written() {
      for (; heard < size; heard++) {
        Write.forEachCell(writes[heard], written::set);
      }
      return written;
    }

    /** Ends the watch, and returns whether it was the chunk's last. */
    boolean cancel() {
      return watches.remove(this) && watches.isEmpty();
    }
  }

  private final Set<Watch> watches = new HashSet<>();
  private long[] writes = new long[0];
  private int size;

  Watch add() {
    Watch watch = new Watch();
    watches.add(watch);
    return watch;
  }

  /** Notes a {@link Write} of a box. */
  void written(long box) {
    if (size >= Math.max(FEWEST_NOTED, watches.size())) {
      tellAll();
    }
    if (size == writes.length) {
      writes = Arrays.copyOf(writes, 2 * size + 2);
    }
    writes[size++] = box;
  }

  /** Goes from the newest write back, so that each write is looked at once for all watches. */
  private void tellAll() {
    List<Watch> newestFirst = new ArrayList<>(watches);
    newestFirst.sort(Comparator.comparingInt(watch -> -watch.heard));
    BitSet since = new BitSet();
    int next = size;
    for (Watch watch : newestFirst) {
      while (next > watch.heard) {
        Write.forEachCell(writes[--next], since::set);
      }
      watch.written.or(since);
    }
    newestFirst.forEach(watch -> watch.heard = 0);
    size = 0;
  }
}
