package dev.worldstore.internal.storage;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.StoredRecord;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A read of one whole revision that expects damage. One thread uses it, then closes it. Whatever is
 * the fault of the stored bytes is {@link WorldStoreException.Damaged}; a failure of the disk or a
 * lock is not.
 */
public interface Inspection extends AutoCloseable {
  /** The position before a table's first row. */
  long START = Long.MIN_VALUE;

  /** The position after a table's last row. */
  long END = Long.MAX_VALUE;

  /** The tables that grow with the world. */
  enum Table {
    EDITED_CHUNKS("edit_rows", null),
    STORED_CHUNKS("chunk_rows", null),
    RECORDS("record_rows", null),
    OPERATIONS(Log.OPERATIONS),
    SAVE_POINTS("save_point_rows", null),
    CHANGES(Log.CHANGES),
    EDITS(Log.EDITS),
    DISPLACED(Log.DISPLACED),
    ITEMS(Log.ITEMS),
    VERSIONS(Log.VERSIONS),
    REDO(Log.REDO);

    private final String sqlName;
    private final @Nullable Log log;

    Table(Log log) {
      this(log.table(), log);
    }

    Table(String sqlName, @Nullable Log log) {
      this.sqlName = sqlName;
      this.log = log;
    }

    public String sqlName() {
      return sqlName;
    }

    public @Nullable Log log() {
      return log;
    }

    public boolean isJournal() {
      return log != null && log != Log.OPERATIONS;
    }
  }

  /** Receives the rows that pass their checksums. One that it throws damage for counts as bad. */
  interface Sink {
    default void edits(ChunkPos chunk, byte[] runs) {}

    default void chunk(ChunkPos chunk, ChunkData data) {}

    default void record(StoredRecord record) {}

    default void segment(Log log, Segment segment) {}

    default void pointItem(long point, PointItem item) {}

    /** Hears of a bad row or a stretch of them; the key is a chunk's or a record's, if known. */
    void bad(Table table, @Nullable Object key, String why);
  }

  /** Receives a row of the history index. */
  interface CellAction {
    void accept(HistoryCell cell, long segment, long chunks, byte @Nullable [] cubes);
  }

  StorageReader db();

  /** Returns what the database itself finds wrong with its pages and indexes. */
  List<String> structure();

  /** Reads a whole table. The rows of a log come in order. */
  void scan(Table table, Sink sink);

  /** Returns the items of metadata that can be read. */
  SortedMap<String, String> readableMeta();

  /** Returns the block names that can be read. */
  Map<Integer, String> readableBlockNames();

  /** Returns a page of the records' keys, in order, from their index alone. */
  List<RecordKey> recordKeys(@Nullable RecordKey after, int limit);

  boolean isIndexed(RecordKey record, String indexKey);

  /** Shows each entry of the game's indexes: a record and one of its index keys. */
  void forEachIndexEntry(BiConsumer<RecordKey, String> action);

  void forEachCell(CellAction action);

  /** Shows each entry of the index of record history: a key, and a row that has it. */
  void forEachKey(BiConsumer<Long, Long> action);

  @Override
  void close();
}
