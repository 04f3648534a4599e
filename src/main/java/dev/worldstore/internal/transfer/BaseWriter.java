package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stream of contents into storage that has no rows yet, as a base with no journal. The
 * storage holds no world until {@link #finish} has written its head.
 */
public final class BaseWriter extends ContentTotals implements AutoCloseable {
  private static final int ROWS_A_WRITE = 256;
  private static final int BYTES_A_WRITE = 2 << 20;
  private static final int OPERATIONS_A_WRITE = 4096;
  private static final long BYTES_A_TRANSACTION = 16 << 20;

  private final @Nullable Storage storage;
  private final List<ChunkPos> editKeys = new ArrayList<>();
  private final List<byte[]> editRows = new ArrayList<>();
  private final List<ChunkPos> chunkKeys = new ArrayList<>();
  private final List<ChunkData> chunkRows = new ArrayList<>();
  private final List<RecordWrite> records = new ArrayList<>();
  private final List<EffectLog.Item> operations = new ArrayList<>();
  private final Map<Long, Map<String, PointItem>> pointItems = new HashMap<>();
  private Map<Integer, String> names = Map.of();
  private StorageWriter db;
  private long bytes;
  private long heldBytes;

  public BaseWriter(Storage storage) {
    this.storage = storage;
    db = storage.write();
  }

  /** Writes within the caller's transaction, which the caller commits and closes. */
  public BaseWriter(StorageWriter db) {
    this.storage = null;
    this.db = db;
  }

  /** The names are saved at the end, so a source may add to the map until then. */
  @Override
  public void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames) {
    super.begin(meta, blockNames);
    names = blockNames;
    meta.forEach(db::putMeta);
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    super.edits(chunk, runs);
    editKeys.add(chunk);
    editRows.add(runs);
    wrote(64 + runs.length);
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    super.chunk(chunk, data);
    chunkKeys.add(chunk);
    chunkRows.add(data);
    wrote(data.weight());
  }

  @Override
  public void record(StoredRecord record) {
    super.record(record);
    records.add(RecordWrite.insert(record));
    wrote(record.weight());
  }

  @Override
  public void operation(long revision, Effect.Operation operation) {
    super.operation(revision, operation);
    // A row's id comes from its first revision, so one revision is never written in two goes.
    if (operations.size() >= OPERATIONS_A_WRITE
        && operations.get(operations.size() - 1).revision() != revision) {
      writeOperations();
    }
    operations.add(new EffectLog.Item(revision, operation));
    wrote(32);
  }

  /** Receives a row of the save points, which add nothing to the totals. */
  public void pointItem(long point, PointItem item) {
    pointItems.computeIfAbsent(point, unused -> new HashMap<>()).put(item.key(), item);
    wrote(256 + PointCodec.encode(item).length);
  }

  /**
   * Returns the transaction, with all that was received in it; never amid a revision's operations.
   */
  public StorageWriter written() {
    writeRows();
    writeOperations();
    return db;
  }

  /** Writes the head, at the source's revision and chain hash, and returns it. */
  public Head finish(long revision, long chainHash, Head.Usage usage) {
    writeRows();
    writeOperations();
    names.forEach(db::putBlockName);
    Head head =
        new Head(new Mark(revision, chainHash, contentHash()), revision, revision, counts(), usage);
    db.putHead(head);
    if (storage != null) {
      db.commit();
    }
    return head;
  }

  private void wrote(int weight) {
    heldBytes += weight;
    if (editKeys.size() + chunkKeys.size() + records.size() >= ROWS_A_WRITE
        || heldBytes >= BYTES_A_WRITE) {
      writeRows();
    }
    bytes += weight;
    if (storage != null && bytes >= BYTES_A_TRANSACTION) {
      bytes = 0;
      db.commit();
      db.close();
      db = storage.write();
    }
  }

  private void writeRows() {
    db.putEdits(editKeys, editRows);
    db.putChunks(chunkKeys, chunkRows);
    db.writeRecords(records);
    pointItems.forEach((point, items) -> db.points().put(point, List.copyOf(items.values())));
    pointItems.clear();
    List.of(editKeys, editRows, chunkKeys, chunkRows, records).forEach(List::clear);
    heldBytes = 0;
  }

  private void writeOperations() {
    EffectLog.append(db, Log.OPERATIONS, operations);
    operations.clear();
  }

  @Override
  public void close() {
    if (storage != null) {
      db.close();
    }
  }
}
