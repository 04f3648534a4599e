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
import dev.worldstore.SavePoints;
import dev.worldstore.SaveSchedule;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldStats;
import dev.worldstore.WorldStatus;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Untrusted;
import dev.worldstore.internal.maintenance.RecordUpgrade;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The game's view of an open world. Each method hands its work to the service that does it. */
public final class OpenWorld extends WorldReads {
  /** A thumbnail is a record, so whatever copies, backs up or restores a world keeps it. */
  private static final RecordType<byte[]> THUMBNAIL = RecordType.bytes("worldstore:thumbnail", 1);

  private static final String THUMBNAIL_ID = "world";

  final WorldOwner owner;

  /**
   * Wraps a world that is only replayed into. A game's world comes from {@link WorldOwner#open}.
   */
  public OpenWorld(WorldOwner owner) {
    super(
        owner.access,
        owner.storage,
        owner.reader,
        owner.metadata,
        owner.usage,
        owner.blocks,
        owner.chunks,
        owner.records,
        owner.types);
    this.owner = owner;
  }

  @Override
  public Change change(String actor) {
    return owner.changes.start(actor);
  }

  @Override
  public Change change(String actor, Instant time) {
    return owner.changes.start(actor, requireNonNull(time));
  }

  @Override
  public OptionalLong tryCommitTogether(List<Change> changes) {
    return owner.drafts.tryCommitTogether(changes);
  }

  @Override
  public void addListener(Executor executor, WorldListener listener) {
    owner.notifier.add(new Settings.Subscription(executor, listener));
    owner.status.watch();
  }

  @Override
  public void removeListener(WorldListener listener) {
    owner.notifier.remove(listener);
  }

  @Override
  public long newId() {
    owner.access.requireWritable();
    owner.access.requireOpen();
    return owner.usage.newId();
  }

  @Override
  public void setThumbnail(byte[] image) {
    Change change = change(MetaKeys.STORE_ACTOR);
    if (Untrusted.thumbnail(image).length == 0) {
      change.delete(THUMBNAIL, THUMBNAIL_ID).commit();
    } else {
      change.put(THUMBNAIL, THUMBNAIL_ID, image).commit();
    }
  }

  @Override
  public Optional<byte[]> thumbnail() {
    return get(THUMBNAIL, THUMBNAIL_ID);
  }

  @Override
  public long upgradeRecords(RecordType<?> type) {
    return recordUpgrade().upgrade(owner.types.use(type));
  }

  @Override
  public long moveRecords(String from, RecordType<?> to) {
    return recordUpgrade().move(from, owner.types.use(to), null);
  }

  @Override
  public long moveRecords(String from, RecordType<?> to, Predicate<Map<String, Object>> filter) {
    return recordUpgrade().move(from, owner.types.use(to), requireNonNull(filter));
  }

  private RecordUpgrade recordUpgrade() {
    return new RecordUpgrade(owner.reader, owner.changes, owner.types);
  }

  @Override
  public History history() {
    return owner.history;
  }

  @Override
  public SavePoints savePoints() {
    return owner.savePoints;
  }

  @Override
  public Operations operations() {
    return owner.operations;
  }

  @Override
  public Replication replication() {
    return owner.replication;
  }

  @Override
  public void flush() {
    owner.durability.flush();
  }

  @Override
  public CompletableFuture<Void> whenDurable(long revision) {
    return owner.durability.when(revision);
  }

  @Override
  public Autosave autosave(SaveSchedule schedule, Consumer<? super Change> save) {
    return owner.autosaves.add(schedule, save);
  }

  @Override
  public <T> DirtySet<T> dirtySet(RecordType<T> type) {
    return owner.autosaves.dirtySet(owner.types.use(type), owner.records, owner.settings.clock());
  }

  @Override
  public void yieldAuthority() {
    owner.autosaves.yieldAuthority();
  }

  @Override
  public void takeAuthority() {
    owner.autosaves.takeAuthority();
  }

  @Override
  public boolean hasAuthority() {
    return owner.access.takesCommits();
  }

  @Override
  public WorldStatus status() {
    return owner.status.status();
  }

  @Override
  public Care care() {
    return owner.care;
  }

  @Override
  public WorldStats stats() {
    return owner.stats.snapshot();
  }

  @Override
  public void close() {
    owner.close(null);
  }

  @Override
  public void close(Duration deadline) {
    owner.close(requireNonNull(deadline));
  }
}
