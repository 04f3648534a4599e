package dev.worldstore.internal.world;

import dev.worldstore.Area;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.Repository;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.UsageMeter;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.history.HistoryViews;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.transfer.ExportFile;
import dev.worldstore.internal.transfer.JsonExport;
import dev.worldstore.internal.util.CallbackQueue;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The half of an {@link OpenWorld} that only reads. */
public abstract class WorldReads implements World {
  private static final int READS_AT_ONCE = 4;
  private static final int WAITING_READS = 65_536;

  private final Access access;
  private final Storage storage;
  private final WorldReader reader;
  private final Metadata metadata;
  private final UsageMeter usage;
  private final BlockTable blocks;
  private final ChunkReads chunks;
  private final RecordReads records;
  private final RecordTypes types;
  private final CallbackQueue asyncReads = new CallbackQueue(READS_AT_ONCE);

  WorldReads(
      Access access,
      Storage storage,
      WorldReader reader,
      Metadata metadata,
      UsageMeter usage,
      BlockTable blocks,
      ChunkReads chunks,
      RecordReads records,
      RecordTypes types) {
    this.access = access;
    this.storage = storage;
    this.reader = reader;
    this.metadata = metadata;
    this.usage = usage;
    this.blocks = blocks;
    this.chunks = chunks;
    this.records = records;
    this.types = types;
  }

  /** Returns the metadata. A world that follows another process catches up with it first. */
  private Metadata currentMetadata() {
    reader.refresh();
    return metadata;
  }

  @Override
  public String slot() {
    return access.slot();
  }

  @Override
  public WorldSpec spec() {
    return MetaKeys.spec(currentMetadata().snapshot());
  }

  @Override
  public WorldInfo info() {
    reader.refresh();
    Head head = reader.head();
    if (access.isWritable() && !access.isClosed()) {
      head = head.withUsage(usage.now(head.usage().lastSaved()));
    }
    return reader.describe(head, metadata.snapshot());
  }

  @Override
  public long revision() {
    reader.refresh();
    return reader.revision();
  }

  @Override
  public int blockId(String name) {
    return blocks.gameId(name);
  }

  @Override
  public String blockName(int block) {
    if (block == NO_BLOCK) {
      throw new WorldStoreException.Invalid(
          "World.NO_BLOCK has no name: it stands for a place with no edit, stored chunk or terrain");
    }
    return blocks.gameName(block);
  }

  @Override
  public Set<String> unknownBlocks() {
    reader.refresh();
    return blocks.unknownNames();
  }

  @Override
  public int getBlock(int dimension, int x, int y, int z) {
    access.requireOpen();
    return chunks.block(dimension, x, y, z);
  }

  @Override
  public Blocks readBlocks(Box box) {
    return viewing(view -> chunks.box(view, box));
  }

  @Override
  public Area readArea(Box box) {
    return viewing(
        view -> {
          // The transaction begins first, so that both reads see one revision.
          view.db();
          return new BoxArea(
              chunks.box(view, box),
              records.find(view, RecordQuery.inBox(null, box)),
              types.loader());
        });
  }

  @Override
  public List<ChunkPos> editedChunks(@Nullable ChunkPos after, int limit) {
    return viewing(
        view -> chunks.keys(view, StorageReader.ChunkTable.EDITS, after, Limits.pageSize(limit)));
  }

  @Override
  public List<ChunkPos> storedChunks(@Nullable ChunkPos after, int limit) {
    return viewing(
        view -> chunks.keys(view, StorageReader.ChunkTable.STORED, after, Limits.pageSize(limit)));
  }

  private <R> R viewing(Function<View, R> read) {
    try (View view = reader.view()) {
      return read.apply(view);
    }
  }

  @Override
  public <T> Optional<T> get(Property<T> property) {
    return Optional.ofNullable(currentMetadata().get(property.key())).map(property::parse);
  }

  @Override
  public <T> Repository<T> repository(RecordType<T> type) {
    return new RecordRepository<>(records, types, types.use(type));
  }

  @Override
  public List<RecordType<?>> recordTypes() {
    return types.all();
  }

  @Override
  public List<RecordKey> children(RecordKey parent) {
    return records.find(RecordQuery.childrenOf(null, parent)).stream()
        .map(StoredRecord::key)
        .toList();
  }

  @Override
  public List<RawRecord> rawRecords(@Nullable RecordKey after, int limit) {
    return List.copyOf(records.find(RecordQuery.page(null, after, Limits.pageSize(limit))));
  }

  @Override
  public <R> CompletableFuture<R> readAsync(Function<? super World, ? extends R> read) {
    if (asyncReads.size() >= WAITING_READS) {
      return CompletableFuture.failedFuture(
          new WorldStoreException.LimitExceeded(WAITING_READS + " reads are already waiting"));
    }
    return CompletableFuture.supplyAsync(() -> read.apply(this), asyncReads);
  }

  @Override
  public void query(String sql, Duration timeLimit, Rows rows) {
    flush();
    storage.query(sql, timeLimit, new HistoryViews(), rows);
  }

  @Override
  public WorldInfo exportJson(Path file) throws IOException {
    return ExportFile.write(reader, file);
  }

  @Override
  public WorldInfo exportJson(OutputStream json) throws IOException {
    return JsonExport.write(reader, json);
  }

  @Override
  public String contentHash() {
    flush();
    reader.refresh();
    return Digests.hex(reader.head().mark().contentHash());
  }

  @Override
  public String toString() {
    return "World '" + slot() + "'";
  }
}
