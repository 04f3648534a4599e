package dev.worldstore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordBytes;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.StorageReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The table of records, and the entries of their indexes. */
final class RecordRows {
  // A game asks this for every column of chunks that it loads.
  private static final Select IN_COLUMN =
      new Select(
          SqlTable.RECORDS,
          "dimension = ? AND chunk_x = ? AND chunk_z = ?"
              + " AND x >= ? AND x < ? AND y >= ? AND y < ? AND z >= ? AND z < ? LIMIT ?");

  private static final Select BY_KEY = new Select(SqlTable.RECORDS, "type = ? AND id = ?");

  private RecordRows() {}

  static @Nullable StoredRecord one(Session db, RecordKey key) {
    List<StoredRecord> found =
        db.list(
            BY_KEY,
            row -> {
              StoredRecord record = read(row);
              if (!record.key().equals(key)) {
                throw wrongRow(record, key);
              }
              return record;
            },
            key(key));
    return found.isEmpty() ? null : found.get(0);
  }

  private static WorldStoreException.Damaged wrongRow(StoredRecord found, RecordKey wanted) {
    return new WorldStoreException.Damaged(
        "The index of records gives " + found.key() + " for " + wanted);
  }

  /** See {@link StorageReader#recordPage}. */
  static List<@Nullable StoredRecord> page(
      Session db, List<RecordKey> keys, StorageReader.BadRecords bad) {
    List<@Nullable StoredRecord> page = new ArrayList<>();
    int count = Math.min(keys.size(), StorageReader.RECORD_PAGE_KEYS);
    long[] bytes = {0};
    db.lookUp(
        Dialect.Lookup.RECORDS,
        count,
        i -> key(keys.get(i)),
        (i, row) -> {
          byte[] indexKeys = Checksums.blob(row, 14);
          StoredRecord record = readUnchecked(row, indexKeys);
          if (!record.key().equals(keys.get(i)) || i < page.size()) {
            throw wrongRow(record, keys.get(i));
          }
          try {
            check(row, record);
          } catch (WorldStoreException.Damaged e) {
            bad.accept(record, e);
          }
          padTo(i, page);
          page.add(record);
          bytes[0] += record.value().length + indexKeys.length;
          return bytes[0] < StorageReader.RECORD_PAGE_BYTES;
        });
    if (bytes[0] < StorageReader.RECORD_PAGE_BYTES) {
      padTo(count, page);
    }
    return page;
  }

  private static void padTo(int size, List<@Nullable StoredRecord> page) {
    while (page.size() < size) {
      page.add(null);
    }
  }

  static List<StoredRecord> find(Session db, RecordQuery query) {
    List<StoredRecord> found = new ArrayList<>();
    long[] bytes = {0};
    Session.RowAction add =
        row -> {
          StoredRecord record = read(row);
          if (!query.matches(record)) {
            throw new WorldStoreException.Damaged(
                "An index of records wrongly lists " + record.key());
          }
          bytes[0] += record.weight();
          if (bytes[0] > Limits.answerBytes()) {
            throw new WorldStoreException.LimitExceeded(
                "The records that match take more than "
                    + (Limits.answerBytes() >> 20)
                    + " MiB; ask for fewer");
          }
          found.add(record);
        };
    Box box = query.box();
    if (box != null
        && query.type() == null
        && box.minX() >> 4 == box.maxX() >> 4
        && box.minZ() >> 4 == box.maxZ() >> 4) {
      db.forEach(
          IN_COLUMN,
          add,
          box.dimension(),
          box.minX() >> 4,
          box.minZ() >> 4,
          (double) box.minX(),
          box.maxX() + 1.0,
          (double) box.minY(),
          box.maxY() + 1.0,
          (double) box.minZ(),
          box.maxZ() + 1.0,
          query.limit());
    } else {
      RecordQueries.forEach(db, query, add);
    }
    return found;
  }

  static void forEachAttached(
      Session db, List<ChunkPos> chunks, BiConsumer<RecordKey, BlockPos> action) {
    db.lookUp(
        Dialect.Lookup.ATTACHED,
        chunks.size(),
        i -> ChunkRows.key(chunks.get(i)),
        (i, row) -> {
          var at =
              new Position(
                  chunks.get(i).dimension(), row.getDouble(3), row.getDouble(4), row.getDouble(5));
          action.accept(readKey(row), at.block());
          return true;
        });
  }

  static RecordKey readKey(ResultSet row) throws SQLException {
    return new RecordKey(Checksums.text(row, 1), Checksums.text(row, 2));
  }

  static StoredRecord read(ResultSet row) throws SQLException {
    StoredRecord record = readUnchecked(row, Checksums.blob(row, 14));
    check(row, record);
    return record;
  }

  private static void check(ResultSet row, StoredRecord record) throws SQLException {
    Checksums.check(row.getLong(16), Checksums.of(record), () -> "Record " + record.key());
  }

  private static StoredRecord readUnchecked(ResultSet row, byte[] indexKeys) throws SQLException {
    RecordKey key = readKey(row);
    int dimension = row.getInt(5);
    Position at =
        row.wasNull()
            ? null
            : new Position(dimension, row.getDouble(9), row.getDouble(10), row.getDouble(11));
    String parentType = row.getString(12);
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

  static void write(Session db, List<RecordWrite> writes) {
    List<Object[]> oldEntries = new ArrayList<>();
    List<Object[]> newEntries = new ArrayList<>();
    List<Object[]> deleted = new ArrayList<>();
    List<StoredRecord> put = new ArrayList<>();
    List<RecordWrite> updated = new ArrayList<>();
    for (RecordWrite write : writes) {
      StoredRecord record = write.record();
      List<String> indexKeys = record == null ? List.of() : record.indexKeys();
      addEntries(write.key(), write.storedIndexKeys(), indexKeys, oldEntries);
      addEntries(write.key(), indexKeys, write.storedIndexKeys(), newEntries);
      if (record == null) {
        deleted.add(key(write.key()));
      } else if (write.inPlace()) {
        updated.add(write);
      } else {
        put.add(record);
      }
    }
    db.delete(SqlTable.RECORD_KEYS, oldEntries);
    db.upsert(SqlTable.RECORD_KEYS, newEntries.size(), newEntries::get);
    db.delete(SqlTable.RECORDS, deleted);
    if (!updated.isEmpty() && !db.updateRecords(updated)) {
      updated.forEach(write -> put.add(requireNonNull(write.record())));
    }
    db.upsert(SqlTable.RECORDS, put.size(), i -> values(put.get(i)));
  }

  private static void addEntries(
      RecordKey key, List<String> indexKeys, List<String> except, List<Object[]> entries) {
    for (String indexKey : indexKeys) {
      if (!except.contains(indexKey)) {
        entries.add(new Object[] {key.type(), indexKey, key.id()});
      }
    }
  }

  private static Object[] key(RecordKey key) {
    return new Object[] {key.type(), key.id()};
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
    List<String> indexKeys = record.indexKeys();
    values.add(parent == null ? null : parent.type());
    values.add(parent == null ? null : parent.id());
    values.add(
        indexKeys.isEmpty()
            ? null
            : RecordBytes.writeIndexKeys(new ByteSink(), indexKeys).toArray());
    values.add(record.digest());
    values.add(Checksums.of(record));
    values.add(record.json());
    values.add(record.isJson() ? null : record.value());
    return values.toArray();
  }
}
