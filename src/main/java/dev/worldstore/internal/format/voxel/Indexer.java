package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.CELLS;

import java.util.Arrays;

/** Makes the {@link IndexedBlocks} of one chunk, whose cells must all be given in their order. */
public final class Indexer {
  private byte[] indexes = new byte[CELLS];
  private char[] palette = new char[16];
  private int size;

  /** A hash table of each block's index plus 1, at most a quarter full. */
  private char[] numbers = new char[4 * palette.length];

  /** Returns a block's place in the palette, which takes it in if it is new. */
  public int indexOf(char block) {
    int number = numbers[slotOf(block)];
    return number == 0 ? add(block) : number - 1;
  }

  public void set(int cell, int index) {
    indexes[cell] = (byte) index;
    if (indexes.length > CELLS) {
      indexes[CELLS + cell] = (byte) (index >> 8);
    }
  }

  /** Gives the 16 cells from {@code cell} on the blocks of an earlier row. */
  public void repeatRow(int earlier, int cell) {
    Words.copyRow(indexes, earlier, indexes, cell);
    if (indexes.length > CELLS) {
      Words.copyRow(indexes, CELLS + earlier, indexes, CELLS + cell);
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
