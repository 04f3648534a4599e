package dev.worldstore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.RecordBytes;
import dev.worldstore.internal.format.StoredRecord;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table of records, and the entries of their indexes. */
final class RecordRows {
  // In the table's order, which is also that of jOOQ's queries.
  static final String VALUES =
      "version, attached, dimension, chunk_x, chunk_z, chunk_y, x, y, z,"
          + " parent_type, parent_id, index_keys, digest, checksum, data, bytes";
  private static final String SELECT =
      "SELECT type, id, " + VALUES + " FROM record_rows WHERE type = ? AND id = ?";
  private static final String UPSERT =
      "INSERT INTO record_rows (type, id, "
          + VALUES
          + ") VALUES (?"
          + ", ?".repeat(17)
          + ") ON CONFLICT (type, id) DO UPDATE SET ("
          + VALUES
          + ") = (excluded."
          + VALUES.replace(", ", ", excluded.")
          + ")";
  private static final BulkStatement SELECT_ATTACHED =
      ChunkRows.select("type, id, x, y, z", "record_rows", " AND attached = 1");

  private RecordRows() {}

  static @Nullable StoredRecord get(Session db, RecordKey key) {
    return get(db, key, RecordRows::read);
  }

  static @Nullable StoredRecord getUnchecked(Session db, RecordKey key) {
    return get(db, key, RecordRows::readUnchecked);
  }

  private static @Nullable StoredRecord get(
      Session db, RecordKey key, Session.RowReader<StoredRecord> reader) {
    StoredRecord record = db.first(SELECT, reader, key.type(), key.id());
    if (record != null && !record.key().equals(key)) {
      throw new WorldStoreException.Damaged(
          "The index of records gives " + record.key() + " for " + key);
    }
    return record;
  }

  static long count(Session db, String type) {
    return db.list("SELECT count(*) FROM record_rows WHERE type = ?", row -> row.getLong(1), type)
        .get(0);
  }

  static Map<RecordKey, BlockPos> attachedIn(Session db, List<ChunkPos> chunks) {
    Map<RecordKey, BlockPos> found = new HashMap<>();
    ChunkRows.forEachRow(
        db,
        SELECT_ATTACHED,
        chunks,
        (i, row) ->
            found.put(
                new RecordKey(Checksums.text(row, 2), Checksums.text(row, 3)),
                new Position(
                        chunks.get(i).dimension(),
                        row.getDouble(4),
                        row.getDouble(5),
                        row.getDouble(6))
                    .block()));
    return found;
  }

  static StoredRecord read(ResultSet row) throws SQLException {
    StoredRecord record = readUnchecked(row);
    Checksums.check(row.getLong(16), checksum(record), () -> "Record " + record.key());
    return record;
  }

  private static StoredRecord readUnchecked(ResultSet row) throws SQLException {
    RecordKey key = new RecordKey(Checksums.text(row, 1), Checksums.text(row, 2));
    int dimension = row.getInt(5);
    Position at =
        row.wasNull()
            ? null
            : new Position(dimension, row.getDouble(9), row.getDouble(10), row.getDouble(11));
    String parentType = row.getString(12);
    byte[] indexKeys = Checksums.blob(row, 14);
    var links =
        new StoredRecord.Links(
            at,
            row.getInt(4) != 0,
            parentType == null ? null : new RecordKey(parentType, Checksums.text(row, 13)),
            indexKeys.length == 0
                ? List.of()
                : RecordBytes.readIndexKeys(new ByteSource(indexKeys, "Record " + key)));
    byte[] json = row.getBytes(17);
    return new StoredRecord(
        key,
        row.getInt(3),
        json != null,
        json != null ? json : Checksums.blob(row, 18),
        links,
        row.getLong(15));
  }

  static void replace(
      Session db, @Nullable StoredRecord stored, @Nullable StoredRecord replacement) {
    RecordKey key = (stored != null ? stored : requireNonNull(replacement)).key();
    List<String> oldKeys = stored == null ? List.of() : stored.links().indexKeys();
    List<String> newKeys = replacement == null ? List.of() : replacement.links().indexKeys();
    for (String indexKey : oldKeys) {
      if (!newKeys.contains(indexKey)) {
        db.update(
            "DELETE FROM record_keys WHERE type = ? AND key = ? AND id = ?",
            key.type(),
            indexKey,
            key.id());
      }
    }
    for (String indexKey : newKeys) {
      if (!oldKeys.contains(indexKey)) {
        db.update(
            "INSERT INTO record_keys (type, key, id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            key.type(),
            indexKey,
            key.id());
      }
    }
    if (replacement == null) {
      db.update("DELETE FROM record_rows WHERE type = ? AND id = ?", key.type(), key.id());
    } else {
      db.update(UPSERT, values(replacement));
    }
  }

  private static @Nullable Object[] values(StoredRecord record) {
    List<@Nullable Object> values = new ArrayList<>(18);
    Collections.addAll(
        values,
        record.key().type(),
        record.key().id(),
        record.version(),
        record.attached() ? 1 : 0);
    Position at = record.position();
    if (at == null) {
      values.addAll(Collections.nCopies(7, null));
    } else {
      ChunkPos chunk = at.block().chunk();
      Collections.addAll(
          values, at.dimension(), chunk.x(), chunk.z(), chunk.y(), at.x(), at.y(), at.z());
    }
    RecordKey parent = record.parent();
    List<String> indexKeys = record.links().indexKeys();
    values.add(parent == null ? null : parent.type());
    values.add(parent == null ? null : parent.id());
    values.add(
        indexKeys.isEmpty()
            ? null
            : RecordBytes.writeIndexKeys(new ByteSink(), indexKeys).toArray());
    values.add(record.digest());
    values.add(checksum(record));
    values.add(record.json());
    values.add(record.isJson() ? null : record.value());
    return values.toArray();
  }

  private static int checksum(StoredRecord record) {
    return Checksums.of(
        RecordBytes.write(new ByteSink(record.value().length + 128), record).toArray(),
        record.digest());
  }
}
