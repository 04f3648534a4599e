package dev.worldstore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.worldstore.OperationType;
import dev.worldstore.RecordType;
import dev.worldstore.Terrain;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Settings.Baking;
import dev.worldstore.internal.engine.Settings.Generator;
import dev.worldstore.internal.engine.Settings.Rotation;
import dev.worldstore.internal.engine.Settings.Subscription;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.journal.JournalWriter;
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

/** Checks the game's options, and keeps them as {@link Settings}. */
public record Options(Settings settings) implements WorldOptions {
  public static final Options DEFAULTS = new Options(Settings.DEFAULTS);

  @Override
  public Options withTerrainFrom(Function<? super World, ? extends Terrain> factory) {
    return with(copy -> copy.terrain = requireNonNull(factory));
  }

  @Override
  public Options withGenerator(String name, int version) {
    return with(copy -> copy.generator = new Generator(requireNonNull(name), version));
  }

  @Override
  public Options withBlocks(List<String> names) {
    Map<String, Integer> ids = new HashMap<>();
    for (String name : names) {
      if (ids.put(name, ids.size()) != null) {
        throw new WorldStoreException.Invalid("The block list has '" + name + "' twice");
      }
    }
    return withBlocks(ids);
  }

  @Override
  public Options withBlocks(Map<String, Integer> ids) {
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
  public Options withRecordTypes(RecordType<?>... types) {
    List<RecordType<?>> all = new ArrayList<>(settings.recordTypes);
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
  public Options withOperationTypes(OperationType... types) {
    List<OperationType> all = new ArrayList<>(settings.operations);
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
  public Options asReplica() {
    return with(copy -> copy.replica = true);
  }

  @Override
  public Options withCleanup(Consumer<? super World> rule) {
    return with(copy -> copy.cleanups = plus(settings.cleanups, rule));
  }

  @Override
  public Options withQueueBytes(long bytes) {
    return with(
        copy -> copy.queueBytes = Limits.range("The queue's size", bytes, 64 << 10, 1 << 30));
  }

  @Override
  public Options withCacheBytes(long bytes) {
    return with(copy -> copy.cacheBytes = Limits.range("The cache's size", bytes, 0, 64L << 30));
  }

  @Override
  public Options withSaveTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new WorldStoreException.Invalid(
          "The save timeout is " + timeout + "; it must be positive");
    }
    return with(copy -> copy.saveTimeout = timeout);
  }

  @Override
  public Options withListener(Executor executor, WorldListener listener) {
    return with(
        copy -> copy.listeners = plus(settings.listeners, new Subscription(executor, listener)));
  }

  @Override
  public Options withLease(Duration lease) {
    Limits.range("The lease in seconds", lease.toSeconds(), 1, 3600);
    return with(copy -> copy.lease = lease);
  }

  @Override
  public Options withClock(Clock clock) {
    return with(copy -> copy.clock = requireNonNull(clock));
  }

  @Override
  public Options withHistory(Duration maxAge, long maxBytes) {
    return new Options(settings.withJournal(JournalWriter.Mode.FULL))
        .with(copy -> copy.retention = new Retention(maxAge, maxBytes));
  }

  @Override
  public Options withoutHistory() {
    return new Options(settings.withJournal(JournalWriter.Mode.REDO_ONLY));
  }

  @Override
  public Options withBackups(boolean automatic) {
    return with(copy -> copy.backups = automatic);
  }

  @Override
  public Options withBackupRotation(int last, int daily, int weekly) {
    Limits.range("The number of last backups", last, 2, 1000);
    Limits.range("The number of daily backups", daily, 0, 1000);
    Limits.range("The number of weekly backups", weekly, 0, 1000);
    return with(copy -> copy.rotation = new Rotation(last, daily, weekly));
  }

  @Override
  public Options withAutoRepair(boolean repair) {
    return with(copy -> copy.autoRepair = repair);
  }

  @Override
  public Options withBlockRename(String from, String to) {
    return with(copy -> copy.blockRenames = settings.blockRenames.then(from, to));
  }

  @Override
  public Options withItemRename(String from, String to) {
    return with(copy -> copy.itemRenames = settings.itemRenames.then(from, to));
  }

  @Override
  public Options withGeneratorUpgrade(
      String name, int version, int radius, Function<? super World, ? extends Terrain> oldTerrain) {
    Limits.range("The radius in chunks", radius, 0, 32);
    Map<Generator, Baking> all = new HashMap<>(settings.bakings);
    all.put(
        new Generator(requireNonNull(name), version),
        new Baking(radius, requireNonNull(oldTerrain)));
    return with(copy -> copy.bakings = all);
  }

  @Override
  public Options withUpgradeProgress(UpgradeProgress progress) {
    return with(copy -> copy.upgradeProgress = requireNonNull(progress));
  }

  @Override
  public Options withFormatUpgrade(boolean allowed) {
    return with(copy -> copy.formatUpgrade = allowed);
  }

  private static <T> List<T> plus(List<T> list, T more) {
    List<T> all = new ArrayList<>(list);
    all.add(more);
    return List.copyOf(all);
  }

  private Options with(Consumer<Settings> edit) {
    return new Options(settings.with(edit));
  }
}
