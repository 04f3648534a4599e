package dev.worldstore.importer;

import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.Seed;
import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Pyrite's world_meta table: one row in the code's schema, a row for each key in the manual's. */
final class PyriteMeta {
  private static final Property<String> CREATED = Property.ofText("pyrite.created");
  private static final Property<String> LAST_PLAYED = Property.ofText("pyrite.last_played");
  private static final Map<String, Property<String>> PROPERTIES =
      Map.of(
          "world_name", Property.DISPLAY_NAME,
          "player_name", Property.PLAYER_NAME,
          "game_mode", Property.GAME_MODE,
          "difficulty", Property.DIFFICULTY,
          "creation_date", CREATED,
          "created_time", CREATED,
          "last_played", LAST_PLAYED);
  private static final List<String> SPAWN = List.of("spawn_x", "spawn_y", "spawn_z");
  private static final Map<String, String> GAME_MODES = Map.of("0", "creative", "1", "survival");
  private static final Pattern UNIX_TIME = Pattern.compile("\\d{1,11}(\\.\\d*)?");

  private final Map<String, String> values = new TreeMap<>();
  private final Path file;
  private final Tally tally;

  PyriteMeta(Path file, Tally tally) {
    this.file = file;
    this.tally = tally;
  }

  void add(Map<String, Object> row) {
    Object value = row.get("value");
    if (!row.containsKey("key")) {
      row.forEach(this::keep);
    } else if (value != null) {
      keep(String.valueOf(row.get("key")), value instanceof String text ? unquoted(text) : value);
    }
  }

  Seed seed() {
    String text = values.getOrDefault("seed", "");
    try {
      if (!text.isBlank()) {
        return Seed.parse(text);
      }
    } catch (WorldStoreException.Invalid e) {
      tally.problem(Tally.METADATA, file + ", seed", Unreadable.invalid(e));
    }
    tally.note("The save has no seed, so the world's is 0.");
    return Seed.of(0);
  }

  void copyTo(Change change) {
    values.forEach(
        (key, text) -> {
          Property<String> property = PROPERTIES.get(key);
          if (property != null) {
            set(key, () -> change.set(property, translate(key, text)));
          }
        });
    if (SPAWN.stream().anyMatch(values::containsKey)) {
      set("spawn", () -> change.set(Property.SPAWN, Position.of(spawn(0), spawn(1), spawn(2))));
    }
  }

  private void set(String what, Runnable setter) {
    try {
      setter.run();
    } catch (NumberFormatException
        | WorldStoreException.Invalid
        | WorldStoreException.LimitExceeded e) {
      tally.problem(Tally.METADATA, file + ", " + what, Unreadable.invalid(e));
    }
  }

  private double spawn(int axis) {
    return Double.parseDouble(values.getOrDefault(SPAWN.get(axis), ""));
  }

  private void keep(String key, Object value) {
    if (!PROPERTIES.containsKey(key) && !SPAWN.contains(key) && !key.equals("seed")) {
      if (!key.equals("id")) {
        tally.notRead("world_meta." + key);
      }
    } else if (value instanceof byte[]) {
      tally.problem(Tally.METADATA, file + ", " + key, new Unreadable("it is a blob"));
    } else {
      values.put(key, value.toString());
    }
  }

  private static String translate(String key, String text) {
    return switch (key) {
      case "game_mode" -> GAME_MODES.getOrDefault(text, text.toLowerCase(Locale.ROOT));
      case "difficulty" -> text.toLowerCase(Locale.ROOT);
      case "created_time", "last_played" ->
          UNIX_TIME.matcher(text).matches()
              ? Instant.ofEpochSecond((long) Double.parseDouble(text)).toString()
              : text;
      default -> text;
    };
  }

  /** The manual calls the values JSON, but its own example stores them bare. */
  private static String unquoted(String text) {
    try {
      return PyriteValues.json(text, "value") instanceof String inner ? inner : text;
    } catch (Unreadable bare) {
      return text;
    }
  }
}
