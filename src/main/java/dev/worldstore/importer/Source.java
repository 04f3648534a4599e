package dev.worldstore.importer;

import dev.worldstore.Change;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;

/**
 * An opened save in one format. It accounts for what it reads in the {@link Tally} it was given.
 */
interface Source extends Closeable {
  /** The actor of an import's changes. */
  String ACTOR = "import";

  /** The format's name in the report. */
  String format();

  WorldSpec spec();

  /** Commits the whole save to a new, empty world. */
  void copyTo(World world) throws IOException;

  @Override
  default void close() throws IOException {}

  /** The spec of a world from any of Minecraft's formats. */
  static WorldSpec minecraft(Seed seed) {
    return WorldSpec.of(seed, "minecraft", 1);
  }

  /** Starts a change at the time when the source saved something, if that is a plausible one. */
  static Change changeAt(World world, long epochSecond) {
    return epochSecond > 0 && epochSecond < 1L << 32
        ? world.change(ACTOR, Instant.ofEpochSecond(epochSecond))
        : world.change(ACTOR);
  }
}
