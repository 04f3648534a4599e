package dev.worldstore.internal.voxel;

import static dev.worldstore.internal.voxel.Rows.CELLS;

import java.util.Arrays;

/**
 * A chunk's blocks as a palette in order of appearance, and an index into it for each cell: 4,096
 * low bytes, and then 4,096 high bytes if the palette has more than 256 entries.
 */
final class IndexedBlocks {
  private static final int NARROW_PALETTE = 256;

  final char[] palette;
  final byte[] indexes;

  IndexedBlocks(char[] palette, byte[] indexes) {
    this.palette = palette;
    this.indexes = indexes;
  }

  static int indexBytes(char[] palette) {
    return palette.length > NARROW_PALETTE ? 2 * CELLS : CELLS;
  }

  static IndexedBlocks of(char[] blocks) {
    int ceiling = 0;
    for (char block : blocks) {
      ceiling |= block;
    }
    // Each block's index plus 1, or 0 until it is seen.
    char[] numbers = new char[ceiling + 1];
    char[] palette = new char[Math.min(CELLS, ceiling + 1)];
    byte[] indexes = new byte[CELLS];
    int size = 0;
    for (int i = 0, end; i < CELLS; i = end) {
      end = VoxelCodec.runEnd(blocks, i);
      int number = numbers[blocks[i]];
      if (number == 0) {
        palette[size] = blocks[i];
        number = ++size;
        numbers[blocks[i]] = (char) number;
      }
      Arrays.fill(indexes, i, end, (byte) (number - 1));
    }
    if (size > NARROW_PALETTE) {
      indexes = Arrays.copyOf(indexes, 2 * CELLS);
      for (int i = 0; i < CELLS; i++) {
        indexes[CELLS + i] = (byte) ((numbers[blocks[i]] - 1) >> 8);
      }
    }
    return new IndexedBlocks(Arrays.copyOf(palette, size), indexes);
  }

  char[] blocks() {
    char[] blocks = new char[CELLS];
    for (int i = 0; i < CELLS; i++) {
      blocks[i] = palette[indexAt(i)];
    }
    return blocks;
  }

  int indexAt(int cell) {
    int index = indexes[cell] & 0xff;
    if (indexes.length > CELLS) {
      index |= (indexes[CELLS + cell] & 0xff) << 8;
    }
    if (index >= palette.length) {
      throw Header.damaged("it uses entry " + index + " of a palette of " + palette.length);
    }
    return index;
  }
}
