package dev.worldstore.internal.jdbc;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.storage.ActorSpan;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.PointTable;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A transaction that its backend has begun on a session. */
public class SqlTransaction implements StorageWriter {
  private final Session db;
  private final HolderRows holders;
  private final Runnable beforeCommit;
  private final Runnable release;
  private boolean committed;
  private boolean closed;

  /** {@code release} runs once the transaction has ended. */
  public SqlTransaction(Session db, Runnable release) {
    this(db, () -> {}, release);
  }

  /** As the other, and {@code beforeCommit} may forbid the commit by throwing. */
  public SqlTransaction(Session db, Runnable beforeCommit, Runnable release) {
    this.db = db;
    holders = new HolderRows(db);
    this.beforeCommit = beforeCommit;
    this.release = release;
  }

  /** Loads jOOQ and renders a query for records, with no connection held. */
  public static void warm(Dialect dialect) {
    RecordQueries.warm(dialect.jooq());
  }

  @Override
  public long revision() {
    return HeadRows.revision(db);
  }

  @Override
  public Head head() {
    return HeadRows.head(db);
  }

  @Override
  public SortedMap<String, String> meta() {
    return HeadRows.meta(db);
  }

  @Override
  public @Nullable String meta(String key) {
    return HeadRows.meta(db, key);
  }

  @Override
  public PointTable points() {
    return new PointRows(db);
  }

  @Override
  public Map<Integer, String> blockNames() {
    return HeadRows.blockNames(db);
  }

  @Override
  public List<byte[]> edits(List<ChunkPos> chunks) {
    return ChunkRows.edits(db, chunks);
  }

  @Override
  public List<ChunkData> chunks(List<ChunkPos> chunks) {
    return ChunkRows.stored(db, chunks);
  }

  @Override
  public List<ChunkPos> chunkKeys(ChunkTable table, @Nullable ChunkPos after, int limit) {
    return RangeQueries.chunkKeys(db, table, after, limit);
  }

  @Override
  public List<@Nullable StoredRecord> recordPage(List<RecordKey> keys, BadRecords bad) {
    return RecordRows.page(db, keys, bad);
  }

  @Override
  public @Nullable StoredRecord record(RecordKey key) {
    return RecordRows.one(db, key);
  }

  @Override
  public List<StoredRecord> records(RecordQuery query) {
    return RecordRows.find(db, query);
  }

  @Override
  public long countRecords(String type) {
    return RecordQueries.count(db, type);
  }

  @Override
  public Tracking tracking(String type) {
    return holders.tracking(type);
  }

  @Override
  public Map<String, String> itemAliases() {
    return holders.itemAliases();
  }

  @Override
  public List<RecordKey> holders(String item) {
    return holders.holders(item);
  }

  @Override
  public boolean isListedAsHolder(RecordKey key, String item) {
    return holders.lists(key, item);
  }

  @Override
  public List<Long> segmentsWithKey(long key, long fromId, long toId) {
    return KeyIndexRows.segments(db, key, fromId, toId);
  }

  @Override
  public void forEachAttached(List<ChunkPos> chunks, BiConsumer<RecordKey, BlockPos> action) {
    RecordRows.forEachAttached(db, chunks, action);
  }

  @Override
  public List<Segment> segments(Log log, long fromId, long toId, int limit) {
    return SegmentRows.between(db, log, fromId, toId, limit);
  }

  @Override
  public @Nullable Segment segmentAtOrBefore(Log log, long id) {
    return SegmentRows.atOrBefore(db, log, id);
  }

  @Override
  public List<SegmentInfo> segmentInfos(Log log, long fromId, long toId) {
    return SegmentRows.infos(db, log, fromId, toId);
  }

  @Override
  public SortedSet<Long> indexedSegments(Box box, long fromId, long toId) {
    return HistoryIndexRows.segmentsIn(db, box, fromId, toId);
  }

  @Override
  public List<Integer> indexedDimensions() {
    return RangeQueries.indexedDimensions(db);
  }

  @Override
  public OptionalLong firstActorSpan() {
    return ActorIndexRows.firstSpan(db);
  }

  @Override
  public List<Long> actorSpans(String actor, long first, long last) {
    return ActorIndexRows.spans(db, actor, first, last);
  }

  @Override
  public List<String> indexedActors() {
    return ActorIndexRows.actors(db);
  }

  @Override
  public void putHead(Head head) {
    HeadRows.putHead(db, head);
  }

  @Override
  public void putMeta(String key, @Nullable String value) {
    HeadRows.putMeta(db, key, value);
    if (key.startsWith(MetaKeys.TRACKING)) {
      holders.rebuild(key.substring(MetaKeys.TRACKING.length()));
    }
  }

  @Override
  public void putBlockName(int id, String name) {
    HeadRows.putBlockName(db, id, name);
  }

  @Override
  public void putEdits(List<ChunkPos> chunks, List<byte[]> runs) {
    ChunkRows.putEdits(db, chunks, runs);
  }

  @Override
  public void putChunks(List<ChunkPos> chunks, List<ChunkData> data) {
    ChunkRows.putStored(db, chunks, data);
  }

  @Override
  public void writeRecords(List<RecordWrite> writes) {
    RecordRows.write(db, writes);
    holders.write(writes);
  }

  @Override
  public void putSegment(Log log, Segment segment) {
    SegmentRows.put(db, log, segment);
  }

  @Override
  public void deleteSegment(Log log, long id) {
    db.deleteOne(SqlTable.of(log), id);
  }

  @Override
  public void indexKeys(long id, Collection<Long> keys) {
    KeyIndexRows.put(db, id, keys);
  }

  @Override
  public void unindexKeys(long id, Collection<Long> keys) {
    KeyIndexRows.delete(db, id, keys);
  }

  @Override
  public void indexSegment(long id, List<CellRow> rows) {
    HistoryIndexRows.put(db, id, rows);
  }

  @Override
  public void unindexSegment(long id, @Nullable Collection<HistoryCell> cells) {
    if (cells == null) {
      RangeQueries.unindexEverywhere(db, id);
    } else {
      HistoryIndexRows.delete(db, id, cells);
    }
  }

  @Override
  public void indexActors(List<ActorSpan> rows) {
    ActorIndexRows.put(db, rows);
  }

  @Override
  public void unindexActorsBefore(long span) {
    ActorIndexRows.deleteBefore(db, span);
  }

  @Override
  public void clearAllButChunks() {
    holders.forgetDeclarations();
    for (SqlTable table : SqlTable.values()) {
      if (table != SqlTable.HEAD && table != SqlTable.EDITS && table != SqlTable.CHUNKS) {
        RangeQueries.clear(db, table);
      }
    }
  }

  @Override
  public void commit() {
    beforeCommit.run();
    db.commit();
    committed = true;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (!committed) {
        db.rollback();
      }
      release.run();
    }
  }
}
