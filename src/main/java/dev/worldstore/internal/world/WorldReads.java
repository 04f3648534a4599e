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
import dev.worldstore.internal.engine.Background;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.InfoSnapshot;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.transfer.ExportFile;
import dev.worldstore.internal.transfer.JsonExport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The half of an {@link OpenWorld} that only reads. */
public abstract class WorldReads implements World {
  private static final int READ_THREADS = 4;
  private static final int WAITING_READS = 65_536;

  final Engine engine;
  final RecordTypes types;
  private final ExecutorService readThreads;

  WorldReads(Engine engine) {
    this.engine = engine;
    types = new RecordTypes(engine);
    readThreads =
        Background.pool("worldstore-read-" + engine.state().slot(), READ_THREADS, WAITING_READS);
  }

  public Engine engine() {
    return engine;
  }

  /** Returns the state; a world that follows another process's is brought up to date first. */
  WorldState current() {
    if (!engine.isClosed()) {
      engine.state().refresh();
    }
    return engine.state();
  }

  @Override
  public String slot() {
    return engine.state().slot();
  }

  @Override
  public WorldSpec spec() {
    return MetaKeys.spec(current().metadata().snapshot());
  }

  @Override
  public WorldInfo info() {
    WorldState world = current();
    Head head = world.head();
    if (world.writable() && !engine.isClosed()) {
      head = head.withUsage(engine.writer().usage(head.usage().lastSaved()));
    }
    return new InfoSnapshot(
        slot(),
        world.storage().formatVersion(),
        head,
        world.metadata().snapshot(),
        world.storage().bytes());
  }

  @Override
  public long revision() {
    WorldState world = current();
    return world.writable() ? world.queue().revision() : world.head().revision();
  }

  @Override
  public int blockId(String name) {
    return engine.state().blocks().gameId(name);
  }

  @Override
  public String blockName(int block) {
    if (block == NO_BLOCK) {
      throw new WorldStoreException.Invalid(
          "World.NO_BLOCK has no name: it stands for a place with no edit, stored chunk or terrain");
    }
    return engine.state().blocks().gameName(block);
  }

  @Override
  public Set<String> unknownBlocks() {
    return current().blocks().unknownNames();
  }

  @Override
  public int getBlock(int dimension, int x, int y, int z) {
    return ChunkReads.block(engine.open(), dimension, x, y, z);
  }

  @Override
  public Blocks readBlocks(Box box) {
    return viewing(view -> new BoxBlocks(view, box));
  }

  @Override
  public Area readArea(Box box) {
    return viewing(
        view -> {
          view.db();
          return new BoxArea(view, box, types);
        });
  }

  @Override
  public List<ChunkPos> editedChunks(@Nullable ChunkPos after, int limit) {
    return viewing(
        view ->
            ChunkReads.keys(view, StorageReader.ChunkTable.EDITS, after, Limits.pageSize(limit)));
  }

  @Override
  public List<ChunkPos> storedChunks(@Nullable ChunkPos after, int limit) {
    return viewing(
        view ->
            ChunkReads.keys(view, StorageReader.ChunkTable.STORED, after, Limits.pageSize(limit)));
  }

  private <R> R viewing(Function<View, R> read) {
    try (View view = new View(engine.open())) {
      return read.apply(view);
    }
  }

  @Override
  public <T> Optional<T> get(Property<T> property) {
    return Optional.ofNullable(current().metadata().get(property.key())).map(property::parse);
  }

  @Override
  public <T> Repository<T> repository(RecordType<T> type) {
    return new RecordRepository<>(engine, types, types.use(type));
  }

  @Override
  public List<RecordType<?>> recordTypes() {
    return types.all();
  }

  @Override
  public List<RecordKey> children(RecordKey parent) {
    return RecordReads.find(engine.open(), RecordQuery.childrenOf(null, parent)).stream()
        .map(StoredRecord::key)
        .toList();
  }

  @Override
  public List<RawRecord> rawRecords(@Nullable RecordKey after, int limit) {
    return List.copyOf(
        RecordReads.find(engine.open(), RecordQuery.page(null, after, Limits.pageSize(limit))));
  }

  @Override
  public <R> CompletableFuture<R> readAsync(Function<? super World, ? extends R> read) {
    try {
      return CompletableFuture.supplyAsync(() -> read.apply(this), readThreads);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          new WorldStoreException.LimitExceeded(WAITING_READS + " reads are already waiting"));
    }
  }

  @Override
  public void query(String sql, Duration timeLimit, Rows rows) {
    engine.flush();
    engine.state().storage().query(sql, timeLimit, rows);
  }

  @Override
  public WorldInfo exportJson(Path file) throws IOException {
    engine.flush();
    return ExportFile.write(engine.state(), file);
  }

  @Override
  public WorldInfo exportJson(OutputStream json) throws IOException {
    engine.flush();
    return JsonExport.write(engine.state(), json);
  }

  @Override
  public String contentHash() {
    engine.flush();
    return Digests.hex(current().head().mark().contentHash());
  }

  @Override
  public String toString() {
    return "World '" + slot() + "'";
  }
}
