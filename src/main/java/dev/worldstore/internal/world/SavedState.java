package dev.worldstore.internal.world;

import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.GeneratorUpgrade;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What an open world reads from its database once, and then keeps in memory. */
public record SavedState(
    Head head, SortedMap<String, String> metadata, Map<Integer, String> blockNames) {
  public static SavedState read(StorageReader db) {
    return new SavedState(db.head(), db.meta(), db.blockNames());
  }

  /** Writes a new world's head and metadata into storage that has only its tables. */
  public static void initialize(Storage storage, WorldSpec spec, Instant now) {
    try (StorageWriter db = storage.write()) {
      MetaKeys.ofNewWorld(spec, now).forEach(db::putMeta);
      db.putHead(Head.empty(now.toEpochMilli()));
      db.commit();
    }
  }

  /**
   * Refuses a world that has another spec than the game expects, unless it can be upgraded to that.
   */
  public SavedState requireSpec(
      String slot, @Nullable WorldSpec expected, Settings settings, boolean writable) {
    WorldSpec stored = MetaKeys.spec(metadata);
    requireSpec(
        slot,
        writable ? GeneratorUpgrade.target(stored, expected, settings) : stored,
        expected,
        settings);
    return this;
  }

  static void requireSpec(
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
}
