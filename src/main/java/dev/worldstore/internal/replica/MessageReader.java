package dev.worldstore.internal.replica;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Limits;

/** Reads a message's items from the payloads of its frames. */
final class MessageReader {
  private static final String WHAT = "The message";

  private final Spool parts;
  private byte[] payload = {};
  private int position;

  MessageReader(Spool parts) {
    this.parts = parts;
  }

  boolean hasNext() {
    while (position == payload.length && !parts.isEmpty()) {
      payload = Compression.unpack(parts.next(), WHAT);
      position = 0;
    }
    return position < payload.length;
  }

  ByteSource next() {
    int length = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      requireMore();
      next = payload[position++] & 0xff;
      length |= (next & 0x7f) << shift;
      if (shift > 21 || length > Limits.ROW_BYTES) {
        throw new WorldStoreException.Damaged(
            WHAT + " has an item of more than " + Limits.ROW_BYTES + " bytes");
      }
    }
    byte[] item = new byte[length];
    for (int filled = 0; filled < length; ) {
      requireMore();
      int count = Math.min(length - filled, payload.length - position);
      System.arraycopy(payload, position, item, filled, count);
      position += count;
      filled += count;
    }
    return new ByteSource(item, WHAT);
  }

  private void requireMore() {
    if (!hasNext()) {
      throw new WorldStoreException.Damaged(WHAT + " ends early");
    }
  }
}
