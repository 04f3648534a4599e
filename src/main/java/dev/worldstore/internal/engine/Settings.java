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
import dev.worldstore.internal.format.Renames;
import dev.worldstore.internal.journal.JournalWriter;
import java.lang.invoke.VarHandle;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values behind {@link Options}, for the engine to read. Only a fresh copy is ever altered. */
public final class Settings implements Cloneable {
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

  @Nullable Function<? super World, ? extends Terrain> terrain;
  @Nullable Generator generator;
  @Nullable SortedMap<Integer, String> blocks;
  List<RecordType<?>> recordTypes = List.of();
  List<Consumer<? super World>> cleanups = List.of();
  List<Subscription> listeners = List.of();
  List<OperationType> operations = List.of();
  boolean replica;
  long queueBytes = 32 << 20;
  long cacheBytes = 32 << 20;
  Duration saveTimeout = Duration.ofSeconds(30);
  Duration lease = Duration.ofSeconds(15);
  Clock clock = Clock.systemUTC();
  boolean backups = true;
  @Nullable Rotation rotation;
  boolean autoRepair = true;
  JournalWriter.Mode journal = JournalWriter.Mode.FULL;
  @Nullable Retention retention;
  Renames blockRenames = Renames.NONE;
  Renames itemRenames = Renames.NONE;
  Map<Generator, Baking> bakings = Map.of();
  UpgradeProgress upgradeProgress = (stage, done, total) -> {};
  boolean formatUpgrade = true;

  private Settings() {}

  public static Settings of(WorldOptions options) {
    return ((Options) options).settings();
  }

  /** Returns how much history to keep, if the game said. */
  public @Nullable Retention retention() {
    return retention;
  }

  public Settings withJournal(JournalWriter.Mode journal) {
    return with(copy -> copy.journal = journal);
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

  public long queueBytes() {
    return queueBytes;
  }

  public long cacheBytes() {
    return cacheBytes;
  }

  public Duration saveTimeout() {
    return saveTimeout;
  }

  public Duration lease() {
    return lease;
  }

  public boolean backups() {
    return backups;
  }

  /** Returns the rotation, if the game gave one. */
  public @Nullable Rotation rotation() {
    return rotation;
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
    return bakings.isEmpty()
        ? null
        : bakings.get(new Generator(stored.generator(), stored.generatorVersion()));
  }

  public UpgradeProgress upgradeProgress() {
    return upgradeProgress;
  }

  public boolean formatUpgrade() {
    return formatUpgrade;
  }

  Settings with(Consumer<Settings> edit) {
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
