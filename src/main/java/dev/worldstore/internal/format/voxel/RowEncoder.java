package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.PLANE;
import static dev.worldstore.internal.format.voxel.Rows.WIDTH;

import java.util.Arrays;

/**
 * Describes each plane as the one below it with some rows changed, and each changed row as a
 * neighbour whose edges have moved, with strokes over what that leaves wrong. An edge is where one
 * run ends and the next starts. Time and bytes grow with the changed rows, not with the cells.
 *
 * <p>An instance serves one chunk.
 */
final class RowEncoder {
  /** By the seven cells around an edge, set where its run may start: the nearest one's symbol. */
  private static final byte[] NEAREST = new byte[128];

  static {
    Arrays.fill(NEAREST, (byte) RowCodes.DROP);
    for (int symbol : new int[] {6, 0, 5, 1, 4, 2, 3}) {
      for (int starts = 0; starts < NEAREST.length; starts++) {
        if (((starts >> symbol) & 1) != 0) {
          NEAREST[starts] = (byte) symbol;
        }
      }
    }
  }

  /** The chunk, after a plane of its first value that stands below the lowest. */
  private final byte[] cells;

  private final int paletteSize;
  private final int[] edges = new int[WIDTH];
  private final BitWriter out = new BitWriter();

  /** The symbols of one row's edges, each with its context above its four bits. */
  private final int[] moves = new int[WIDTH];

  /** The row as its moved edges leave it. */
  private long low;

  private long high;
  private long recent;
  private int highest;

  /**
   * The cells are indexes into a palette in order of appearance or, if {@code paletteSize} is 0, a
   * layer's bytes.
   */
  RowEncoder(byte[] cells, int paletteSize) {
    this.cells = new byte[PLANE + Rows.CELLS];
    Arrays.fill(this.cells, 0, PLANE, cells[0]);
    System.arraycopy(cells, 0, this.cells, PLANE, Rows.CELLS);
    this.paletteSize = paletteSize;
  }

  byte[] encode() {
    if (paletteSize == 0) {
      out.bits(cells[0] & 0xff, 8);
    }
    recent = Words.all(cells[0] & 0xff);
    int changedBelow = 0;
    for (int plane = PLANE; plane < cells.length; plane += PLANE) {
      int changed = changedRows(plane);
      out.bits(changed == 0 ? 0 : 1, 1);
      if (changed != 0) {
        for (int z = 0; z < WIDTH; z += 4) {
          out.symbol(RowCodes.changes(z, changed, changedBelow, edges), (changed >> z) & 15);
        }
        encodePlane(plane, changed);
      }
      changedBelow = changed;
    }
    return out.finish();
  }

  private int changedRows(int plane) {
    int changed = 0;
    for (int z = 0; z < WIDTH; z++) {
      long difference = Words.difference(cells, plane + z * WIDTH, plane + z * WIDTH - PLANE);
      changed |= (int) ((difference | -difference) >>> 63) << z;
    }
    return changed;
  }

  private void encodePlane(int plane, int changed) {
    int kind = 0;
    int replacedEdges = 0;
    for (int rest = changed; rest != 0; rest &= rest - 1) {
      int z = Integer.numberOfTrailingZeros(rest);
      int row = plane + z * WIDTH;
      int rowBehind = z == 0 ? row - PLANE : row - WIDTH;
      int below = edges[z];
      int behind = edges[Math.max(0, z - 1)];
      boolean follows = ((changed << 1 >> z) & 1) != 0;
      int corner = follows ? replacedEdges : behind;
      int context = RowCodes.kind(follows ? kind : RowCodes.UNCHANGED, below, behind);
      replacedEdges = below;
      if (Words.difference(cells, row, rowBehind) == 0) {
        kind = RowCodes.AS_BEHIND;
        out.symbol(context, kind);
        edges[z] = behind;
        continue;
      }
      int own = Words.edges(Words.get(cells, row), Words.get(cells, row + 8));
      edges[z] = own;
      boolean back = distance(row, own, rowBehind, behind) < distance(row, own, row - PLANE, below);
      int count =
          moveEdges(
              row,
              own,
              back ? rowBehind : row - PLANE,
              back ? behind : below,
              RowCodes.around(back ? below : behind, corner));
      int wrong = Words.nonZero(low ^ Words.get(cells, row), high ^ Words.get(cells, row + 8));
      kind =
          (back ? RowCodes.FROM_BEHIND : RowCodes.FROM_BELOW) + (wrong == 0 ? 0 : RowCodes.STROKES);
      out.symbol(context, kind);
      for (int i = 0; i < count; i++) {
        out.symbol(moves[i] >> 4, moves[i] & 15);
      }
      if (wrong != 0) {
        strokes(row, own, wrong, back ? row - PLANE : rowBehind);
      }
    }
  }

  /** Guesses what it costs to make a row from another. */
  private int distance(int row, int own, int from, int fromEdges) {
    int unlike =
        Words.nonZero(
            Words.get(cells, row) ^ Words.get(cells, from),
            Words.get(cells, row + 8) ^ Words.get(cells, from + 8));
    int fromCount = Integer.bitCount(fromEdges);
    return 3 * Integer.bitCount(unlike)
        + fromCount
        + 5 * Math.max(0, Integer.bitCount(own) - fromCount);
  }

  /** Moves each edge to the nearest start of a run of its value, and returns their number. */
  private int moveEdges(int row, int own, int from, int fromEdges, int around) {
    long wantedLow = Words.get(cells, row);
    long wantedHigh = Words.get(cells, row + 8);
    low = Words.all(cells[from] & 0xff);
    high = low;
    int free = own | 1;
    int trend = 0;
    int count = 0;
    for (int rest = fromEdges; rest != 0; rest &= rest - 1) {
      int x = Integer.numberOfTrailingZeros(rest);
      long value = Words.all(cells[from + x] & 0xff);
      int starts = free & ~Words.nonZero(wantedLow ^ value, wantedHigh ^ value);
      if (value >>> 56 == high >>> 56) {
        // The run before goes on.
        starts = 0;
      }
      int symbol = NEAREST[(starts << RowCodes.REACH >> x) & 127];
      if ((starts & 1) != 0 && symbol == RowCodes.DROP) {
        symbol = RowCodes.TO_START;
      }
      moves[count++] = (RowCodes.edge(x, around, trend) << 4) | symbol;
      trend = RowCodes.trend(symbol);
      int start = RowCodes.moved(x, symbol);
      low ^= (low ^ value) & Words.lowTail(start);
      high ^= (high ^ value) & Words.highTail(start);
      free &= (-2 << start) | -(start >> 4);
    }
    return count;
  }

  private void strokes(int row, int own, int wrong, int other) {
    int stop = 0;
    for (int rest = wrong; rest != 0; ) {
      int start = Integer.numberOfTrailingZeros(rest);
      out.symbol(RowCodes.start(stop), start);
      stop = Integer.numberOfTrailingZeros((own | (1 << WIDTH)) & (-2 << start));
      out.symbol(RowCodes.length(start), stop == WIDTH ? 0 : stop - start);
      int covered = Words.cell(low, high, start);
      int left = start == 0 ? covered : cells[row + start - 1] & 0xff;
      value(cells[row + start] & 0xff, covered, cells[other + start] & 0xff, left);
      rest &= -1 << stop;
      if (stop < WIDTH) {
        out.bits(rest == 0 ? 0 : 1, 1);
      }
    }
  }

  private void value(int value, int covered, int inOtherRow, int left) {
    int context = RowCodes.value(paletteSize, covered, inOtherRow, (int) recent & 0xff);
    if (value == inOtherRow) {
      out.symbol(context, RowCodes.OTHER_ROW);
      return;
    }
    for (int i = 0; paletteSize == 0 && i < RowCodes.STEPS.length; i++) {
      if (value == ((left + RowCodes.STEPS[i]) & 0xff)) {
        out.symbol(context, RowCodes.FIRST_STEP + i);
        return;
      }
    }
    int symbol = Integer.numberOfTrailingZeros(~Words.nonZero(recent ^ Words.all(value), 0));
    if (symbol == RowCodes.RECENT) {
      symbol = paletteSize > 0 && value == highest + 1 ? RowCodes.NEXT_ENTRY : RowCodes.SPELT;
      highest += symbol == RowCodes.NEXT_ENTRY ? 1 : 0;
    }
    out.symbol(context, symbol);
    if (symbol == RowCodes.SPELT) {
      out.bits(value, 8);
    }
    recent = RowCodes.promote(recent, symbol, value);
  }
}
