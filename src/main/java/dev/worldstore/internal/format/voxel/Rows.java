package dev.worldstore.internal.format.voxel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A chunk of one-byte cells as 256 rows along x, each two words, compared a word at a time. */
final class Rows {
  static final int COUNT = 256;
  static final int WIDTH = 16;
  static final int CELLS = COUNT * WIDTH;

  /** A row of zeros after the last, which stands in for the first row's neighbours. */
  static final int BLANK = COUNT;

  static final int PLANE = WIDTH * WIDTH;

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

  int cell(int row, int x) {
    return (int) (words[2 * row + (x >> 3)] >>> (8 * x)) & 0xff;
  }

  /** Bit x is set where the row's cell is not {@code value}. */
  int unlike(int row, int value) {
    long all = Words.all(value);
    return Words.nonZero(words[2 * row] ^ all, words[2 * row + 1] ^ all);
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

  void copy(int from, int to) {
    words[2 * to] = words[2 * from];
    words[2 * to + 1] = words[2 * from + 1];
  }

  void copyPlaneBelow(int firstRow) {
    System.arraycopy(words, 2 * (firstRow - WIDTH), words, 2 * firstRow, 2 * WIDTH);
  }

  /** Sets the cells from {@code x} to the row's end. */
  void fillFrom(int row, int x, int value) {
    long all = Words.all(value);
    long tail = -1L << (8 * x);
    long inSecondWord = -(x >> 3);
    words[2 * row] ^= (words[2 * row] ^ all) & tail & ~inSecondWord;
    words[2 * row + 1] ^= (words[2 * row + 1] ^ all) & (tail | ~inSecondWord);
  }
}
