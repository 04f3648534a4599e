package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.maintenance.AliasSaver;
import dev.worldstore.internal.maintenance.GeneratorUpgrade;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps of creating and opening a world that are the same on every backend. */
public final class Opening {
  private static final int NAMES_IN_A_WARNING = 10;

  private Opening() {}

  /** Writes a new world's head and metadata into storage that has only its tables. */
  public static void initialize(Storage storage, WorldSpec spec, Settings settings) {
    Instant now = settings.clock().instant();
    try (StorageWriter db = storage.write()) {
      MetaKeys.ofNewWorld(spec, now).forEach(db::putMeta);
      db.putHead(Head.empty(now.toEpochMilli()));
      db.commit();
    }
  }

  /** Reads what an open world keeps in memory, or refuses a world made with another spec. */
  public static WorldState load(
      String slot,
      Storage storage,
      StorageReader db,
      @Nullable WorldSpec spec,
      Settings settings,
      boolean writable) {
    WorldState state = new WorldState(slot, settings, storage, db, writable);
    WorldSpec stored = MetaKeys.spec(state.metadata().snapshot());
    requireSpec(
        slot, writable ? GeneratorUpgrade.target(stored, spec, settings) : stored, spec, settings);
    state.expect(spec);
    return state;
  }

  /** Refuses a stored spec that is not the one expected, naming both values. */
  public static void requireSpec(
      String slot, WorldSpec stored, @Nullable WorldSpec expected, Settings settings) {
    List<String> differences = new ArrayList<>();
    Settings.Generator generator = settings.generator();
    if (expected != null) {
      compare(differences, "seed", stored.seed(), expected.seed());
      compare(differences, "generator", stored.generator(), expected.generator());
      compare(
          differences, "generator version", stored.generatorVersion(), expected.generatorVersion());
      compare(differences, "generator settings", stored.settings(), expected.settings());
    }
    if (generator != null && differences.isEmpty()) {
      compare(differences, "generator", stored.generator(), generator.name());
      compare(differences, "generator version", stored.generatorVersion(), generator.version());
    }
    if (!differences.isEmpty()) {
      throw new WorldStoreException.SpecMismatch(
          "World '" + slot + "' was made with " + String.join("; and with ", differences));
    }
  }

  private static void compare(
      List<String> differences, String what, Object stored, Object expected) {
    if (!stored.equals(expected)) {
      differences.add(what + " '" + stored + "', not '" + expected + "'");
    }
  }

  /**
   * Starts a loaded world and runs the game's opening code. If that throws, the world is closed.
   *
   * @param care starts the backend's care of the world
   */
  public static OpenWorld start(WorldState state, Function<Engine, Care> care) {
    if (state.writable()) {
      WarmUp.once(state);
    }
    Engine engine = new Engine(state);
    Settings settings = state.settings();
    try {
      OpenWorld world = new OpenWorld(engine, care.apply(engine));
      if (state.queue().refusal() == null) {
        AliasSaver.save(engine);
      }
      GeneratorUpgrade.run(world, engine);
      if (settings.terrain() != null) {
        state
            .terrain()
            .set(
                requireNonNull(
                    settings.terrain().apply(world), "the terrain factory returned null"));
      }
      settings.recordTypes().forEach(world::repository);
      if (state.writable()) {
        if (!world.replication().isReplica()) {
          settings.cleanups().forEach(rule -> rule.accept(world));
        }
        engine.notePlayed();
        Trimmer.start(engine);
      }
      reportUnknownBlocks(state);
      world.opened();
      return world;
    } catch (RuntimeException | Error e) {
      try {
        engine.close(null);
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private static void reportUnknownBlocks(WorldState state) {
    Set<String> unknown = state.blocks().unknownNames();
    if (!unknown.isEmpty()) {
      state
          .notifier()
          .warn(
              new Warning(
                  Warning.Kind.UNKNOWN_BLOCKS,
                  unknown.size()
                      + " saved block names are not in the game's list, and are kept: "
                      + unknown.stream().limit(NAMES_IN_A_WARNING).collect(Collectors.joining(", "))
                      + (unknown.size() > NAMES_IN_A_WARNING ? ", and more" : ""),
                  null));
    }
  }
}
