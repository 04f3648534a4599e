package dev.worldstore.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Property;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.Drafts;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.MetaKeys;
import org.jspecify.annotations.Nullable;

/** Moves a world to the game's generator, where the game has asked for that. */
public final class GeneratorUpgrade {
  private final Access access;
  private final WorldReader reader;
  private final ChunkReads chunks;
  private final BlockTable blocks;
  private final WriteQueue queue;
  private final Drafts drafts;

  public GeneratorUpgrade(
      Access access,
      WorldReader reader,
      ChunkReads chunks,
      BlockTable blocks,
      WriteQueue queue,
      Drafts drafts) {
    this.access = access;
    this.reader = reader;
    this.chunks = chunks;
    this.blocks = blocks;
    this.queue = queue;
    this.drafts = drafts;
  }

  /** Returns the spec that a world has once it is open for writing. The seed never changes. */
  public static WorldSpec target(
      WorldSpec stored, @Nullable WorldSpec expected, Settings settings) {
    Settings.Generator generator = settings.generator();
    if (settings.baking(stored) == null) {
      return stored;
    }
    if (expected != null) {
      return new WorldSpec(
          stored.seed(), expected.generator(), expected.generatorVersion(), expected.settings());
    }
    return generator == null
        ? stored
        : new WorldSpec(stored.seed(), generator.name(), generator.version(), stored.settings());
  }

  /**
   * Bakes the land near the builds and the players, then pins the new spec; does nothing if it is
   * pinned.
   */
  public void run(World world, @Nullable WorldSpec expected, Settings settings) {
    WorldSpec stored = world.spec();
    WorldSpec target = target(stored, expected, settings);
    Settings.Baking baking = settings.baking(stored);
    if (baking == null || target.equals(stored)) {
      return;
    }
    try {
      access.requireCommits();
    } catch (WorldStoreException.ReadOnly e) {
      throw new WorldStoreException.ReadOnly("The generator cannot be upgraded: " + e.getMessage());
    }
    Draft pin = drafts.start(MetaKeys.STORE_ACTOR);
    MetaKeys.of(target).forEach(pin::ensureMeta);
    Terrain old =
        requireNonNull(baking.terrain().apply(world), "the old terrain's factory returned null");
    new Baker(access.slot(), reader, chunks, blocks, queue, settings.clock(), old, baking.radius())
        .run(world.get(Property.SPAWN).orElse(null), settings.upgradeProgress());
    pin.commit(true);
    world.flush();
  }
}
