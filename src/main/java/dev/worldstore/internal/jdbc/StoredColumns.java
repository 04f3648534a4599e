package dev.worldstore.internal.jdbc;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkData;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;

/** Reads stored chunks, with one look-up for all that lie on top of each other. */
final class StoredColumns {
  /** The first value of a stack turns a chunk's y into its place in the list. */
  private static final BulkStatement SELECT =
      new BulkStatement(
          "SELECT k.column1 + chunk_y, checksum, data, saved_at, generated FROM (VALUES ",
          "(?,?,?,?,?,?)",
          ") k CROSS JOIN chunk_rows WHERE dimension = k.column2 AND chunk_x = k.column3"
              + " AND chunk_z = k.column4 AND chunk_y BETWEEN k.column5 AND k.column6");

  private StoredColumns() {}

  static List<ChunkData> read(Session db, List<ChunkPos> chunks) {
    ChunkData[] all = new ChunkData[chunks.size()];
    Arrays.fill(all, ChunkData.NONE);
    int[] starts = stackStarts(chunks);
    SELECT.run(
        db,
        starts.length - 1,
        (statement, at, stack) -> {
          ChunkPos lowest = chunks.get(starts[stack]);
          statement.setInt(at, starts[stack] - lowest.y());
          ChunkRows.bindKey(statement, at + 1, lowest);
          statement.setInt(at + 5, chunks.get(starts[stack + 1] - 1).y());
        },
        (statement, firstStack) -> {
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              int i = rows.getInt(1);
              if (i < 0 || i >= all.length) {
                throw new WorldStoreException.Damaged("The index of chunks is out of order");
              }
              all[i] = ChunkRows.readStored(chunks.get(i), rows, 2);
            }
          }
        });
    return Arrays.asList(all);
  }

  /** Returns where each stack starts in the list, and then the list's size. */
  private static int[] stackStarts(List<ChunkPos> chunks) {
    int[] starts = new int[chunks.size() + 1];
    int count = 0;
    for (int i = 0; i < chunks.size(); i++) {
      if (i == 0 || !liesOn(chunks.get(i), chunks.get(i - 1))) {
        starts[count++] = i;
      }
    }
    starts[count] = chunks.size();
    return Arrays.copyOf(starts, count + 1);
  }

  private static boolean liesOn(ChunkPos upper, ChunkPos lower) {
    return upper.y() == lower.y() + 1
        && upper.x() == lower.x()
        && upper.z() == lower.z()
        && upper.dimension() == lower.dimension();
  }
}
