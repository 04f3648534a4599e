package dev.worldstore.internal.format;

import dev.worldstore.Seed;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/** The keys of the store's own metadata. */
public final class MetaKeys {
  public static final String WORLD_ID = "world_id";
  public static final String CREATED = "created";
  public static final String SEED = "seed";
  public static final String GENERATOR = "generator";
  public static final String GENERATOR_VERSION = "generator_version";
  public static final String GENERATOR_SETTINGS = "generator_settings";

  /** The actor of the changes that the store makes by itself. */
  public static final String STORE_ACTOR = "worldstore";

  /** Before the name of each layer that has been written. */
  public static final String LAYER = "layer:";

  /** Before a record type: the indexes that its saved records are listed in. */
  public static final String INDEXES = "indexes:";

  /** Before a record type: its {@link Tracking}. */
  public static final String TRACKING = "history:";

  /** Before a record type: the highest version that has been put, if that is above 1. */
  public static final String RECORD_VERSION = "record_version:";

  /** Before a record type: its positions came from an edited file, and may not fit its values. */
  public static final String EDITED = "edited:";

  /** Before a stored block name: the name that it now shows as. */
  public static final String BLOCK_ALIAS = "block_alias:";

  /** Before a stored item name: the name that it now shows as. */
  public static final String ITEM_ALIAS = "item_alias:";

  /** How long history is kept. It is saved beside the journal, so it takes no revision. */
  public static final String HISTORY_RETENTION = "history_retention";

  /** In a world that was built by an import: its last revision. No history was lost up to there. */
  public static final String HISTORY_START = "history_start";

  /** In a replica: the id of the world that it follows. */
  public static final String REPLICA_OF = "replica_of";

  /** While a return that takes several changes is under way: the name of its save point. */
  public static final String RETURNING_TO = "returning_to";

  private MetaKeys() {}

  /**
   * Returns whether a return to a save point puts a key back. Renames and history's declarations
   * stay.
   */
  public static boolean isInSavePoints(String key) {
    return !isLocal(key)
        && !key.equals(RETURNING_TO)
        && !key.startsWith(TRACKING)
        && !key.startsWith(BLOCK_ALIAS)
        && !key.startsWith(ITEM_ALIAS);
  }

  /** Returns whether a key is about this one world, so that no export or replica gets it. */
  public static boolean isLocal(String key) {
    return key.equals(WORLD_ID)
        || key.equals(REPLICA_OF)
        || key.equals(HISTORY_RETENTION)
        || key.equals(HISTORY_START);
  }

  /** Returns the metadata of a new world. */
  public static Map<String, String> ofNewWorld(WorldSpec spec, Instant created) {
    Map<String, String> meta = of(spec);
    meta.put(WORLD_ID, UUID.randomUUID().toString());
    meta.put(CREATED, created.truncatedTo(ChronoUnit.MILLIS).toString());
    return meta;
  }

  /** Returns a spec as metadata, or refuses one that cannot be stored. */
  public static Map<String, String> of(WorldSpec spec) {
    Map<String, String> meta = new TreeMap<>();
    meta.put(SEED, Limits.text("The seed", spec.seed().text(), 1, Limits.META_VALUE_CHARS));
    meta.put("seed_64", Long.toString(spec.seed().value()));
    meta.put("seed_32", Integer.toString(spec.seed().value32()));
    meta.put(GENERATOR, Limits.text("The generator's name", spec.generator(), 1, Limits.ID_CHARS));
    meta.put(GENERATOR_VERSION, Integer.toString(spec.generatorVersion()));
    meta.put(
        GENERATOR_SETTINGS,
        Limits.text("The generator's settings", spec.settings(), 0, Limits.META_VALUE_CHARS));
    return meta;
  }

  public static WorldSpec spec(Map<String, String> meta) {
    return new WorldSpec(
        required(meta, SEED, Seed::parse),
        required(meta, GENERATOR, text -> text),
        required(meta, GENERATOR_VERSION, Integer::valueOf),
        required(meta, GENERATOR_SETTINGS, text -> text));
  }

  public static UUID worldId(Map<String, String> meta) {
    return required(meta, WORLD_ID, UUID::fromString);
  }

  public static Instant created(Map<String, String> meta) {
    return required(meta, CREATED, Instant::parse);
  }

  /** Returns the items whose keys start with a prefix, by the rest of their keys. */
  public static SortedMap<String, String> section(Map<String, String> items, String prefix) {
    SortedMap<String, String> section = new TreeMap<>();
    items.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            section.put(key.substring(prefix.length()), value);
          }
        });
    return section;
  }

  private static <T> T required(Map<String, String> meta, String key, Function<String, T> parse) {
    String text = meta.get(key);
    if (text == null) {
      throw new WorldStoreException.Damaged("The world's metadata lacks " + key);
    }
    try {
      return parse.apply(text);
    } catch (RuntimeException e) {
      throw new WorldStoreException.Damaged("The world's metadata has a bad " + key, e);
    }
  }
}
