package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Autosave;
import dev.worldstore.Care;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.History;
import dev.worldstore.Operations;
import dev.worldstore.RecordType;
import dev.worldstore.Replication;
import dev.worldstore.SaveSchedule;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldStats;
import dev.worldstore.WorldStatus;
import dev.worldstore.internal.change.Authority;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.ChangeGroup;
import dev.worldstore.internal.change.DirtyRecords;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.OperationLog;
import dev.worldstore.internal.change.StatusMonitor;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.history.WorldHistory;
import dev.worldstore.internal.maintenance.RecordUpgrade;
import dev.worldstore.internal.replica.WorldReplication;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The public face of an {@link Engine}. Each method hands its work to the part that does it. */
public final class OpenWorld extends WorldReads {

  private final Care care;
  private final Authority authority;
  private final StatusMonitor status;
  private final OperationLog operations;
  private final Replication replication;

  OpenWorld(Engine engine, Care care) {
    super(engine);
    this.care = care;
    replication = new WorldReplication(engine);
    operations = new OperationLog(engine);
    authority = new Authority(engine);
    status = new StatusMonitor(engine);
  }

  /** Ends the opening: the game is about to see the world. */
  void opened() {
    status.opened();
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
    engine.state().notifier().add(new Settings.Subscription(executor, listener));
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
  public long upgradeRecords(RecordType<?> type) {
    return RecordUpgrade.run(engine, types, types.use(type));
  }

  @Override
  public History history() {
    return new WorldHistory(engine, types);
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
}
