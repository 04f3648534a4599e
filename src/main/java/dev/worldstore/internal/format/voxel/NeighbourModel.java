package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.WIDTH;

/**
 * Describes a chunk as answers to yes-or-no questions, each put in the context of the rows behind
 * (z - 1) and below (y - 1). Whole planes, rows and stretches take one question, so time and bytes
 * grow with the surfaces in a chunk rather than with its cells.
 *
 * <p>One walk encodes and decodes. An encoder's rows hold the answers; a decoder's are filled as
 * the answers arrive. So a context may read only cells that the walk has passed. Every question and
 * context is part of the stored format. An instance serves one chunk.
 */
@SuppressWarnings("OperatorPrecedence") // Contexts are fields of bits: a | b << 1 | c << 2.
final class NeighbourModel {
  private static final int DIFFERS_FROM_BEHIND = 1;
  private static final int MISPREDICTED = 2;
  private static final int UNEVEN = 4;
  private static final int DIFFERS_FROM_BELOW = 8;
  private static final int BLOCK_GUESSES = 7;
  private static final int LIGHT_GUESSES = 12;

  private final BitCoder coder;
  private final Rows rows;
  private final byte[] traits = new byte[Rows.COUNT + 1];

  /** For each value, the one that last followed it along x. */
  private final byte[] successors = new byte[256];

  private final boolean decoding;
  private final int paletteSize;

  /** The highest value so far. A palette is in order of appearance, so the next is a good guess. */
  private int highest;

  /** The last four values that no guess hit, one in each byte. */
  private int recent;

  /** The cells are indexes into a palette or, if {@code paletteSize} is 0, a layer's bytes. */
  NeighbourModel(BitCoder coder, Rows rows, int paletteSize) {
    this.coder = coder;
    this.rows = rows;
    this.paletteSize = paletteSize;
    decoding = coder.isDecoding();
  }

  void walk() {
    for (int row = 0; row < WIDTH; row++) {
      int behind = row == 0 ? Rows.BLANK : row - 1;
      walkRow(row, behind, behind, behind, 1);
    }
    int history = 0;
    for (int first = WIDTH; first < Rows.COUNT; first += WIDTH) {
      boolean repeats = !decoding && rows.repeatsPlaneBelow(first);
      history = (history << 1) & 15;
      if (coder.ask(Contexts.PLANE + history + (first % 64 == 0 ? 16 : 0), repeats)) {
        repeatPlane(first);
        history |= 1;
      } else {
        walkPlane(first);
      }
    }
  }

  private void repeatPlane(int first) {
    rows.copyPlaneBelow(first);
    for (int row = first; row < first + WIDTH; row++) {
      traits[row] = (byte) (traits[row - WIDTH] & (DIFFERS_FROM_BEHIND | UNEVEN));
    }
  }

  private void walkPlane(int first) {
    walkRow(first, first - WIDTH, first - WIDTH, first - WIDTH + 1, 1);
    for (int row = first + 1; row < first + WIDTH; row++) {
      walkRow(row, row - 1, row - WIDTH, Math.min(row - WIDTH + 1, first - 1), 0);
    }
  }

  /** {@code ahead} is the row at z + 1, y - 1; {@code border} is 1 if a neighbour is a stand-in. */
  private void walkRow(int row, int behind, int below, int ahead, int border) {
    int ofBehind = traits[behind];
    int ofBelow = traits[below];
    int disagree = rows.differ(behind, below);
    int context =
        (ofBehind >> 1)
            | (ofBelow & 7) << 3
            | (traits[ahead] & MISPREDICTED) << 5
            | disagree << 7
            | border << 8;
    boolean likeBelow = (ofBehind & DIFFERS_FROM_BELOW) == 0;
    int predicted = likeBelow ? below : behind;
    if (coder.ask(Contexts.ROW + context, !decoding && rows.differ(row, predicted) == 0)) {
      rows.copy(predicted, row);
      traits[row] =
          (byte) (likeBelow ? (ofBelow & UNEVEN) | disagree : (ofBehind & UNEVEN) | disagree << 3);
    } else {
      int uneven = walkRuns(row, behind, below, ahead, border);
      traits[row] =
          (byte) (rows.differ(row, behind) | MISPREDICTED | uneven | rows.differ(row, below) << 3);
    }
  }

  /** Returns {@link #UNEVEN} if the row has more than one run, else 0. */
  private int walkRuns(int row, int behind, int below, int ahead, int border) {
    int corner = border == 0 ? below - 1 : below;
    int value = rows.cell(behind, 0);
    int notBehind = rows.unlike(behind, value);
    int notBelow = rows.unlike(below, value);
    int context =
        (notBelow & 3)
            | (notBehind & 2) << 1
            | ne(value, rows.cell(corner, 0)) << 3
            | ne(value, rows.cell(ahead, 0)) << 4;
    int before = value;
    int x = 0;
    boolean known = coder.ask(Contexts.FIRST + context, rows.cell(row, 0) == value);
    while (true) {
      if (!known) {
        int next = nextValue(row, x, value, before, behind, below, ahead, notBehind, notBelow);
        before = value;
        value = next;
        notBehind = rows.unlike(behind, value);
        notBelow = rows.unlike(below, value);
      }
      known = false;
      int unlike = 0;
      if (decoding) {
        rows.fillFrom(row, x, value);
      } else {
        unlike = rows.unlike(row, value);
      }
      int end =
          runEnd(
              x + 1,
              unlike,
              notBehind,
              notBelow,
              rows.unlike(corner, value),
              rows.unlike(ahead, value),
              border);
      if (end == WIDTH) {
        return x == 0 ? 0 : UNEVEN;
      }
      x = end;
    }
  }

  /** Each mask has bit x set where that row's cell is not the run's value. */
  private int runEnd(
      int start, int unlike, int behind, int below, int corner, int ahead, int border) {
    int changes = (behind ^ behind << 1) | (below ^ below << 1);
    int busy = ((changes | (changes & 0xffff) >> 1 | (behind & below)) & 0xffff) | 1 << WIDTH;
    int x = start;
    while (x < WIDTH) {
      int far = (corner >> x & 1) | (ahead >> x & 1) << 1 | border << 2;
      int quiet = Integer.numberOfTrailingZeros(busy >> x);
      if (quiet > 1) {
        int context = far | (behind >> x & 1) << 3 | (below >> x & 1) << 4 | (quiet >> 2) << 5;
        int last = x + quiet - 1;
        if (!coder.ask(Contexts.STRETCH + context, (unlike >> x & ((1 << quiet) - 1)) == 0)) {
          int side = Contexts.INSIDE + ((behind | below) >> x & 1) * 16;
          while (x < last && coder.ask(side + last - x, (unlike >> x & 1) == 0)) {
            x++;
          }
          return x;
        }
        x = last + 1;
      } else {
        int context =
            far
                | (behind >> (x - 1) & 7) << 3
                | (below >> (x - 1) & 7) << 6
                | (x == start ? 512 : 0);
        if (!coder.ask(Contexts.CELL + context, (unlike >> x & 1) == 0)) {
          return x;
        }
        x++;
      }
    }
    return WIDTH;
  }

  /** The value of the run that starts at {@code x}, which is known not to be {@code last}. */
  private int nextValue(
      int row,
      int x,
      int last,
      int before,
      int behind,
      int below,
      int ahead,
      int notBehind,
      int notBelow) {
    if (paletteSize == 2) {
      return last ^ 1;
    }
    int actual = rows.cell(row, x);
    int fromBehind = rows.cell(behind, firstFrom(notBehind, x));
    int fromBelow = rows.cell(below, firstFrom(notBelow, x));
    int successor = successors[last] & 0xff;
    int context =
        ne(fromBelow, last)
            | ne(fromBehind, fromBelow) << 1
            | ne(successor, fromBehind) << 2
            | (notBehind >> x & 1) << 3
            | (notBelow >> x & 1) << 4;
    int belowContext =
        (context & 24)
            | ne(fromBehind, last)
            | ne(successor, fromBelow) << 1
            | ne(before, fromBelow) << 2;
    int value;
    if (fromBehind != last && coder.ask(Contexts.NEAR + context, actual == fromBehind)) {
      value = fromBehind;
    } else if (fromBelow != last
        && fromBelow != fromBehind
        && coder.ask(Contexts.NEAR + 32 + belowContext, actual == fromBelow)) {
      value = fromBelow;
    } else {
      long tried = mark(last) | mark(fromBehind) | mark(fromBelow);
      value = remoteValue(actual, tried, context >> 3, x, last, before, behind, below, ahead);
      highest = Math.max(highest, value);
    }
    successors[last] = (byte) value;
    return value;
  }

  private int remoteValue(
      int actual,
      long tried,
      int context,
      int x,
      int last,
      int before,
      int behind,
      int below,
      int ahead) {
    for (int i = 0; i < (paletteSize == 0 ? LIGHT_GUESSES : BLOCK_GUESSES); i++) {
      int guess =
          0xff
              & (paletteSize == 0
                  ? guessLight(i, x, last, before, behind, below)
                  : guessBlock(i, x, last, before, behind, ahead));
      if ((tried & mark(guess)) == 0
          && coder.ask(Contexts.GUESS + 4 * i + context, actual == guess)) {
        return guess;
      }
      tried |= mark(guess);
    }
    int bits = paletteSize == 0 ? 8 : 32 - Integer.numberOfLeadingZeros(paletteSize - 1);
    int node = 1;
    for (int bit = bits - 1; bit >= 0; bit--) {
      node = 2 * node + (coder.ask(Contexts.VALUE + node, (actual >> bit & 1) == 1) ? 1 : 0);
    }
    int value = node - (1 << bits);
    if (paletteSize > 0 && value >= paletteSize) {
      throw Header.noSuchEntry(value, paletteSize);
    }
    recent = recent << 8 | value;
    return value;
  }

  private int guessBlock(int attempt, int x, int last, int before, int behind, int ahead) {
    return switch (attempt) {
      case 0 -> before;
      case 1 -> rows.cell(ahead, x);
      case 2 -> successors[last];
      case 3 -> rows.cell(behind, Math.max(0, x - 1));
      case 4 -> recent;
      case 5 -> Math.min(highest + 1, paletteSize - 1);
      default -> recent >> 8;
    };
  }

  /** Sunlight fades in steps of 16 and block light in steps of 1. */
  private int guessLight(int attempt, int x, int last, int before, int behind, int below) {
    int left = Math.max(0, x - 1);
    return switch (attempt) {
      case 0 -> last + rows.cell(behind, x) - rows.cell(behind, left);
      case 1 -> last + rows.cell(below, x) - rows.cell(below, left);
      case 2 -> successors[last];
      case 3 -> before;
      case 4 -> 0;
      case 5 -> brightest(x, last, behind, below) - 16;
      case 6 -> brightest(x, last, behind, below) + 16;
      case 7 -> brightest(x, last, behind, below) - 1;
      case 8 -> brightest(x, last, behind, below) + 1;
      case 9 -> last - 16;
      case 10 -> last - 1;
      default -> recent;
    };
  }

  private int brightest(int x, int last, int behind, int below) {
    return Math.max(last, Math.max(rows.cell(behind, x), rows.cell(below, x)));
  }

  /** The first set bit of a row's mask from {@code x} on, or the row's last cell. */
  private static int firstFrom(int mask, int x) {
    return x + Integer.numberOfTrailingZeros((mask | 1 << (WIDTH - 1)) >> x);
  }

  /** A value's bit in a set of 64. Values that share one only lose a guess. */
  private static long mark(int value) {
    return 1L << (value ^ value >> 4);
  }

  /** 1 if the bytes differ, else 0, without a branch. */
  private static int ne(int a, int b) {
    return -(a ^ b) >>> 31;
  }
}
