package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.change.Autosaves;
import dev.worldstore.internal.change.BlockChanges;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.Drafts;
import dev.worldstore.internal.change.EditedRecords;
import dev.worldstore.internal.change.IndexBuilder;
import dev.worldstore.internal.change.OperationLog;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.change.StatusMonitor;
import dev.worldstore.internal.engine.Aliases;
import dev.worldstore.internal.engine.BatchSaver;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Names;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.engine.SafeClock;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.StateCache;
import dev.worldstore.internal.engine.StateReplacer;
import dev.worldstore.internal.engine.TerrainGuard;
import dev.worldstore.internal.engine.TerrainSource;
import dev.worldstore.internal.engine.Transactions;
import dev.worldstore.internal.engine.UsageMeter;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Mode;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.history.PastBlocks;
import dev.worldstore.internal.history.PastRecords;
import dev.worldstore.internal.history.RollbackServices;
import dev.worldstore.internal.history.Rollbacks;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.history.WorldHistory;
import dev.worldstore.internal.history.WorldSavePoints;
import dev.worldstore.internal.maintenance.AliasSaver;
import dev.worldstore.internal.maintenance.Compactor;
import dev.worldstore.internal.maintenance.GeneratorUpgrade;
import dev.worldstore.internal.record.BlindPuts;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.replica.OwnIdentity;
import dev.worldstore.internal.replica.ReplicaSide;
import dev.worldstore.internal.replica.WorldReplication;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.MemoryBudget;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The owner of an open world. It assembles the services, starts them and closes them, each in an
 * order that can be read here. The game sees them through {@link OpenWorld}.
 */
public final class WorldOwner {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
  private static final Duration SHORTEST_CLOSE = Duration.ofSeconds(1);
  private static final Long NO_CACHE = 0L;
  private static final int NAMES_IN_A_WARNING = 10;

  final Settings settings;
  final Storage storage;
  final Notifier notifier;
  final Access access;
  final Metadata metadata;
  final BlockTable blocks;
  final UsageMeter usage;
  final StateCache cache;
  final WriteQueue queue;
  final Durability durability;
  final WorldReader reader;
  final ChunkReads chunks;
  final RecordReads records;
  final Writer writer;
  final Drafts drafts;
  final RecordTypes types;
  final OperationLog operations;
  final Changes changes;
  final Autosaves autosaves;
  final StatusMonitor status;
  final Trimmer trimmer;
  final WorldHistory history;
  final WorldSavePoints savePoints;
  final StateReplacer replacer;
  final WorldReplication replication;
  final Care care;
  final StatsSource stats;

  private final Optional<Upkeep> upkeep;
  private final List<Aliases> renames;
  private final Names names;
  private final BlindPuts blindPuts;
  private final TerrainSource terrain;
  private final TerrainGuard terrainGuard;
  private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Assembles a world without touching its storage. Closing the world closes the storage. */
  public WorldOwner(
      String slot,
      Settings settings,
      Storage storage,
      SavedState saved,
      boolean writable,
      Notifier notifier,
      CareFactory backend) {
    this.settings = settings;
    this.storage = storage;
    this.notifier = notifier;
    Events events = new Events();
    SafeClock clock = new SafeClock(settings.clock(), notifier::warn);

    // What is kept in memory.
    metadata = new Metadata(saved.metadata());
    boolean replica = settings.replica() || metadata.get(MetaKeys.REPLICA_OF) != null;
    access =
        new Access(slot, !writable ? Mode.READ_ONLY : replica ? Mode.REPLICA : Mode.READ_WRITE);
    Aliases blockAliases =
        Aliases.ofBlocks(
            settings.blockRenames(), metadata, saved.blockNames().values(), settings.blocks());
    Aliases itemAliases = Aliases.ofItems(settings.itemRenames(), metadata, settings.recordTypes());
    renames = List.of(blockAliases, itemAliases);
    blocks = new BlockTable(saved.blockNames(), settings.blocks(), blockAliases, writable);
    names = new Names(metadata, blocks, blockAliases, itemAliases);
    terrain = new TerrainSource(blocks, notifier::warn);
    terrainGuard = new TerrainGuard(terrain, settings.saveTimeout(), notifier::warn);
    usage = new UsageMeter(clock, saved.head().usage());
    cache = new StateCache(MemoryBudget.CACHES.share(writable ? settings.cacheBytes() : NO_CACHE));

    // The queue, and the reads and the writer on either side of it.
    queue =
        new WriteQueue(
            access,
            saved.head().revision(),
            MemoryBudget.QUEUES.share(settings.queueBytes()),
            events);
    durability = new Durability(access, queue, settings.saveTimeout());
    reader = new WorldReader(access, storage, queue, durability, names, saved.head());
    chunks = new ChunkReads(reader, queue, cache, blocks, terrain);
    records = new RecordReads(reader, cache);
    RecordLoader loader = new RecordLoader(itemAliases::current, notifier::warn);
    blindPuts = loader.blindPuts();
    BatchSaver saver =
        new BatchSaver(blocks, terrainGuard, cache, blindPuts, settings.journal(), clock, usage);
    writer =
        new Writer(
            access,
            queue,
            new Transactions(access, storage, reader, saver, settings.saveTimeout()),
            durability,
            events);

    // Building changes.
    drafts = new Drafts(access, queue, metadata, settings.clock());
    types =
        new RecordTypes(
            access,
            records,
            loader,
            new IndexBuilder(drafts, metadata, records, loader),
            new EditedRecords(drafts, metadata, reader, records, loader),
            storage::warm);
    operations = new OperationLog(access, reader, durability, metadata, settings.operations());
    changes = new Changes(drafts, new BlockChanges(blocks, metadata, chunks), types, operations);
    autosaves = new Autosaves(access, queue, durability, changes);
    status = new StatusMonitor(access, queue, durability, notifier);

    // Features.
    trimmer =
        new Trimmer(slot, reader, writer, settings, clock, this::redoNeededAfter, this::copyRedo);
    history =
        new WorldHistory(
            access,
            reader,
            blocks,
            blockAliases,
            new PastBlocks(reader, chunks),
            new Rollbacks(
                new RollbackServices(reader, changes, types, queue.watches(), blocks, notifier)),
            new PastRecords(reader, changes, types, queue.watches(), notifier),
            trimmer);
    savePoints =
        new WorldSavePoints(
            access,
            reader,
            queue,
            metadata,
            drafts,
            autosaves,
            types,
            notifier,
            clock,
            settings.terrain() != null);
    OwnIdentity identity = new OwnIdentity(metadata, blocks, terrain);
    replacer = new StateReplacer(writer, queue, durability, cache, names, usage);
    ReplicaSide follower =
        replica
            ? new ReplicaSide(
                access,
                reader,
                queue,
                writer,
                replacer,
                metadata,
                blocks,
                usage,
                clock,
                notifier,
                identity,
                savePoints)
            : null;
    replication = new WorldReplication(access, reader, blocks, identity, follower);
    Compactor compactor =
        new Compactor(
            access, storage, reader, chunks, writer, durability, changes, trimmer, notifier);
    care = backend.create(access, reader, writer, durability, metadata, compactor.plan());
    upkeep = care instanceof Upkeep files ? Optional.of(files) : Optional.empty();
    stats = new StatsSource(access, queue, writer, durability, reader, cache, upkeep, clock);
    Threads.retain();
  }

  /** Starts the services and runs the game's opening code. If that throws, the world is closed. */
  public OpenWorld open(@Nullable WorldSpec expected) {
    try {
      return start(expected);
    } catch (Throwable e) {
      try {
        close(null);
      } catch (Throwable alsoFailed) {
        // A callback may throw the same exception again, which cannot suppress itself.
        if (!alsoFailed.equals(e)) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw e;
    }
  }

  private OpenWorld start(@Nullable WorldSpec expected) {
    OpenWorld world = new OpenWorld(this);
    if (access.isWritable()) {
      ShutdownHook.add(this);
    }
    upkeep.ifPresent(Upkeep::start);
    savePoints.resume();
    if (access.takesCommits()) {
      AliasSaver.save(drafts, metadata, renames);
    }
    new GeneratorUpgrade(access, reader, chunks, blocks, queue, drafts)
        .run(world, expected, settings);
    if (settings.terrain() != null) {
      terrain.set(
          requireNonNull(settings.terrain().apply(world), "the terrain factory returned null"));
    }
    settings.recordTypes().forEach(types::use);
    if (access.takesCommits()) {
      settings.cleanups().forEach(rule -> rule.accept(world));
    }
    if (access.isWritable()) {
      savePlayTime();
      trimmer.start(metadata);
    }
    warnOfUnknownBlocks(blocks.unknownNames());
    status.opened();
    if (access.isWritable()) {
      OpenWorlds.add(this, world);
    }
    return world;
  }

  private void warnOfUnknownBlocks(Set<String> unknown) {
    if (!unknown.isEmpty()) {
      String some =
          unknown.stream().limit(NAMES_IN_A_WARNING).collect(Collectors.joining(", "))
              + (unknown.size() > NAMES_IN_A_WARNING ? ", and more" : "");
      String message =
          unknown.size() + " saved block names are not in the game's list, and are kept: " + some;
      notifier.warn(new Warning(Warning.Kind.UNKNOWN_BLOCKS, message, null));
    }
  }

  /**
   * Returns a way to commit a journal's entries. A world that is only replayed into needs no
   * opening.
   */
  public Replay replay(IntFunction<String> sourceNames) {
    return new Replay(queue, blocks, usage, sourceNames);
  }

  /** Stops saving for good and tells the game why, as when another writer has taken the world. */
  public void abort(RuntimeException reason) {
    writer.abort(reason);
  }

  /** Saves what is committed and closes. With no limit, it waits while saving makes progress. */
  void close(@Nullable Duration limit) {
    Thread first = closer.compareAndExchange(null, Thread.currentThread());
    if (first == null) {
      closeAll(limit);
    } else if (first != Thread.currentThread() && !deadline(limit).await(closed)) {
      durability.flush(Duration.ZERO, Deadline.NEVER);
    }
  }

  /** Closes the services. Every step runs, whatever the steps before it have thrown. */
  private void closeAll(@Nullable Duration limit) {
    Deadline deadline = deadline(limit);
    CloseFailures failures = new CloseFailures();

    // The game's last changes.
    terrainGuard.finishBy(deadline);
    queue.beginClosing();
    trimmer.stop();
    attempt(failures, files -> files.stop(deadline));
    autosaves.runLast(settings.saveTimeout(), deadline, failures::add);
    failures.attempt(() -> replication.close(deadline));
    queue.stop(access::closedError);

    // The last save.
    Duration patience = limit == null ? settings.saveTimeout() : FOREVER;
    boolean saved = failures.attempt(() -> durability.flush(patience, deadline));
    if (saved && access.isWritable()) {
      failures.attempt(this::savePlayTime);
      failures.attempt(blindPuts::checkNow);
      attempt(failures, files -> files.afterLastSave(deadline));
    }
    attempt(failures, files -> files.catchUp(deadline));
    attempt(failures, files -> files.release(deadline.atLeast(SHORTEST_CLOSE)));

    // The database and its lock.
    stats.stop(deadline.atMost(SHORTEST_CLOSE));
    access.markClosed();
    CompletableFuture<Void> storageClosed = writer.close();
    if ((saved ? deadline.atLeast(SHORTEST_CLOSE) : Deadline.after(SHORTEST_CLOSE))
        .await(storageClosed)) {
      failures.attempt(() -> Threads.join(storageClosed));
      if (!saved) {
        attempt(failures, Upkeep::rescueUnsaved);
      }
    }

    status.close();
    cache.close();
    queue.close();
    ShutdownHook.remove(this);
    OpenWorlds.remove(this);
    Threads.release();
    closed.countDown();
    failures.throwIfAny();
  }

  /**
   * Saves what is committed because the JVM is ending, but leaves the world open for the game's own
   * hooks.
   */
  void saveAtShutdown(Deadline deadline) {
    if (autosaves.closeOnShutdown()) {
      close(Duration.ofNanos(deadline.nanosLeft()));
    } else {
      CloseFailures failures = new CloseFailures();
      attempt(failures, files -> files.stop(Deadline.after(Duration.ZERO)));
      failures.attempt(() -> durability.flush(FOREVER, deadline));
      attempt(failures, files -> files.catchUp(deadline));
      failures.throwIfAny();
    }
  }

  private void attempt(CloseFailures failures, Consumer<Upkeep> step) {
    failures.attempt(() -> upkeep.ifPresent(step));
  }

  private static Deadline deadline(@Nullable Duration limit) {
    return limit == null ? Deadline.NEVER : Deadline.after(limit);
  }

  private void copyRedo() {
    upkeep.ifPresent(files -> files.copyRedo(Deadline.NEVER));
  }

  private long redoNeededAfter() {
    return upkeep.map(Upkeep::redoNeededAfter).orElse(Long.MAX_VALUE);
  }

  /** The play time takes no revision. A failure loses no change, so it is only logged. */
  private void savePlayTime() {
    writer
        .update((db, head) -> head.withUsage(usage.now(head.usage().lastSaved())))
        .exceptionally(
            failure -> {
              LOG.info(
                  "World {}: the play time could not be saved: {}",
                  access.slot(),
                  failure.getMessage());
              return reader.head();
            });
  }

  /**
   * Passes on what happens in the queue and the writer, which are built before those who hear it.
   */
  private final class Events implements WriteQueue.Listener, Writer.Events {
    @Override
    public void metadataCommitted(Effect.Meta write) {
      names.apply(write);
    }

    @Override
    public void batchDue(Duration delay) {
      writer.wakeWithin(delay);
      status.watch();
    }

    @Override
    public void committed(Head head) {
      upkeep.ifPresent(files -> files.committed(head));
    }

    @Override
    public void saved(Head head) {
      replication.batchSaved();
      upkeep.ifPresent(files -> files.saved(head));
    }

    @Override
    public void batchSaved(long bytes) {
      status.batchSaved();
      trimmer.batchSaved(bytes);
      blindPuts.checkSoon();
    }

    @Override
    public void damageFound(String message, Throwable cause) {
      upkeep.ifPresent(Upkeep::damageFound);
      notifier.warn(new Warning(Warning.Kind.DAMAGE_FOUND, message, cause));
    }

    @Override
    public void warn(Warning warning) {
      notifier.warn(warning);
    }
  }
}
