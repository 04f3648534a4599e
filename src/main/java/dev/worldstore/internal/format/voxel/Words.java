package dev.worldstore.internal.format.voxel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** One-byte cells, eight at a time. A row of 16 is a low and a high word. */
public final class Words {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EVERY_BYTE = 0x0101010101010101L;
  private static final long LOW_SEVEN_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;

  /** For each x up to 16, the two words whose cells from x on are all ones. */
  private static final long[] TAILS = new long[64];

  static {
    for (int x = 0; x < 16; x++) {
      TAILS[2 * x] = x < 8 ? -1L << (8 * x) : 0;
      TAILS[2 * x + 1] = x < 8 ? -1L : -1L << (8 * (x - 8));
    }
  }

  private Words() {}

  static long get(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  static void set(byte[] bytes, int at, long word) {
    WORD.set(bytes, at, word);
  }

  /** Copies 16 bytes, in less time than a call of {@link System#arraycopy} takes. */
  public static void copyRow(byte[] source, int from, byte[] target, int to) {
    set(target, to, get(source, from));
    set(target, to + 8, get(source, from + 8));
  }

  /** Returns 0 if the 16 bytes from each of two places on are the same. */
  public static long difference(byte[] bytes, int at, int other) {
    return (get(bytes, at) ^ get(bytes, other)) | (get(bytes, at + 8) ^ get(bytes, other + 8));
  }

  /** Returns a word with an unsigned value in each byte. */
  static long all(int value) {
    return value * EVERY_BYTE;
  }

  static int cell(long low, long high, int x) {
    return (int) ((low ^ ((low ^ high) & -(x >> 3))) >>> (8 * x)) & 0xff;
  }

  /** The low word's share of the cells from {@code x} on; none if x is 16 to 31. */
  static long lowTail(int x) {
    return TAILS[(2 * x) & 63];
  }

  static long highTail(int x) {
    return TAILS[(2 * x + 1) & 63];
  }

  /** Bit x is set where the row's cell is not 0. */
  static int nonZero(long low, long high) {
    return nonZeroBytes(low) | (nonZeroBytes(high) << 8);
  }

  /** Bit x is set where the row's cell is not the one before it; bit 0 never is. */
  static int edges(long low, long high) {
    return nonZero(low ^ (low << 8), high ^ ((high << 8) | (low >>> 56))) & ~1;
  }

  /** For the 64 cells from {@code start} on, a bit for each that is not the one before it. */
  public static long runStarts(byte[] cells, int start) {
    long starts = 0;
    long before = cells[Math.max(0, start - 1)] & 0xff;
    for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
      long word = get(cells, start + i);
      starts |= (long) nonZeroBytes(word ^ ((word << 8) | before)) << i;
      before = word >>> 56;
    }
    return starts;
  }

  /** How many cells differ from the one before them, judged by one word in five. */
  static int roughEdgeCount(byte[] cells) {
    int edges = 0;
    for (int at = 0; at < cells.length; at += 5 * Long.BYTES) {
      long word = get(cells, at);
      edges += Long.bitCount(highBitOfNonZeroBytes((word ^ (word >>> 8)) << 8));
    }
    return 5 * edges;
  }

  private static int nonZeroBytes(long word) {
    return (int) ((highBitOfNonZeroBytes(word) * GATHER_HIGH_BITS) >>> 56);
  }

  private static long highBitOfNonZeroBytes(long word) {
    return (((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word) & ~LOW_SEVEN_BITS;
  }
}
