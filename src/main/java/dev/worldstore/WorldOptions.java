package dev.worldstore;

import dev.worldstore.internal.config.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * How a world is opened. Options are immutable; each {@code with} method returns new ones, or
 * throws {@link WorldStoreException.Invalid} for a value out of range.
 */
public interface WorldOptions {
  /** Returns the default options. */
  static WorldOptions defaults() {
    return Settings.DEFAULTS;
  }

  /**
   * Sets the terrain, which answers in the ids of {@link #withBlocks}. By default there is none.
   */
  default WorldOptions withTerrain(Terrain terrain) {
    return withTerrainFrom(world -> terrain);
  }

  /** Builds the terrain at open, from {@link World#spec} and {@link World#blockId}. */
  WorldOptions withTerrainFrom(Function<? super World, ? extends Terrain> factory);

  /** Refuses a world made by another generator or version, whatever its seed. */
  WorldOptions withGenerator(String generator, int version);

  /** Hands over the game's block list: a name's index is its id. */
  WorldOptions withBlocks(List<String> names);

  /** Hands over the game's block ids, from 0 to 1,048,575, which may have gaps. */
  WorldOptions withBlocks(Map<String, Integer> ids);

  /** Registers record types, so that their indexes are built at open. A name is given only once. */
  WorldOptions withRecordTypes(RecordType<?>... types);

  /**
   * Adds a clean-up rule. Rules run at open, in order, before the game sees the world, and commit
   * changes of their own. If one throws, so does the opening.
   */
  WorldOptions withCleanup(Consumer<? super World> rule);

  /** Bounds the unsaved changes: 64 KiB to 1 GiB, by default 32 MiB. */
  WorldOptions withQueueBytes(long bytes);

  /** Bounds the chunk cache: 0 to 64 GiB, by default 32 MiB. */
  WorldOptions withCacheBytes(long bytes);

  /** Sets how long flush and close wait while nothing gets saved: by default 30 seconds. */
  WorldOptions withSaveTimeout(Duration timeout);

  /** Adds a listener, which is called on the executor, such as the game's own task queue. */
  WorldOptions withListener(Executor executor, WorldListener listener);

  /** Sets the clock that times changes: by default the system's. */
  WorldOptions withClock(Clock clock);
}
