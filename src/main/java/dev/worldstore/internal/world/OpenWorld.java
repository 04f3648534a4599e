package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Area;
import dev.worldstore.Autosave;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Care;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.DirtySet;
import dev.worldstore.History;
import dev.worldstore.Operations;
import dev.worldstore.Property;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.Replication;
import dev.worldstore.Repository;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStats;
import dev.worldstore.WorldStatus;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.ChangeGroup;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.config.Settings;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.export.ExportFile;
import dev.worldstore.internal.export.JsonExport;
import dev.worldstore.internal.history.WorldHistory;
import dev.worldstore.internal.lifecycle.Authority;
import dev.worldstore.internal.lifecycle.DirtyRecords;
import dev.worldstore.internal.lifecycle.StatusMonitor;
import dev.worldstore.internal.model.Digests;
import dev.worldstore.internal.model.Head;
import dev.worldstore.internal.model.InfoSnapshot;
import dev.worldstore.internal.model.Limits;
import dev.worldstore.internal.model.MetaKeys;
import dev.worldstore.internal.model.RecordQuery;
import dev.worldstore.internal.model.StoredRecord;
import dev.worldstore.internal.operation.OperationLog;
import dev.worldstore.internal.read.BoxBlocks;
import dev.worldstore.internal.read.ChunkReads;
import dev.worldstore.internal.read.RecordReads;
import dev.worldstore.internal.read.View;
import dev.worldstore.internal.replica.WorldReplication;
import dev.worldstore.internal.state.Background;
import dev.worldstore.internal.state.WorldState;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.upgrade.RecordUpgrade;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The public face of an {@link Engine}. Each method hands its work to the part that does it. */
public final class OpenWorld implements World {
  private static final int READ_THREADS = 4;
  private static final int WAITING_READS = 65_536;

  private final Engine engine;
  private final @Nullable Care care;
  private final RecordTypes types;
  private final Authority authority;
  private final StatusMonitor status;
  private final OperationLog operations;
  private final Replication replication;
  private final ExecutorService readThreads;

  OpenWorld(Engine engine, @Nullable Care care) {
    this.engine = engine;
    this.care = care;
    replication = new WorldReplication(engine);
    operations = new OperationLog(engine);
    types = new RecordTypes(engine);
    authority = new Authority(engine);
    status = new StatusMonitor(engine);
    readThreads = Background.pool("worldstore-read-" + slot(), READ_THREADS, WAITING_READS);
  }

  /** Ends the opening: the game is about to see the world. */
  void opened() {
    status.opened();
  }

  public Engine engine() {
    return engine;
  }

  /** Returns the state; a world that follows another process's is brought up to date first. */
  private WorldState current() {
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
    return engine.state().blocks().gameName(block);
  }

  @Override
  public Set<String> unknownBlocks() {
    return current().blocks().unknownNames();
  }

  @Override
  public Change change(String actor) {
    return new ChangeBuilder(new Draft(engine, actor, null), types, operations);
  }

  @Override
  public Change change(String actor, Instant time) {
    return new ChangeBuilder(new Draft(engine, actor, requireNonNull(time)), types, operations);
  }

  @Override
  public OptionalLong tryCommitTogether(List<Change> changes) {
    return ChangeGroup.tryCommit(engine.open(), changes);
  }

  @Override
  public void addListener(Executor executor, WorldListener listener) {
    var subscription =
        new Settings.Subscription(requireNonNull(executor), requireNonNull(listener));
    engine.state().notifier().add(subscription);
    status.watch();
  }

  @Override
  public void removeListener(WorldListener listener) {
    engine.state().notifier().remove(listener);
  }

  @Override
  public long newId() {
    engine.writer();
    return engine.open().lastId().incrementAndGet();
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
  public long upgradeRecords(RecordType<?> type) {
    return RecordUpgrade.run(engine, types, types.use(type));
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
  public History history() {
    return new WorldHistory(engine, types);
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
  public Operations operations() {
    return operations;
  }

  @Override
  public Replication replication() {
    return replication;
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
  public void flush() {
    engine.flush();
  }

  @Override
  public CompletableFuture<Void> whenDurable(long revision) {
    return engine.writer().durability().when(revision);
  }

  @Override
  public Autosave autosave(SaveSchedule schedule, Consumer<? super Change> save) {
    return authority.autosave(this, schedule, save);
  }

  @Override
  public <T> DirtySet<T> dirtySet(RecordType<T> type) {
    return new DirtyRecords<>(types.use(type));
  }

  @Override
  public void yieldAuthority() {
    authority.release();
  }

  @Override
  public void takeAuthority() {
    authority.take();
  }

  @Override
  public boolean hasAuthority() {
    return authority.isHeld();
  }

  @Override
  public WorldStatus status() {
    return status.status();
  }

  @Override
  public Care care() {
    if (care == null) {
      throw new WorldStoreException.Invalid("A world has no care until it has been built");
    }
    return care;
  }

  @Override
  public WorldStats stats() {
    current();
    return StatsSnapshot.of(engine);
  }

  @Override
  public void close() {
    engine.close(null);
  }

  @Override
  public void close(Duration deadline) {
    engine.close(requireNonNull(deadline));
  }

  @Override
  public String toString() {
    return "World '" + slot() + "'";
  }
}
