package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.CELLS;
import static dev.worldstore.internal.format.voxel.Rows.PLANE;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Makes the {@link IndexedBlocks} of one chunk, whose cells must all be given in their order. */
public final class Indexer {
  private static final int RECENT = 256;

  private final IntUnaryOperator toBlock;

  /** By an id's low bits: the id that was last met there, over its index. */
  private final long[] recent = new long[RECENT];

  private byte[] indexes = new byte[CELLS];
  private char[] palette = new char[16];
  private int size;

  /** A hash table of each block's index plus 1, at most a quarter full. */
  private char[] numbers = new char[4 * palette.length];

  /** {@code toBlock} turns the caller's ids into stored ones. It is seldom asked twice for one. */
  public Indexer(IntUnaryOperator toBlock) {
    this.toBlock = toBlock;
    // An empty place must not pass for id 0.
    recent[0] = 1L << Integer.SIZE;
  }

  /** Gives the cells from {@code first} on the blocks that these ids stand for. */
  public void set(int first, int[] ids) {
    for (int i = setKnown(first, ids, 0); i < ids.length; i = setKnown(first, ids, i + 1)) {
      set(first + i, ids[i]);
    }
  }

  /** The hot loop, which calls nothing. Returns the place of the first id that needs more work. */
  private int setKnown(int first, int[] ids, int from) {
    byte[] low = indexes;
    long[] known = recent;
    // With the table's length known, the compiler drops its bounds check.
    if (low.length > CELLS || known.length != RECENT) {
      return from;
    }
    for (int i = from; i < ids.length; i++) {
      long entry = known[ids[i] & (RECENT - 1)];
      if ((int) (entry >> Integer.SIZE) != ids[i]) {
        return i;
      }
      low[first + i] = (byte) entry;
    }
    return ids.length;
  }

  void set(int cell, int id) {
    long known = recent[id & (RECENT - 1)];
    if ((int) (known >> Integer.SIZE) != id) {
      known = ((long) id << Integer.SIZE) | indexOf((char) toBlock.applyAsInt(id));
      recent[id & (RECENT - 1)] = known;
    }
    indexes[cell] = (byte) known;
    if (indexes.length > CELLS) {
      indexes[CELLS + cell] = (byte) (known >> 8);
    }
  }

  /** Returns a block's place in the palette, which takes it in if it is new. */
  private int indexOf(char block) {
    int number = numbers[slotOf(block)];
    return number == 0 ? add(block) : number - 1;
  }

  /** Gives the 256 cells from {@code first} on the blocks of the plane below them. */
  public void repeatPlane(int first) {
    for (int at = first; at < indexes.length; at += CELLS) {
      System.arraycopy(indexes, at - PLANE, indexes, at, PLANE);
    }
  }

  public IndexedBlocks finish() {
    return new IndexedBlocks(Arrays.copyOf(palette, size), indexes);
  }

  private int slotOf(char block) {
    int mask = numbers.length - 1;
    int slot = ((block * 0x9e3779b1) >>> 16) & mask;
    while (numbers[slot] != 0 && palette[numbers[slot] - 1] != block) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int add(char block) {
    if (size == palette.length) {
      palette = Arrays.copyOf(palette, 4 * size);
      numbers = new char[4 * palette.length];
      for (int i = 0; i < size; i++) {
        numbers[slotOf(palette[i])] = (char) (i + 1);
      }
    }
    if (size == IndexedBlocks.NARROW_PALETTE) {
      indexes = Arrays.copyOf(indexes, 2 * CELLS);
    }
    palette[size] = block;
    numbers[slotOf(block)] = (char) (size + 1);
    return size++;
  }
}
