package dev.worldstore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The part of an {@link Inspection} that any JDBC backend shares. */
public abstract class SqlInspection implements Inspection {
  private static final Select INDEX_ENTRY =
      new Select("1", SqlTable.RECORD_KEYS, "type = ? AND key = ? AND id = ?");

  protected final Session session;
  private final StorageReader db;

  /** The backend has begun a transaction on the session. */
  protected SqlInspection(Session session) {
    this.session = session;
    db = new SqlTransaction(session, () -> {});
  }

  @Override
  public StorageReader db() {
    return db;
  }

  /** Returns the table whose columns {@link #hand} reads. */
  protected static SqlTable sqlTable(Table table) {
    return switch (table) {
      case EDITED_CHUNKS -> SqlTable.EDITS;
      case STORED_CHUNKS -> SqlTable.CHUNKS;
      case RECORDS -> SqlTable.RECORDS;
      case SAVE_POINTS -> SqlTable.SAVE_POINTS;
      default -> SqlTable.of(Objects.requireNonNull(table.log()));
    };
  }

  /** Shows each row of a table with all its columns, and holds only a few at a time. */
  protected abstract void forEachRow(SqlTable table, Session.RowAction action);

  /** Checks a row, and hands it to the sink as good or bad. */
  protected static void hand(Table table, ResultSet row, Sink sink) throws SQLException {
    Object key = null;
    try {
      Log log = table.log();
      if (log != null) {
        sink.segment(log, SegmentRows.read(log, row));
      } else if (table == Table.SAVE_POINTS) {
        sink.pointItem(
            row.getLong(1), PointRows.read(row.getLong(1), Checksums.text(row, 2), row, 3));
      } else if (table == Table.RECORDS) {
        key = RecordRows.readKey(row);
        sink.record(record(row));
      } else {
        ChunkPos chunk = ChunkRows.readKey(row);
        key = chunk;
        if (table == Table.EDITED_CHUNKS) {
          sink.edits(chunk, ChunkRows.readEdits(chunk, row, 5));
        } else {
          sink.chunk(chunk, ChunkRows.readStored(chunk, row, 5));
        }
      }
    } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
      sink.bad(table, key, String.valueOf(e.getMessage()));
    }
  }

  /** The checksum covers a record, but not the columns that are worked out from it. */
  private static StoredRecord record(ResultSet row) throws SQLException {
    StoredRecord record = RecordRows.read(row);
    Position at = record.position();
    boolean agrees =
        row.getLong(3) == record.version()
            && row.getLong(4) == (record.attached() ? 1 : 0)
            && (record.parent() != null || row.getObject(13) == null)
            && (!record.isJson() || row.getObject(18) == null);
    if (at == null) {
      for (int column = 6; column <= 11; column++) {
        agrees &= row.getObject(column) == null;
      }
    } else {
      ChunkPos chunk = at.block().chunk();
      int[] expected = {chunk.dimension(), chunk.x(), chunk.z(), chunk.y()};
      for (int i = 0; i < expected.length; i++) {
        agrees &= row.getLong(5 + i) == expected[i] && !row.wasNull();
      }
    }
    if (!agrees) {
      throw new WorldStoreException.Damaged(
          "The columns that locate record " + record.key() + " disagree with it");
    }
    return record;
  }

  @Override
  public SortedMap<String, String> readableMeta() {
    SortedMap<String, String> meta = new TreeMap<>();
    long[] room = {8L * Limits.META_CHARS};
    untilDamage(
        SqlTable.META,
        row -> {
          String key = Checksums.text(row, 1);
          String value = Checksums.text(row, 2);
          room[0] -= key.length() + value.length();
          if (room[0] >= 0 && row.getLong(3) == HeadRows.checksum(key, value)) {
            meta.put(key, value);
          }
        });
    return meta;
  }

  @Override
  public Map<Integer, String> readableBlockNames() {
    Map<Integer, String> names = new TreeMap<>();
    untilDamage(
        SqlTable.BLOCK_NAMES,
        row -> {
          String name = Checksums.text(row, 2);
          if (row.getLong(1) >= 1
              && row.getLong(1) <= Limits.BLOCK_NAMES
              && name.length() <= Limits.BLOCK_NAME_CHARS
              && row.getLong(3) == Checksums.of(name.getBytes(UTF_8), row.getLong(1))) {
            names.put(row.getInt(1), name);
          }
        });
    return names;
  }

  private void untilDamage(SqlTable table, Session.RowAction action) {
    try {
      forEachRow(table, action);
    } catch (WorldStoreException.Damaged restIsUnreadable) {
      // The caller wants whatever came before it.
    }
  }

  @Override
  public List<RecordKey> recordKeys(@Nullable RecordKey after, int limit) {
    return RecordQueries.keys(session, after, limit);
  }

  @Override
  public boolean isIndexed(RecordKey record, String indexKey) {
    return !session.list(INDEX_ENTRY, row -> true, record.type(), indexKey, record.id()).isEmpty();
  }

  @Override
  public void forEachIndexEntry(BiConsumer<RecordKey, String> action) {
    forEachRow(
        SqlTable.RECORD_KEYS,
        row ->
            action.accept(
                new RecordKey(Checksums.text(row, 1), Checksums.text(row, 3)),
                Checksums.text(row, 2)));
  }

  @Override
  public void forEachCell(CellAction action) {
    forEachRow(
        SqlTable.HISTORY_INDEX,
        row ->
            action.accept(
                new HistoryCell(row.getInt(1), row.getInt(2), row.getInt(4), row.getInt(3)),
                row.getLong(5),
                row.getLong(6),
                row.getBytes(7)));
  }

  @Override
  public void forEachKey(BiConsumer<Long, Long> action) {
    forEachRow(SqlTable.KEY_INDEX, row -> action.accept(row.getLong(1), row.getLong(2)));
  }
}
