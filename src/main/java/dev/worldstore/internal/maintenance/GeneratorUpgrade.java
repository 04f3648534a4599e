package dev.worldstore.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.MetaKeys;
import org.jspecify.annotations.Nullable;

/** Moves a world to the game's generator, where the game has asked for that. */
public final class GeneratorUpgrade {
  private GeneratorUpgrade() {}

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

  /** Bakes the land near the edits, then pins the new spec; does nothing if it is pinned. */
  public static void run(World world, Engine engine) {
    WorldState state = engine.open();
    WorldSpec stored = world.spec();
    WorldSpec target = target(stored, state.expectedSpec(), state.settings());
    Settings.Baking baking = state.settings().baking(stored);
    if (baking == null || target.equals(stored)) {
      return;
    }
    if (state.queue().refusal() != null) {
      throw new WorldStoreException.ReadOnly(
          "The generator cannot be upgraded: " + state.queue().refusal());
    }
    Draft pin = new Draft(engine, MetaKeys.STORE_ACTOR, null);
    MetaKeys.of(target).forEach(pin::ensureMeta);
    Terrain old =
        requireNonNull(baking.terrain().apply(world), "the old terrain's factory returned null");
    new Baker(state, old, baking.radius()).run(state.settings().upgradeProgress());
    pin.commit(true);
    engine.flush();
  }
}
