package dev.worldstore.bench.workload;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.Random;

/** What a workload leaves in a sample of its chunks, to check a store against. */
public final class Expected extends RunEdits {
  /** Reads a chunk's edits. */
  public interface Reader {
    /** Writes each edit's block into its cell, leaves the other cells, and counts the edits. */
    int load(long chunk, int[] cells) throws Exception;
  }

  private final Long2ObjectOpenHashMap<IntArrayList> runs = new Long2ObjectOpenHashMap<>();
  private final int oneIn;

  /** Keeps one chunk in so many. */
  public Expected(int oneIn) {
    this.oneIn = oneIn;
  }

  public static Expected of(Workload workload, long edits, int oneIn) {
    Expected expected = new Expected(oneIn);
    workload.play(edits, expected);
    return expected;
  }

  @Override
  protected void add(long chunk, int run) {
    if ((HashCommon.murmurHash3(chunk) >>> 33) % oneIn == 0) {
      runs.computeIfAbsent(chunk, unused -> new IntArrayList(4)).add(run);
    }
  }

  @Override
  public void commit() {}

  /** Returns the keys of its chunks, shuffled. */
  public long[] chunks() {
    return LongArrays.shuffle(runs.keySet().toLongArray(), new Random(4));
  }

  /** Returns the number of positions that hold an edit. */
  public long liveEdits() {
    long live = 0;
    int[] cells = new int[Keys.CELLS];
    for (long chunk : chunks()) {
      live += resolve(chunk, cells);
    }
    return live;
  }

  /** Fails unless every cell of every chunk reads back as it was written. */
  public void check(Reader reader) throws Exception {
    if (runs.isEmpty()) {
      throw new AssertionError("The sample holds no chunk");
    }
    int[] expected = new int[Keys.CELLS];
    int[] found = new int[Keys.CELLS];
    for (long chunk : chunks()) {
      Arrays.fill(found, -1);
      if (reader.load(chunk, found) != resolve(chunk, expected)
          || !Arrays.equals(expected, found)) {
        throw new AssertionError(Keys.position(chunk) + " does not read back as it was written");
      }
    }
  }

  private int resolve(long chunk, int[] cells) {
    Arrays.fill(cells, -1);
    int live = 0;
    for (int run : runs.get(chunk).toIntArray()) {
      for (int cell = Keys.runStart(run); cell < Keys.runEnd(run); cell++) {
        live += cells[cell] < 0 ? 1 : 0;
        cells[cell] = Keys.runBlock(run);
      }
    }
    return live;
  }
}
