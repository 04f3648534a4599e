package dev.worldstore.internal.format;

import java.util.Arrays;

/** A chunk's edits as a stored id for each cell, with 0 for no edit. */
public final class EditCells {
  private EditCells() {}

  public static char[] fromRuns(byte[] runs) {
    char[] cells = new char[Cells.COUNT];
    for (int i = 0; i < EditRuns.count(runs); i++) {
      int run = EditRuns.run(runs, i);
      int cell = EditRuns.cell(run);
      Arrays.fill(cells, cell, cell + EditRuns.length(run), (char) EditRuns.block(run));
    }
    return cells;
  }

  public static byte[] toRuns(char[] cells) {
    byte[] runs = new byte[Cells.COUNT * EditRuns.RUN_BYTES];
    int count = 0;
    for (int start = 0, end = 1; start < Cells.COUNT; end++) {
      if ((end & 15) == 0 || cells[end] != cells[start]) {
        if (cells[start] != 0) {
          EditRuns.set(runs, count++, start, end - start, cells[start]);
        }
        start = end;
      }
    }
    return Arrays.copyOf(runs, count * EditRuns.RUN_BYTES);
  }
}
