package dev.worldstore.internal.voxel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A chunk of one-byte cells as 256 rows along x, each two words, compared a word at a time. */
final class Rows {
  static final int COUNT = 256;
  static final int WIDTH = 16;
  static final int CELLS = COUNT * WIDTH;

  /** A row of zeros after the last, which stands in for the first row's neighbours. */
  static final int BLANK = COUNT;

  private static final int PLANE = WIDTH * WIDTH;
  private static final long EVERY_BYTE = 0x0101010101010101L;
  private static final long LOW_SEVEN_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;

  private final long[] words = new long[2 * (COUNT + 1)];

  static Rows of(byte[] cells) {
    Rows rows = new Rows();
    ByteBuffer.wrap(cells)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(rows.words, 0, 2 * COUNT);
    return rows;
  }

  byte[] cells() {
    byte[] cells = new byte[CELLS];
    ByteBuffer.wrap(cells).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words, 0, 2 * COUNT);
    return cells;
  }

  /** Looks every cell up in a palette, which the caller has checked them against. */
  char[] blocks(char[] palette) {
    // With 256 entries the compiler drops the bounds checks.
    char[] table = Arrays.copyOf(palette, 256);
    char[] blocks = new char[CELLS];
    byte[] cells = cells();
    for (int plane = 0; plane < CELLS; plane += PLANE) {
      if (plane > 0 && repeatsPlaneBelow(plane / WIDTH)) {
        System.arraycopy(blocks, plane - PLANE, blocks, plane, PLANE);
      } else {
        for (int i = plane; i < plane + PLANE; i++) {
          blocks[i] = table[cells[i] & 0xff];
        }
      }
    }
    return blocks;
  }

  int cell(int row, int x) {
    return (int) (words[2 * row + (x >> 3)] >>> (8 * x)) & 0xff;
  }

  /** Bit x is set where the row's cell is not {@code value}. */
  int unlike(int row, int value) {
    long all = value * EVERY_BYTE;
    return nonZeroBytes(words[2 * row] ^ all) | (nonZeroBytes(words[2 * row + 1] ^ all) << 8);
  }

  /** 1 if the rows differ, else 0. */
  int differ(int row, int other) {
    long bits = (words[2 * row] ^ words[2 * other]) | (words[2 * row + 1] ^ words[2 * other + 1]);
    return (int) ((bits | -bits) >>> 63);
  }

  boolean repeatsPlaneBelow(int firstRow) {
    for (int i = 2 * firstRow; i < 2 * (firstRow + WIDTH); i++) {
      if (words[i] != words[i - 2 * WIDTH]) {
        return false;
      }
    }
    return true;
  }

  /** How many cells differ from the one before them along x, give or take one in eight. */
  int roughEdgeCount() {
    int edges = 0;
    for (int i = 0; i < 2 * COUNT; i++) {
      edges += Long.bitCount(highBitOfNonZeroBytes((words[i] ^ (words[i] >>> 8)) << 8));
    }
    return edges;
  }

  void copy(int from, int to) {
    words[2 * to] = words[2 * from];
    words[2 * to + 1] = words[2 * from + 1];
  }

  void copyPlaneBelow(int firstRow) {
    System.arraycopy(words, 2 * (firstRow - WIDTH), words, 2 * firstRow, 2 * WIDTH);
  }

  /** Sets the cells from {@code x} to the row's end. */
  void fillFrom(int row, int x, int value) {
    long all = value * EVERY_BYTE;
    long tail = -1L << (8 * x);
    long inSecondWord = -(x >> 3);
    words[2 * row] ^= (words[2 * row] ^ all) & tail & ~inSecondWord;
    words[2 * row + 1] ^= (words[2 * row + 1] ^ all) & (tail | ~inSecondWord);
  }

  private static int nonZeroBytes(long word) {
    return (int) ((highBitOfNonZeroBytes(word) * GATHER_HIGH_BITS) >>> 56);
  }

  private static long highBitOfNonZeroBytes(long word) {
    return (((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word) & ~LOW_SEVEN_BITS;
  }
}
