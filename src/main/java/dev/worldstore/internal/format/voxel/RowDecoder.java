package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.PLANE;
import static dev.worldstore.internal.format.voxel.Rows.WIDTH;

import java.util.Arrays;

/** Reverses {@link RowEncoder}. An instance serves one chunk. */
final class RowDecoder {
  private final byte[] cells;
  private final byte[] labels;
  private final byte[] bytes;
  private final int end;

  /** The edges of each row of the plane; until a row is decoded, those of the row below it. */
  private final int[] edges = new int[WIDTH];

  private int position;
  private long window;
  private long recent;
  private int highest;

  /**
   * {@code labels} is what to write for each palette entry, no two alike; it is empty for a layer.
   */
  RowDecoder(byte[] encoded, int offset, byte[] labels, byte[] cells) {
    this.cells = cells;
    this.labels = labels;
    end = encoded.length - offset;
    bytes = Arrays.copyOfRange(encoded, offset, encoded.length + Long.BYTES);
  }

  void decode() {
    refill();
    int first = labels.length == 0 ? bits(8) : labels[0] & 0xff;
    recent = Words.all(first);
    Arrays.fill(cells, 0, PLANE, (byte) first);
    int changed = 0;
    for (int plane = 0; plane < Rows.CELLS; plane += PLANE) {
      if (plane > 0) {
        System.arraycopy(cells, plane - PLANE, cells, plane, PLANE);
      }
      refill();
      if (bits(1) == 0) {
        changed = 0;
      } else {
        changed = changedRows(changed);
        decodePlane(plane, changed);
      }
    }
    if ((position + 7) >> 3 != end) {
      throw Header.damaged("its rows take " + position + " bits of " + end + " bytes");
    }
  }

  private int changedRows(int changedBelow) {
    int changed = 0;
    for (int z = 0; z < WIDTH; z += 4) {
      changed |= symbol(RowCodes.changes(z, changed, changedBelow, edges)) << z;
    }
    return changed;
  }

  /** The hot loop. Masks stand in for branches that the CPU could not predict. */
  private void decodePlane(int plane, int changed) {
    byte[] cells = this.cells;
    int[] edges = this.edges;
    // With the lengths known and the indexes masked, the compiler drops the bounds checks.
    if (edges.length != WIDTH || cells.length != Rows.CELLS) {
      throw new IllegalArgumentException("A chunk does not have " + cells.length + " cells");
    }
    int position = this.position;
    int kind = 0;
    int replacedEdges = 0;
    for (int rows = changed; rows != 0; rows &= rows - 1) {
      int z = Integer.numberOfTrailingZeros(rows) & 15;
      int row = (plane + z * WIDTH) & 0xff0;
      int back = -z >>> 31;
      int below = edges[z];
      int behind = edges[(z - back) & 15];
      int follows = -((changed << 1 >> z) & 1);
      int corner = (replacedEdges & follows) | (behind & ~follows);
      replacedEdges = below;
      long window = windowAt(position);
      kind = (kind & follows) | (RowCodes.UNCHANGED & ~follows);
      int entry = RowCodes.entry(RowCodes.kind(kind, below, behind), window);
      position += entry & 7;
      kind = entry >> 3;
      if (kind == RowCodes.AS_BEHIND) {
        Words.copyRow(cells, (row - back * WIDTH) & 0xff0, cells, row);
        edges[z] = behind;
        continue;
      }
      int fromBehind = -(kind & RowCodes.FROM_BEHIND);
      int swap = (below ^ behind) & fromBehind;
      int from = row - ((back * WIDTH) & fromBehind);
      int around = RowCodes.around(behind ^ swap, corner);
      long low = Words.all(cells[from & 4095] & 0xff);
      long high = low;
      int trend = 0;
      // The window had 57 bits before the kind, and is refilled while a symbol's worth is left.
      int spent = position + 44;
      window >>>= entry & 7;
      for (int rest = below ^ swap; rest != 0; rest &= rest - 1) {
        if (position > spent) {
          window = windowAt(position);
          spent = position + 50;
        }
        int x = Integer.numberOfTrailingZeros(rest);
        entry = RowCodes.entry(RowCodes.edge(x, around, trend), window);
        window >>>= entry & 7;
        position += entry & 7;
        trend = RowCodes.trend(entry >> 3);
        long value = Words.all(cells[(from + x) & 4095] & 0xff);
        low ^= (low ^ value) & RowCodes.lowPaint(x, entry >> 3);
        high ^= (high ^ value) & RowCodes.highPaint(x, entry >> 3);
      }
      if ((kind & RowCodes.STROKES) != 0) {
        this.position = position;
        edges[z] = strokes(row, row - ((back * WIDTH) & ~fromBehind), low, high);
        position = this.position;
      } else {
        Words.set(cells, row, low);
        Words.set(cells, row + 8, high);
        edges[z] = Words.edges(low, high);
      }
    }
    this.position = position;
  }

  /** Paints runs over a row, from left to right, and returns its edges. */
  private int strokes(int row, int other, long movedLow, long movedHigh) {
    long low = movedLow;
    long high = movedHigh;
    int stop = 0;
    do {
      refill();
      int start = symbol(RowCodes.start(stop));
      int length = symbol(RowCodes.length(start));
      if (start < stop) {
        throw Header.damaged("its strokes overlap");
      }
      stop = Math.min(WIDTH, start + ((length - 1) & 15) + 1);
      long value = Words.all(value(low, high, start, cells[other + start] & 0xff));
      low ^= (low ^ value) & (Words.lowTail(start) ^ Words.lowTail(stop));
      high ^= (high ^ value) & (Words.highTail(start) ^ Words.highTail(stop));
      // No bit follows a stroke that ends the row.
    } while (bits(1 - stop / WIDTH) != 0);
    Words.set(cells, row, low);
    Words.set(cells, row + 8, high);
    return Words.edges(low, high);
  }

  private int value(long low, long high, int x, int inOtherRow) {
    int covered = Words.cell(low, high, x);
    int symbol = symbol(RowCodes.value(labels.length, covered, inOtherRow, (int) recent & 0xff));
    int value;
    if (symbol <= RowCodes.OTHER_ROW) {
      long other = -(symbol / RowCodes.OTHER_ROW);
      value = (int) (recent >>> (8 * symbol)) & 0xff;
      recent = (recent & other) | (RowCodes.promote(recent, symbol, value) & ~other);
      return (int) ((inOtherRow & other) | (value & ~other));
    } else if (labels.length > 0) {
      int entry = symbol == RowCodes.SPELT ? bits(8) : ++highest;
      if (entry >= labels.length) {
        throw Header.noSuchEntry(entry, labels.length);
      }
      value = labels[entry] & 0xff;
    } else if (symbol == RowCodes.SPELT) {
      value = bits(8);
    } else {
      return (Words.cell(low, high, Math.max(0, x - 1))
              + RowCodes.STEPS[symbol - RowCodes.FIRST_STEP])
          & 0xff;
    }
    recent = RowCodes.promote(recent, symbol, value);
    return value;
  }

  /** Makes at least 57 bits ready. Past the end they are zeros. */
  private void refill() {
    window = windowAt(position);
  }

  private long windowAt(int bit) {
    return Words.get(bytes, Math.min(bit >> 3, end)) >>> (bit & 7);
  }

  private int symbol(int context) {
    int entry = RowCodes.entry(context, window);
    window >>>= entry & 7;
    position += entry & 7;
    return entry >> 3;
  }

  private int bits(int count) {
    int bits = (int) window & ((1 << count) - 1);
    window >>>= count;
    position += count;
    return bits;
  }
}
