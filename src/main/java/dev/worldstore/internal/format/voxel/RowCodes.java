package dev.worldstore.internal.format.voxel;

import java.util.List;

/**
 * The symbols that describe rows, their contexts, and each context's prefix code. The codes were
 * counted over real terrain. All of this is part of the stored format.
 */
@SuppressWarnings("OperatorPrecedence") // Contexts are fields of bits: a | b << 1 | c << 2.
final class RowCodes {
  static final int MAX_BITS = 6;
  static final int MAX_SYMBOLS = 16;

  // How a row is made. STROKES is added to either of the first two.
  static final int FROM_BELOW = 0;
  static final int FROM_BEHIND = 1;
  static final int STROKES = 2;
  static final int AS_BEHIND = 4;

  /** Stands for the kind of a row that repeats the one below. */
  static final int UNCHANGED = 5;

  // What becomes of an edge. A lesser symbol moves it by the symbol minus REACH.
  static final int REACH = 3;
  static final int TO_START = 7;
  static final int DROP = 8;

  // A stroke's value. Symbols 0 to 7 are the recent values, newest first.
  static final int RECENT = 8;
  static final int OTHER_ROW = 8;
  static final int SPELT = 9;
  static final int NEXT_ENTRY = 10;
  static final int FIRST_STEP = 10;

  /** A layer's steps from the cell on the left: sunlight fades by 16 and block light by 1. */
  static final int[] STEPS = {-16, 16, -1, 1};

  private static final int CHANGES = 0;
  private static final int KIND = CHANGES + 64;
  private static final int EDGE = KIND + 96;
  private static final int START = EDGE + 256;
  private static final int LENGTH = START + 16;
  private static final int VALUE = LENGTH + 16;
  static final int CONTEXTS = VALUE + 24;

  /** Holds each {@link #entry}. Its length is a power of two, so a mask can bound the index. */
  static final byte[] DECODE = new byte[512 << MAX_BITS];

  /** By context and symbol: the code times 8, plus its length. */
  static final short[] ENCODE = new short[CONTEXTS * MAX_SYMBOLS];

  private static final byte[] MOVED = new byte[MAX_SYMBOLS * 16];

  /** By symbol, word and x: the cells of that word that the edge paints. */
  private static final long[] PAINT = new long[512 + 16];

  static {
    for (int i = 0; i < MOVED.length; i++) {
      int symbol = i >> 4;
      int x = Math.max(0, Math.min(16, (i & 15) + symbol - REACH));
      MOVED[i] = (byte) (symbol == DROP ? 16 : symbol == TO_START ? 0 : x);
      PAINT[symbol << 5 | i & 15] = Words.lowTail(MOVED[i]);
      PAINT[symbol << 5 | 16 | i & 15] = Words.highTail(MOVED[i]);
    }
    List<String> lengths = Resources.text("row-codes.txt").lines().toList();
    for (int context = 0; context < CONTEXTS; context++) {
      assignCodes(context, lengths.get(context));
    }
  }

  private RowCodes() {}

  /** Returns the symbol that the lowest bits begin with, times 8, plus the length of its code. */
  static int entry(int context, long bits) {
    return DECODE[(context << MAX_BITS | (int) bits & 63) & (DECODE.length - 1)];
  }

  /** For the four rows from {@code z} on. The masks have a bit for each changed row. */
  static int changes(int z, int changed, int changedBelow, int[] edgesBelow) {
    int edges = edgesBelow[z] | edgesBelow[z + 1] | edgesBelow[z + 2] | edgesBelow[z + 3];
    return CHANGES + (changedBelow >> z & 15 | (changed << 1 >> z & 1) << 4 | -edges >>> 31 << 5);
  }

  static int kind(int kindBehind, int edgesBelow, int edgesBehind) {
    return KIND + (kindBehind << 4 | few(edgesBelow) << 2 | few(edgesBehind));
  }

  /** Joins the edges of the row that a row is not made from, and of the one behind and below. */
  static int around(int otherEdges, int cornerEdges) {
    return otherEdges | cornerEdges << 16;
  }

  static int edge(int x, int around, int trend) {
    int near = around >>> (x - 1);
    return EDGE + (near & 7 | near >>> 13 & 56 | trend << 6);
  }

  static long lowPaint(int x, int symbol) {
    return PAINT[(symbol << 5 | x) & 511];
  }

  static long highPaint(int x, int symbol) {
    return PAINT[((symbol << 5 | x) & 511) + 16];
  }

  /** Where the run that started at {@code x} starts now; 16 is nowhere. */
  static int moved(int x, int symbol) {
    return MOVED[(symbol << 4 | x) & 255];
  }

  /** What an edge's symbol tells the next: 1 if it went left, 2 if right, 3 if dropped, else 0. */
  static int trend(int symbol) {
    return 0b11_01_10_10_10_00_01_01_01 >> 2 * symbol & 3;
  }

  static int start(int lastEnd) {
    return START + (lastEnd & 15);
  }

  static int length(int start) {
    return LENGTH + start;
  }

  /** {@code paletteSize} is 0 for a layer; {@code covered} is the value under the stroke. */
  static int value(int paletteSize, int covered, int inOtherRow, int newest) {
    int size = paletteSize == 0 ? 0 : paletteSize < 5 ? paletteSize - 1 : paletteSize < 9 ? 4 : 5;
    return VALUE
        + (size << 2 | (covered ^ inOtherRow) - 1 >>> 31 << 1 | (covered ^ newest) - 1 >>> 31);
  }

  /** Moves a value to the front of the eight recent ones, from its place or as a new one. */
  static long promote(long recent, int symbol, int value) {
    long kept = -256L << 8 * Math.min(symbol, RECENT - 1);
    return recent & kept | recent << 8 & ~kept | value;
  }

  private static int few(int edges) {
    return Math.min(3, Integer.bitCount(edges));
  }

  /** Canonical codes: shorter ones first, then by symbol. They are written first bit lowest. */
  private static void assignCodes(int context, String lengths) {
    int next = 0;
    for (int length = 1; length <= MAX_BITS; length++) {
      for (int symbol = 0; symbol < lengths.length(); symbol++) {
        if (lengths.charAt(symbol) == '0' + length) {
          int code = Integer.reverse(next) >>> (Integer.SIZE - MAX_BITS);
          ENCODE[context * MAX_SYMBOLS + symbol] = (short) (code << 3 | length);
          for (int bits = code; bits < 1 << MAX_BITS; bits += 1 << length) {
            DECODE[context << MAX_BITS | bits] = (byte) (symbol << 3 | length);
          }
          next += 1 << (MAX_BITS - length);
        }
      }
    }
    if (next != 1 << MAX_BITS) {
      throw new IllegalStateException("Line " + (context + 1) + " of row-codes.txt is no code");
    }
  }
}
