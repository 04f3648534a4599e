package dev.worldstore.internal.format.voxel;

import java.util.Arrays;

/**
 * An adaptive binary range coder that runs in either direction, so that one walk over a chunk
 * serves both the encoder and the decoder and the two cannot drift apart. An instance serves one
 * chunk.
 */
final class BitCoder {
  private static final int WINDOW_BYTES = 7;
  private static final long FULL_RANGE = 1L << 56;
  private static final long LEAST_RANGE = 1L << 24;
  private static final int ADAPTATION_SHIFT = 6;

  /** For each context, the chance of "yes" in 65,536ths. Adaptation keeps it above 0. */
  private final char[] chances;

  private final boolean decoding;
  private byte[] bytes;
  private int position;
  private long range = FULL_RANGE;

  /** When encoding, the interval's lower end; when decoding, the code's distance from it. */
  private long low;

  private BitCoder(char[] priors, boolean decoding, byte[] bytes, int position) {
    this.chances = priors.clone();
    this.decoding = decoding;
    this.bytes = bytes;
    this.position = position;
  }

  static BitCoder encoder(char[] priors) {
    return new BitCoder(priors, false, new byte[256], 0);
  }

  static BitCoder decoder(char[] priors, byte[] encoded, int offset) {
    BitCoder coder = new BitCoder(priors, true, encoded, offset);
    coder.read(WINDOW_BYTES);
    return coder;
  }

  boolean isDecoding() {
    return decoding;
  }

  /**
   * Writes {@code answer} and returns it; when decoding, ignores it and returns what was written.
   */
  boolean ask(int context, boolean answer) {
    int chance = chances[context];
    long bound = (range >>> 16) * chance;
    boolean yes = decoding ? low < bound : answer;
    if (yes) {
      range = bound;
      chances[context] = (char) (chance + ((0xffff - chance) >> ADAPTATION_SHIFT));
    } else {
      range -= bound;
      low += decoding ? -bound : bound;
      chances[context] = (char) (chance - (chance >> ADAPTATION_SHIFT));
    }
    if (range < LEAST_RANGE) {
      widen();
    }
    return yes;
  }

  private void widen() {
    range <<= 32;
    if (decoding) {
      read(4);
    } else {
      write(4);
    }
  }

  /** Ends with the shortest code in the interval: the decoder reads zeros past the end. */
  byte[] finish() {
    long mask = FULL_RANGE - 1;
    while (((low + mask) & ~mask) >= low + range) {
      mask >>>= 8;
    }
    low = (low + mask) & ~mask;
    write(WINDOW_BYTES);
    while (position > 0 && bytes[position - 1] == 0) {
      position--;
    }
    return Arrays.copyOf(bytes, position);
  }

  private void read(int count) {
    for (int i = 0; i < count; i++, position++) {
      low = low << 8 | (position < bytes.length ? bytes[position] & 0xff : 0);
    }
  }

  private void write(int count) {
    if (position + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, bytes.length * 2);
    }
    boolean carry = low >= FULL_RANGE;
    for (int i = position - 1; carry; i--) {
      carry = ++bytes[i] == 0;
    }
    for (int i = 0; i < count; i++) {
      bytes[position++] = (byte) (low >>> 48);
      low = (low << 8) & (FULL_RANGE - 1);
    }
  }
}
