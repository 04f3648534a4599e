package dev.worldstore.internal.format.voxel;

import java.util.Arrays;

/** Writes {@link RowCodes} and plain bits, into each byte from its lowest bit up. */
final class BitWriter {
  private byte[] bytes = new byte[512];
  private int full;
  private long pending;
  private int pendingBits;

  void symbol(int context, int symbol) {
    int entry = RowCodes.ENCODE[context * RowCodes.MAX_SYMBOLS + symbol];
    bits(entry >> 3, entry & 7);
  }

  /** Writes at most eight bits. */
  void bits(int bits, int count) {
    pending |= (long) bits << pendingBits;
    pendingBits += count;
    if (pendingBits >= 56) {
      store();
      full += 7;
      pending >>>= 56;
      pendingBits -= 56;
    }
  }

  byte[] finish() {
    store();
    return Arrays.copyOf(bytes, full + (pendingBits + 7) / 8);
  }

  private void store() {
    if (full + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
    Words.set(bytes, full, pending);
  }
}
