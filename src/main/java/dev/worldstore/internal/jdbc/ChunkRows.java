package dev.worldstore.internal.jdbc;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRow;
import dev.worldstore.internal.format.EditRuns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;

/** The two tables that are keyed by chunk. */
final class ChunkRows {
  private ChunkRows() {}

  static List<byte[]> edits(Session db, List<ChunkPos> chunks) {
    List<byte[]> all = new ArrayList<>(Collections.nCopies(chunks.size(), EditRuns.NONE));
    db.lookUp(
        Dialect.Lookup.EDITS,
        chunks.size(),
        i -> key(chunks.get(i)),
        (i, row) -> {
          all.set(i, readEdits(chunks.get(i), row, 1));
          return true;
        });
    return all;
  }

  /** Reads stored chunks, with one look-up for all that lie on top of each other. */
  static List<ChunkData> stored(Session db, List<ChunkPos> chunks) {
    List<ChunkData> all = new ArrayList<>(Collections.nCopies(chunks.size(), ChunkData.NONE));
    int[] starts = stackStarts(chunks);
    db.lookUp(
        Dialect.Lookup.CHUNK_STACKS,
        starts.length - 1,
        stack -> {
          ChunkPos lowest = chunks.get(starts[stack]);
          int highest = chunks.get(starts[stack + 1] - 1).y();
          return new Object[] {lowest.dimension(), lowest.x(), lowest.z(), lowest.y(), highest};
        },
        (stack, row) -> {
          int i = starts[stack] + row.getInt(1) - chunks.get(starts[stack]).y();
          if (i < starts[stack] || i >= starts[stack + 1]) {
            throw new WorldStoreException.Damaged("The index of chunks is out of order");
          }
          all.set(i, readStored(chunks.get(i), row, 2));
          return true;
        });
    return all;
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
    int[] kept = deleteEmpty(db, SqlTable.EDITS, chunks, i -> runs.get(i).length == 0);
    db.upsert(
        SqlTable.EDITS,
        kept.length,
        row -> {
          ChunkPos at = chunks.get(kept[row]);
          byte[] data = EditRow.encode(runs.get(kept[row]));
          return new Object[] {at.dimension(), at.x(), at.z(), at.y(), checksum(at, data), data};
        });
  }

  static void putStored(Session db, List<ChunkPos> chunks, List<ChunkData> all) {
    int[] kept = deleteEmpty(db, SqlTable.CHUNKS, chunks, i -> all.get(i).isEmpty());
    db.upsert(
        SqlTable.CHUNKS,
        kept.length,
        row -> {
          ChunkPos at = chunks.get(kept[row]);
          ChunkData stored = all.get(kept[row]);
          byte[] data = ChunkCodec.encode(stored);
          int generated = stored.generated() ? 1 : 0;
          int checksum = checksum(at, data, stored.savedAt(), generated);
          return new Object[] {
            at.dimension(), at.x(), at.z(), at.y(), checksum, data, stored.savedAt(), generated
          };
        });
  }

  /** Deletes the rows of the chunks that are empty, and returns the indexes of the others. */
  private static int[] deleteEmpty(
      Session db, SqlTable table, List<ChunkPos> chunks, IntPredicate empty) {
    List<Object[]> deleted = new ArrayList<>();
    int[] kept = new int[chunks.size()];
    int count = 0;
    for (int i = 0; i < kept.length; i++) {
      if (empty.test(i)) {
        deleted.add(key(chunks.get(i)));
      } else {
        kept[count++] = i;
      }
    }
    db.delete(table, deleted);
    return Arrays.copyOf(kept, count);
  }

  static ChunkPos readKey(ResultSet row) throws SQLException {
    return new ByteSource(new byte[0], "A chunk's key")
        .chunk(row.getLong(1), row.getLong(2), row.getLong(4), row.getLong(3));
  }

  static Object[] key(ChunkPos chunk) {
    return new Object[] {chunk.dimension(), chunk.x(), chunk.z(), chunk.y()};
  }

  private static int checksum(ChunkPos chunk, byte[] data) {
    return Checksums.of(data, chunk.dimension(), chunk.x(), chunk.z(), chunk.y());
  }

  private static int checksum(ChunkPos chunk, byte[] data, long savedAt, long generated) {
    return Checksums.of(
        data, chunk.dimension(), chunk.x(), chunk.z(), chunk.y(), savedAt, generated);
  }
}
