package dev.worldstore.importer;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The numbers of Polar worlds and schematics: seven bits a byte, the lowest first. */
final class VarInt {
  private VarInt() {}

  static int read(InputStream in) throws IOException, Unreadable {
    int value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      value |= (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new Unreadable("a number is longer than five bytes");
  }
}
