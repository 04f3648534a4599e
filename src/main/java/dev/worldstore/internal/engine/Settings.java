package dev.worldstore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.worldstore.OperationType;
import dev.worldstore.RecordType;
import dev.worldstore.Terrain;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Renames;
import dev.worldstore.internal.journal.JournalWriter;
import java.lang.invoke.VarHandle;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The game's options, checked. An instance never changes once it has been returned: each {@code
 * with} method alters a fresh copy.
 */
public final class Settings implements WorldOptions, Cloneable {
  public static final Settings DEFAULTS = new Settings();

  /** A generator that a world must have been made by. */
  public record Generator(String name, int version) {}

  /** An older generator's terrain, and how many chunks around an edit keep it. */
  public record Baking(int radius, Function<? super World, ? extends Terrain> terrain) {}

  /** How many backups are kept: the last few, and the newest of some days and some weeks. */
  public record Rotation(int last, int daily, int weekly) {
    public static final Rotation USUAL = new Rotation(5, 7, 4);
  }

  /** A listener and where it is called. */
  public record Subscription(Executor executor, WorldListener listener) {
    public Subscription {
      requireNonNull(executor);
      requireNonNull(listener);
    }
  }

  private @Nullable Function<? super World, ? extends Terrain> terrain;
  private @Nullable Generator generator;
  private @Nullable SortedMap<Integer, String> blocks;
  private List<RecordType<?>> recordTypes = List.of();
  private List<Consumer<? super World>> cleanups = List.of();
  private List<Subscription> listeners = List.of();
  private List<OperationType> operations = List.of();
  private boolean replica;
  private @Nullable Long queueBytes;
  private @Nullable Long cacheBytes;
  private Duration saveTimeout = Duration.ofSeconds(30);
  private Duration lease = Duration.ofSeconds(15);
  private Clock clock = Clock.systemUTC();
  private @Nullable Boolean backups = true;
  private @Nullable Rotation rotation;
  private @Nullable URI archive;
  private boolean autoRepair = true;
  private JournalWriter.Mode journal = JournalWriter.Mode.FULL;
  private @Nullable Retention retention;
  private Renames blockRenames = Renames.NONE;
  private Renames itemRenames = Renames.NONE;
  private Map<Generator, Baking> bakings = Map.of();
  private UpgradeProgress upgradeProgress = (stage, done, total) -> {};
  private boolean formatUpgrade = true;

  private Settings() {}

  public static Settings of(WorldOptions options) {
    return (Settings) options;
  }

  @Override
  public Settings withTerrainFrom(Function<? super World, ? extends Terrain> factory) {
    return with(copy -> copy.terrain = requireNonNull(factory));
  }

  @Override
  public Settings withGenerator(String name, int version) {
    return with(copy -> copy.generator = new Generator(requireNonNull(name), version));
  }

  @Override
  public Settings withBlocks(List<String> names) {
    Map<String, Integer> ids = new HashMap<>();
    for (String name : names) {
      if (ids.put(name, ids.size()) != null) {
        throw new WorldStoreException.Invalid("The block list has '" + name + "' twice");
      }
    }
    return withBlocks(ids);
  }

  @Override
  public Settings withBlocks(Map<String, Integer> ids) {
    Limits.range("The length of the block list", ids.size(), 0, Limits.BLOCK_NAMES);
    SortedMap<Integer, String> names = new TreeMap<>();
    ids.forEach(
        (name, id) -> {
          Limits.range("A block's id", id, 0, Limits.GAME_BLOCK_ID);
          String other =
              names.put(id, Limits.text("A block's name", name, 1, Limits.BLOCK_NAME_CHARS));
          if (other != null) {
            throw new WorldStoreException.Invalid(
                "Blocks '" + other + "' and '" + name + "' both have id " + id);
          }
        });
    return with(copy -> copy.blocks = names);
  }

  @Override
  public Settings withRecordTypes(RecordType<?>... types) {
    List<RecordType<?>> all = new ArrayList<>(recordTypes);
    for (RecordType<?> type : types) {
      if (all.stream().anyMatch(other -> other.name().equals(type.name()))) {
        throw new WorldStoreException.Invalid(
            "Record type '" + type.name() + "' is registered twice");
      }
      all.add(type);
    }
    return with(copy -> copy.recordTypes = List.copyOf(all));
  }

  @Override
  public Settings withOperationTypes(OperationType... types) {
    List<OperationType> all = new ArrayList<>(operations);
    for (OperationType type : types) {
      for (OperationType other : all) {
        if (other.code() == type.code()) {
          throw new WorldStoreException.Invalid(
              "Operations " + other + " and " + type + " have one code");
        }
      }
      all.add(type);
    }
    return with(copy -> copy.operations = List.copyOf(all));
  }

  @Override
  public Settings asReplica() {
    return with(copy -> copy.replica = true);
  }

  @Override
  public Settings withCleanup(Consumer<? super World> rule) {
    return with(copy -> copy.cleanups = plus(cleanups, rule));
  }

  @Override
  public Settings withQueueBytes(long bytes) {
    return with(
        copy -> copy.queueBytes = Limits.range("The queue's size", bytes, 64 << 10, 1 << 30));
  }

  @Override
  public Settings withCacheBytes(long bytes) {
    return with(copy -> copy.cacheBytes = Limits.range("The cache's size", bytes, 0, 64L << 30));
  }

  @Override
  public Settings withSaveTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new WorldStoreException.Invalid(
          "The save timeout is " + timeout + "; it must be positive");
    }
    return with(copy -> copy.saveTimeout = timeout);
  }

  @Override
  public Settings withListener(Executor executor, WorldListener listener) {
    return with(copy -> copy.listeners = plus(listeners, new Subscription(executor, listener)));
  }

  @Override
  public Settings withLease(Duration lease) {
    Limits.range("The lease in seconds", lease.toSeconds(), 1, 3600);
    return with(copy -> copy.lease = lease);
  }

  @Override
  public Settings withClock(Clock clock) {
    return with(copy -> copy.clock = requireNonNull(clock));
  }

  @Override
  public Settings withHistory(Duration maxAge, long maxBytes) {
    return withJournal(JournalWriter.Mode.FULL)
        .with(copy -> copy.retention = new Retention(maxAge, maxBytes));
  }

  @Override
  public Settings withoutHistory() {
    return withJournal(JournalWriter.Mode.REDO_ONLY);
  }

  @Override
  public Settings withBackups(boolean automatic) {
    return with(copy -> copy.backups = automatic);
  }

  @Override
  public Settings withRememberedBackups() {
    return with(copy -> copy.backups = null);
  }

  @Override
  public Settings withBackupRotation(int last, int daily, int weekly) {
    Limits.range("The number of last backups", last, 2, 1000);
    Limits.range("The number of daily backups", daily, 0, 1000);
    Limits.range("The number of weekly backups", weekly, 0, 1000);
    return with(copy -> copy.rotation = new Rotation(last, daily, weekly));
  }

  @Override
  public Settings withArchive(URI archive) {
    return with(copy -> copy.archive = requireNonNull(archive));
  }

  @Override
  public Settings withAutoRepair(boolean repair) {
    return with(copy -> copy.autoRepair = repair);
  }

  @Override
  public Settings withBlockRename(String from, String to) {
    return with(copy -> copy.blockRenames = blockRenames.then(from, to));
  }

  @Override
  public Settings withItemRename(String from, String to) {
    return with(copy -> copy.itemRenames = itemRenames.then(from, to));
  }

  @Override
  public Settings withoutBlockRename(String from) {
    return with(copy -> copy.blockRenames = blockRenames.without(from));
  }

  @Override
  public Settings withoutItemRename(String from) {
    return with(copy -> copy.itemRenames = itemRenames.without(from));
  }

  @Override
  public Settings withGeneratorUpgrade(
      String name, int version, int radius, Function<? super World, ? extends Terrain> oldTerrain) {
    Limits.range("The radius in chunks", radius, 0, 32);
    Map<Generator, Baking> all = new HashMap<>(bakings);
    all.put(
        new Generator(requireNonNull(name), version),
        new Baking(radius, requireNonNull(oldTerrain)));
    return with(copy -> copy.bakings = all);
  }

  @Override
  public Settings withUpgradeProgress(UpgradeProgress progress) {
    return with(copy -> copy.upgradeProgress = requireNonNull(progress));
  }

  @Override
  public Settings withFormatUpgrade(boolean allowed) {
    return with(copy -> copy.formatUpgrade = allowed);
  }

  public Settings withJournal(JournalWriter.Mode journal) {
    return with(copy -> copy.journal = journal);
  }

  /** Returns how much history to keep, if the game said. */
  public @Nullable Retention retention() {
    return retention;
  }

  public @Nullable Function<? super World, ? extends Terrain> terrain() {
    return terrain;
  }

  public @Nullable Generator generator() {
    return generator;
  }

  /** Returns the game's block names by id, if it gave a list. */
  public @Nullable SortedMap<Integer, String> blocks() {
    return blocks;
  }

  public List<RecordType<?>> recordTypes() {
    return recordTypes;
  }

  public List<Consumer<? super World>> cleanups() {
    return cleanups;
  }

  public List<OperationType> operations() {
    return operations;
  }

  public boolean replica() {
    return replica;
  }

  public List<Subscription> listeners() {
    return listeners;
  }

  /** Returns null if the queue shares its memory with other worlds. */
  public @Nullable Long queueBytes() {
    return queueBytes;
  }

  /** Returns null if the cache shares its memory with other worlds. */
  public @Nullable Long cacheBytes() {
    return cacheBytes;
  }

  public Duration saveTimeout() {
    return saveTimeout;
  }

  public Duration lease() {
    return lease;
  }

  public boolean backups() {
    return backups == null || backups;
  }

  /** Returns whether it is for the world to say if it has automatic backups. */
  public boolean remembersBackups() {
    return backups == null;
  }

  /** Returns the rotation, if the game gave one. */
  public @Nullable Rotation rotation() {
    return rotation;
  }

  public @Nullable URI archive() {
    return archive;
  }

  public boolean autoRepair() {
    return autoRepair;
  }

  public Clock clock() {
    return clock;
  }

  public JournalWriter.Mode journal() {
    return journal;
  }

  public Renames blockRenames() {
    return blockRenames;
  }

  public Renames itemRenames() {
    return itemRenames;
  }

  /** Returns how to upgrade a world with this spec, if the game has said so. */
  public @Nullable Baking baking(WorldSpec stored) {
    return bakings.get(new Generator(stored.generator(), stored.generatorVersion()));
  }

  public UpgradeProgress upgradeProgress() {
    return upgradeProgress;
  }

  public boolean formatUpgrade() {
    return formatUpgrade;
  }

  private static <T> List<T> plus(List<T> list, T more) {
    List<T> all = new ArrayList<>(list);
    all.add(more);
    return List.copyOf(all);
  }

  private Settings with(Consumer<Settings> edit) {
    try {
      Settings copy = (Settings) super.clone();
      edit.accept(copy);
      // Gives the fields the visibility of final ones.
      VarHandle.releaseFence();
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
