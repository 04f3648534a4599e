package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;

/** Merges a chunk's runs, at a cost in proportion to them. It serves one chunk after another. */
final class Cube {
  private final char[] blocks = new char[Keys.CELLS];
  private final long[] used = new long[Keys.CELLS / Long.SIZE];
  private final int[] runs = new int[Keys.CELLS];

  void set(int run) {
    for (int cell = Keys.runStart(run); cell < Keys.runEnd(run); cell++) {
      blocks[cell] = (char) Keys.runBlock(run);
      used[cell >> 6] |= 1L << cell;
    }
  }

  /** Empties the cube into sorted runs, and returns their number. */
  int drain() {
    int count = 0;
    for (int word = 0; word < used.length; word++) {
      for (long bits = used[word]; bits != 0; ) {
        int start = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        int end = start;
        do {
          bits &= bits - 1;
          end++;
        } while ((end & 15) != 0 && (bits >> end & 1) != 0 && blocks[end] == blocks[start]);
        runs[count++] = Keys.run(start, end - start, blocks[start]);
      }
      used[word] = 0;
    }
    return count;
  }

  int run(int index) {
    return runs[index];
  }
}
