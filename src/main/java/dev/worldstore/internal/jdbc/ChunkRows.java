package dev.worldstore.internal.jdbc;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRow;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.storage.StorageReader;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The two tables that are keyed by chunk. */
final class ChunkRows {
  static final String KEY = "dimension, chunk_x, chunk_z, chunk_y";

  private static final String POSITIONED =
      "SELECT DISTINCT " + KEY + " FROM record_rows WHERE dimension IS NOT NULL";
  private static final BulkStatement SELECT_EDITS = select("checksum, data", "edit_rows", "");
  private static final BulkStatement UPSERT_EDITS =
      new BulkStatement(
          "INSERT INTO edit_rows (" + KEY + ", checksum, data) VALUES ",
          "(?,?,?,?,?,?)",
          " ON CONFLICT ("
              + KEY
              + ") DO UPDATE SET checksum = excluded.checksum, data = excluded.data");
  private static final BulkStatement UPSERT_STORED =
      new BulkStatement(
          "INSERT INTO chunk_rows (" + KEY + ", checksum, data, saved_at, generated) VALUES ",
          "(?,?,?,?,?,?,?,?)",
          " ON CONFLICT ("
              + KEY
              + ") DO UPDATE SET checksum = excluded.checksum, data = excluded.data,"
              + " saved_at = excluded.saved_at, generated = excluded.generated");

  /** Reads a row that was found for the chunk at {@code index}; its own columns start at 2. */
  interface Found {
    void read(int index, ResultSet row) throws SQLException;
  }

  private ChunkRows() {}

  /** Returns a query for the rows of some chunks. CROSS JOIN makes the keys the outer loop. */
  static BulkStatement select(String columns, String table, String condition) {
    return new BulkStatement(
        "SELECT k.column1, " + columns + " FROM (VALUES ",
        "(#,?,?,?,?)",
        ") k CROSS JOIN "
            + table
            + " WHERE dimension = k.column2 AND chunk_x = k.column3"
            + " AND chunk_z = k.column4 AND chunk_y = k.column5"
            + condition);
  }

  static void forEachRow(Session db, BulkStatement select, List<ChunkPos> chunks, Found found) {
    select.run(
        db,
        chunks.size(),
        (statement, at, i) -> bindKey(statement, at, chunks.get(i)),
        (statement, first) -> {
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              found.read(first + rows.getInt(1), rows);
            }
          }
        });
  }

  static List<byte[]> edits(Session db, List<ChunkPos> chunks) {
    List<byte[]> all = new ArrayList<>(Collections.nCopies(chunks.size(), EditRuns.NONE));
    forEachRow(db, SELECT_EDITS, chunks, (i, row) -> all.set(i, readEdits(chunks.get(i), row, 2)));
    return all;
  }

  /** Reads the checksum, which is in column {@code first}, and the data. */
  static byte[] readEdits(ChunkPos chunk, ResultSet row, int first) throws SQLException {
    byte[] data = Checksums.blob(row, first + 1);
    Checksums.check(
        row.getLong(first), checksum(chunk, data), () -> "The row of edits of " + chunk);
    return EditRow.decode(data, chunk);
  }

  /** Reads the checksum, which is in column {@code first}, the data, the time and the origin. */
  static ChunkData readStored(ChunkPos chunk, ResultSet row, int first) throws SQLException {
    byte[] data = Checksums.blob(row, first + 1);
    long savedAt = row.getLong(first + 2);
    long generated = row.getLong(first + 3);
    Checksums.check(
        row.getLong(first), checksum(chunk, data, savedAt, generated), () -> "Stored " + chunk);
    return ChunkCodec.decode(savedAt, generated != 0, data);
  }

  static void putEdits(Session db, List<ChunkPos> chunks, List<byte[]> runs) {
    int[] kept = deleteEmpty(db, "edit_rows", chunks, i -> runs.get(i).length == 0);
    UPSERT_EDITS.update(
        db,
        kept.length,
        (statement, at, row) -> {
          ChunkPos chunk = chunks.get(kept[row]);
          bindKey(statement, at, chunk);
          byte[] data = EditRow.encode(runs.get(kept[row]));
          statement.setInt(at + 4, checksum(chunk, data));
          statement.setBytes(at + 5, data);
        });
  }

  static void putStored(Session db, List<ChunkPos> chunks, List<ChunkData> all) {
    int[] kept = deleteEmpty(db, "chunk_rows", chunks, i -> all.get(i).isEmpty());
    UPSERT_STORED.update(
        db,
        kept.length,
        (statement, at, row) -> {
          ChunkPos chunk = chunks.get(kept[row]);
          ChunkData stored = all.get(kept[row]);
          byte[] data = ChunkCodec.encode(stored);
          int generated = stored.generated() ? 1 : 0;
          bindKey(statement, at, chunk);
          statement.setInt(at + 4, checksum(chunk, data, stored.savedAt(), generated));
          statement.setBytes(at + 5, data);
          statement.setLong(at + 6, stored.savedAt());
          statement.setInt(at + 7, generated);
        });
  }

  /** Deletes the rows of the chunks that are empty, and returns the indexes of the others. */
  private static int[] deleteEmpty(
      Session db, String table, List<ChunkPos> chunks, IntPredicate empty) {
    int[] kept = new int[chunks.size()];
    int count = 0;
    for (int i = 0; i < kept.length; i++) {
      ChunkPos chunk = chunks.get(i);
      if (empty.test(i)) {
        db.update(
            "DELETE FROM " + table + " WHERE (" + KEY + ") = (?, ?, ?, ?)",
            chunk.dimension(),
            chunk.x(),
            chunk.z(),
            chunk.y());
      } else {
        kept[count++] = i;
      }
    }
    return Arrays.copyOf(kept, count);
  }

  static List<ChunkPos> keys(
      Session db, StorageReader.ChunkTable table, @Nullable ChunkPos after, int limit) {
    String from =
        switch (table) {
          case EDITS -> "SELECT " + KEY + " FROM edit_rows WHERE TRUE";
          case STORED -> "SELECT " + KEY + " FROM chunk_rows WHERE TRUE";
          case ATTACHED -> POSITIONED + " AND attached = 1";
          case POSITIONED -> POSITIONED;
        };
    String order = " ORDER BY " + KEY + " LIMIT ?";
    List<ChunkPos> keys =
        after == null
            ? db.list(from + order, ChunkRows::readKey, limit)
            : db.list(
                from + " AND (" + KEY + ") > (?, ?, ?, ?)" + order,
                ChunkRows::readKey,
                after.dimension(),
                after.x(),
                after.z(),
                after.y(),
                limit);
    ChunkPos previous = after;
    for (ChunkPos key : keys) {
      if (previous != null && previous.compareTo(key) >= 0) {
        throw new WorldStoreException.Damaged("The index of chunks is out of order at " + key);
      }
      previous = key;
    }
    return keys;
  }

  static ChunkPos readKey(ResultSet row) throws SQLException {
    return new ByteSource(new byte[0], "A chunk's key")
        .chunk(row.getLong(1), row.getLong(2), row.getLong(4), row.getLong(3));
  }

  static void bindKey(PreparedStatement statement, int at, ChunkPos chunk) throws SQLException {
    statement.setInt(at, chunk.dimension());
    statement.setInt(at + 1, chunk.x());
    statement.setInt(at + 2, chunk.z());
    statement.setInt(at + 3, chunk.y());
  }

  private static int checksum(ChunkPos chunk, byte[] data) {
    return Checksums.of(data, chunk.dimension(), chunk.x(), chunk.z(), chunk.y());
  }

  private static int checksum(ChunkPos chunk, byte[] data, long savedAt, long generated) {
    return Checksums.of(
        data, chunk.dimension(), chunk.x(), chunk.z(), chunk.y(), savedAt, generated);
  }
}
