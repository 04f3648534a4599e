package dev.worldstore.internal.format.voxel;

import dev.worldstore.WorldStoreException;
import java.util.Arrays;

/** Reads and writes what stands before the cells: the method, and for blocks their palette. */
final class Header {
  static final byte UNIFORM_BLOCKS = 1;
  static final byte UNIFORM_LAYER = 2;
  static final byte MODELLED_BLOCKS = 3;
  static final byte MODELLED_LAYER = 4;
  static final byte ZSTD_BLOCKS = 5;
  static final byte ZSTD_LAYER = 6;
  static final byte ROW_BLOCKS = 7;
  static final byte ROW_LAYER = 8;

  private static final int MAX_NUMBER_BYTES = 3;

  private final byte[] encoded;
  private int position = 1;

  Header(byte[] encoded) {
    if (encoded.length == 0) {
      throw damaged("it is empty");
    }
    this.encoded = encoded;
  }

  byte method() {
    return encoded[0];
  }

  /** Where the bytes that have not been read start. */
  int position() {
    return position;
  }

  /** Returns -1 for any other method. */
  int uniformValueIf(byte method) {
    return method() == method ? readUniformValue() : -1;
  }

  int readUniformValue() {
    int value = method() == UNIFORM_LAYER ? readByte() : readNumber();
    if (position != encoded.length) {
      throw damaged("bytes follow its one value");
    }
    return value;
  }

  char[] readPalette() {
    if (method() == UNIFORM_BLOCKS) {
      return new char[] {(char) readUniformValue()};
    }
    if (method() != MODELLED_BLOCKS && method() != ZSTD_BLOCKS && method() != ROW_BLOCKS) {
      throw wrongMethod("blocks");
    }
    int size = readNumber();
    if (size < 2 || size > (method() == ZSTD_BLOCKS ? Rows.CELLS : IndexedBlocks.NARROW_PALETTE)) {
      throw damaged("its palette claims " + size + " blocks");
    }
    char[] palette = new char[size];
    for (int i = 0; i < size; i++) {
      palette[i] = (char) readNumber();
    }
    return palette;
  }

  static byte[] uniformBlocks(char block) {
    byte[] bytes = {UNIFORM_BLOCKS, 0, 0, 0};
    return Arrays.copyOf(bytes, writeNumber(bytes, 1, block));
  }

  /** The method, then the palette unless it is empty, then the body. */
  static byte[] join(byte method, char[] palette, byte[] body) {
    byte[] bytes = new byte[1 + MAX_NUMBER_BYTES * (1 + palette.length) + body.length];
    bytes[0] = method;
    int end = palette.length == 0 ? 1 : writeNumber(bytes, 1, palette.length);
    for (char block : palette) {
      end = writeNumber(bytes, end, block);
    }
    System.arraycopy(body, 0, bytes, end, body.length);
    return Arrays.copyOf(bytes, end + body.length);
  }

  WorldStoreException.Damaged wrongMethod(String expected) {
    return damaged((method() & 0xff) + " is not a method for " + expected);
  }

  static WorldStoreException.Damaged noSuchEntry(int entry, int paletteSize) {
    return damaged("it uses entry " + entry + " of a palette of " + paletteSize);
  }

  static WorldStoreException.Damaged damaged(String reason) {
    return new WorldStoreException.Damaged("A stored chunk cannot be decoded: " + reason);
  }

  private static int writeNumber(byte[] bytes, int start, int number) {
    int at = start;
    int rest = number;
    for (; rest >= 0x80; rest >>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
    return at + 1;
  }

  private int readNumber() {
    int number = 0;
    for (int i = 0; i < MAX_NUMBER_BYTES; i++) {
      int next = readByte();
      number |= (next & 0x7f) << (7 * i);
      if (next < 0x80 && number <= Character.MAX_VALUE) {
        return number;
      }
    }
    throw damaged("a number has more than 16 bits");
  }

  private int readByte() {
    if (position == encoded.length) {
      throw damaged("it ends after " + position + " bytes");
    }
    return encoded[position++] & 0xff;
  }
}
