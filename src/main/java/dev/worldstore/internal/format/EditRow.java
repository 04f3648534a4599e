package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import java.util.Arrays;

/**
 * The blob that holds a chunk's {@link EditRuns}: a byte that gives the width of a run, then the
 * runs. Where every stored id is below 256 their high bytes are left out, and the width is 3.
 * Either way plain SQL can take it apart.
 */
public final class EditRow {
  private static final int NARROW = 3;
  private static final int WIDE = EditRuns.RUN_BYTES;

  private EditRow() {}

  public static byte[] encode(byte[] runs) {
    int count = EditRuns.count(runs);
    byte[] row = new byte[1 + NARROW * count];
    row[0] = NARROW;
    int highBytes = 0;
    for (int i = 0; i < count; i++) {
      row[1 + NARROW * i] = runs[WIDE * i];
      row[2 + NARROW * i] = runs[WIDE * i + 1];
      row[3 + NARROW * i] = runs[WIDE * i + 3];
      highBytes |= runs[WIDE * i + 2];
    }
    return highBytes == 0 ? row : new ByteSink(runs.length + 1).u8(WIDE).raw(runs).toArray();
  }

  /** Returns the runs, checked. */
  public static byte[] decode(byte[] row, ChunkPos chunk) {
    int width = row.length == 0 ? 0 : row[0];
    if (width == WIDE) {
      return EditRuns.checked(Arrays.copyOfRange(row, 1, row.length), chunk);
    }
    if (width != NARROW || (row.length - 1) % NARROW != 0) {
      throw EditRuns.malformed(chunk);
    }
    byte[] runs = new byte[(row.length - 1) / NARROW * WIDE];
    for (int i = 0; i < EditRuns.count(runs); i++) {
      runs[WIDE * i] = row[1 + NARROW * i];
      runs[WIDE * i + 1] = row[2 + NARROW * i];
      runs[WIDE * i + 3] = row[3 + NARROW * i];
    }
    return EditRuns.checked(runs, chunk);
  }
}
