package dev.worldstore.bench.measure;

import dev.worldstore.bench.workload.Edits;
import dev.worldstore.bench.workload.Walkers;

/** Edits of <i>players</i>, drawn ahead so that drawing them is not timed. */
final class Tape implements Edits {
  private final int[] values;
  private int size;

  Tape(int edits) {
    values = new int[4 * edits];
  }

  /** Replaces its edits with the walkers' next. */
  Tape draw(Walkers walkers) {
    size = 0;
    walkers.edit(values.length / 4, this);
    return this;
  }

  /** Adds some of its edits to the change that is open. */
  void play(int from, int count, Edits out) {
    for (int i = 4 * from; i < 4 * (from + count); i += 4) {
      out.set(values[i], values[i + 1], values[i + 2], values[i + 3]);
    }
  }

  @Override
  public void set(int x, int y, int z, int block) {
    values[size++] = x;
    values[size++] = y;
    values[size++] = z;
    values[size++] = block;
  }

  @Override
  public void fill(int minX, int minY, int minZ, int maxX, int maxY, int maxZ, int block) {
    throw new UnsupportedOperationException("A tape holds single edits");
  }

  @Override
  public void begin(String actor) {}

  @Override
  public void commit() {}
}
