package dev.worldstore;

import dev.worldstore.internal.engine.Settings;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * How a world is opened. A plain value.
 *
 * <p>Each {@code with} method returns new options, or throws {@link WorldStoreException.Invalid}
 * for a value out of range or given twice. Unless a method says otherwise, the functions given here
 * run on the thread that opens the world, and what they throw ends the opening.
 */
public sealed interface WorldOptions permits Settings {
  /** Returns the default options. */
  static WorldOptions defaults() {
    return Implementation.defaultOptions();
  }

  /**
   * Sets the terrain, which answers in the ids of {@link #withBlocks}. By default there is none.
   */
  default WorldOptions withTerrain(Terrain terrain) {
    Objects.requireNonNull(terrain);
    return withTerrainFrom(world -> terrain);
  }

  /** Builds the terrain at open, from {@link World#spec} and {@link World#blockId}. */
  WorldOptions withTerrainFrom(Function<? super World, ? extends Terrain> factory);

  /** Refuses a world made by another generator or version, whatever its seed. */
  WorldOptions withGenerator(String generator, int version);

  /** Hands over the game's block list: a name's index is its id. It has at most 65,535 names. */
  WorldOptions withBlocks(List<String> names);

  /** Hands over the game's block ids, from 0 to 1,048,575, which may have gaps. */
  WorldOptions withBlocks(Map<String, Integer> ids);

  /** Registers record types, so that their indexes are built at open. A name is given only once. */
  WorldOptions withRecordTypes(RecordType<?>... types);

  /** Registers the operations that the game adds and replays. A code is given only once. */
  WorldOptions withOperationTypes(OperationType... types);

  /**
   * Opens the world as a {@linkplain Replication replica}: it takes no commits, and runs no
   * clean-up rules. Once a source has accepted it, it stays one, whatever the options, until it is
   * promoted.
   */
  WorldOptions asReplica();

  /**
   * Adds a clean-up rule. Rules run at open, in order, before the game sees the world, and commit
   * changes of their own. If one throws, so does the opening.
   */
  WorldOptions withCleanup(Consumer<? super World> rule);

  /**
   * Bounds the unsaved changes: 64 KiB to 1 GiB. By default the bound is 32 MiB, or less while
   * other worlds need the memory that the default queues share.
   */
  WorldOptions withQueueBytes(long bytes);

  /**
   * Bounds the cache of chunks and records: 0 to 64 GiB. By default the bound is 32 MiB, or less
   * while other worlds need the memory that the default caches share.
   */
  WorldOptions withCacheBytes(long bytes);

  /**
   * Keeps history until it was saved {@code maxAge} ago, or takes more than about {@code maxBytes}
   * (at least 64 KiB). The world remembers both for whoever opens it without this option; a new one
   * keeps 90 days and 1 GiB.
   */
  WorldOptions withHistory(Duration maxAge, long maxBytes);

  /** Keeps no history, and gives up what there is with the first change. */
  WorldOptions withoutHistory();

  /** Sets how long flush and close wait while saving makes no progress: by default 30 seconds. */
  WorldOptions withSaveTimeout(Duration timeout);

  /** Adds a listener, which is called on the executor, such as the game's own task queue. */
  WorldOptions withListener(Executor executor, WorldListener listener);

  /**
   * Sets how long after this writer goes silent another may take a world in PostgreSQL: 1 second to
   * 1 hour, by default 15 seconds. A folder's lock needs none, as it ends with its process.
   */
  WorldOptions withLease(Duration lease);

  /** Sets the clock that times changes: by default the system's. */
  WorldOptions withClock(Clock clock);

  /**
   * Shows a block under another name from now on: a rename, or the replacement of a removed block.
   * It is saved at open as an alias, which rewrites nothing; giving it at every open is harmless.
   * Renames apply in order, and a later one may go on from an earlier one or take it back.
   *
   * <p>It covers every state of the block: {@code from[facing=e]} becomes {@code to[facing=e]}. The
   * state is dropped if the new name has its own, ends in {@code []}, or has none in the block
   * list. Opening throws {@link WorldStoreException.Invalid} if an old name is given to something
   * new.
   */
  WorldOptions withBlockRename(String from, String to);

  /**
   * As {@link #withBlockRename}, for the items of players, of {@link RecordType#withStacks} and of
   * {@link RecordType#withItems}.
   */
  WorldOptions withItemRename(String from, String to);

  /**
   * Ends the rename of a block and its states, in these options and in the world, as when a removed
   * mod returns. What is still saved under the old name shows as that again.
   */
  WorldOptions withoutBlockRename(String from);

  /** As {@link #withoutBlockRename}, for an item. One that was put since keeps its new name. */
  WorldOptions withoutItemRename(String from);

  /**
   * Upgrades a world made by this older generator, where opening it for writing would refuse it.
   * Every chunk within {@code radius} chunks (0 to 32, in all three directions) of an edit, a
   * record with a position or the spawn point is stored as the old terrain makes it, and then the
   * expected generator is pinned. Opening blocks meanwhile, and takes up an upgrade that was cut
   * short. Give this once for each older generator.
   */
  WorldOptions withGeneratorUpgrade(
      String generator,
      int version,
      int radius,
      Function<? super World, ? extends Terrain> oldTerrain);

  /** Reports the progress of format and generator upgrades. */
  WorldOptions withUpgradeProgress(UpgradeProgress progress);

  /**
   * Says whether opening for writing may upgrade a world in an older format, as it does by default.
   * If not, it throws {@link WorldStoreException.NeedsUpgrade}, so that the game can ask first.
   */
  WorldOptions withFormatUpgrade(boolean allowed);

  /**
   * Sets whether backups are taken automatically, and each change is copied beside them: by default
   * they are. Without them, damage may be beyond repair.
   */
  WorldOptions withBackups(boolean automatic);

  /** Backs up as the game that last opened the world chose to. This is for tools. */
  WorldOptions withRememberedBackups();

  /**
   * Sets which backups are kept: the {@code last} few (2 to 1,000), and the newest of each of some
   * days and weeks (0 to 1,000). By default 5, 7 and 4. The world remembers it, so tools follow it.
   */
  WorldOptions withBackupRotation(int last, int daily, int weekly);

  /**
   * Keeps the backups and the journal in a second place too, from which {@link Archive} restores
   * them: {@code file:///folder} or {@code s3://bucket/prefix}, one for each world. Another
   * provider's bucket takes {@code ?endpoint=https://host&region=name}. Credentials come from the
   * AWS SDK's usual places, never from the URI.
   *
   * <p>The game never waits for it, except in closing. Opening throws {@link
   * WorldStoreException.Invalid} for a URI of another kind, without backups, and in PostgreSQL.
   */
  WorldOptions withArchive(URI archive);

  /**
   * Sets whether damage that is found at open, or that stops saving, is repaired unasked: by
   * default it is. If not, opening throws {@link WorldStoreException.Damaged}; see {@link
   * SlotCare#repair}.
   */
  WorldOptions withAutoRepair(boolean repair);
}
