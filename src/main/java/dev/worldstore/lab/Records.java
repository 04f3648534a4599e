package dev.worldstore.lab;

import dev.worldstore.Player;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.lab.map.Colours;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records by type, and players with their inventories, a page at a time. */
final class Records {
  /** SQL for the name that a row of {@code players} has beside its id, if any. */
  static final String PLAYER_NAME = "iif(json_valid(fields), fields ->> 'name', NULL)";

  private static final int PAGE = 50;
  private static final int MAX_TYPES = 1000;

  /**
   * Some items.
   *
   * @param damaged the ids of the records that could not be read
   * @param next the id after which the next page starts, if there is one
   */
  record Page(List<?> items, List<String> damaged, @Nullable Object next) {}

  private final World world;
  private final Inventories inventories;
  private final Consumer<String> onDamage;
  private final List<String> damaged = new ArrayList<>();

  Records(World world, Consumer<String> onDamage) {
    this.world = world;
    this.inventories = new Inventories(world);
    this.onDamage = onDamage;
  }

  static Object types(World world) {
    return Queries.rows(
        world, "SELECT type, count(*) AS count FROM records GROUP BY type LIMIT " + MAX_TYPES);
  }

  /** Returns the name that the player with an id has beside it. */
  static Optional<String> playerName(World world, String id) {
    return Queries.rows(
            world,
            "SELECT %s AS name FROM players WHERE id = %s"
                .formatted(PLAYER_NAME, Queries.literal(id)))
        .stream()
        .findFirst()
        .map(row -> row.get("name"))
        .map(String::valueOf);
  }

  Page page(Request request) {
    String type = request.text("type");
    Search search = request.search("search");
    List<Map<String, @Nullable Object>> found =
        Queries.rows(
            world,
            "SELECT id FROM records WHERE type = %s AND id > %s AND (%s OR %s OR %s) ORDER BY id LIMIT %s"
                .formatted(
                    Queries.literal(type),
                    after(request),
                    search.within("id"),
                    search.within("data"),
                    search.withinBytes("bytes"),
                    PAGE + 1));
    List<ShownRecord> shown =
        firstPage(found).stream().flatMap(row -> read(type, row).stream()).toList();
    return new Page(shown, damaged, next(found));
  }

  Page players(Request request) {
    Search search = request.search("search");
    List<Map<String, @Nullable Object>> found =
        Queries.rows(
            world,
            """
            SELECT id, %s AS name, dimension, x, y, z, health, hunger, oxygen,
              hotbar_slot AS hotbarSlot, substr(fields, 1, %s) AS fields
            FROM players WHERE id > %s AND (%s OR %s) ORDER BY id LIMIT %s
            """
                .formatted(
                    PLAYER_NAME,
                    ShownRecord.MAX_CHARS,
                    after(request),
                    search.within("id"),
                    search.within(PLAYER_NAME),
                    PAGE + 1));
    List<Map<String, @Nullable Object>> players = new ArrayList<>();
    for (Map<String, @Nullable Object> player : firstPage(found)) {
      read(Player.TYPE.name(), player)
          .ifPresent(
              record -> {
                player.put("colour", Colours.hex(Colours.ofActor(record.id())));
                player.put("items", Objects.requireNonNullElse(record.stacks(), List.of()));
                players.add(player);
              });
    }
    return new Page(players, damaged, next(found));
  }

  /** SQL finds a record, and the store reads it, which checks its checksum. */
  private Optional<ShownRecord> read(String type, Map<String, @Nullable Object> row) {
    RecordKey key = new RecordKey(type, String.valueOf(row.get("id")));
    try {
      return world.history().records().read(key).map(record -> ShownRecord.of(record, inventories));
    } catch (WorldStoreException.Damaged e) {
      damaged.add(key.id());
      onDamage.accept(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private static String after(Request request) {
    return Queries.literal(request.text("after", ""));
  }

  private static <T> List<T> firstPage(List<T> found) {
    return found.subList(0, Math.min(PAGE, found.size()));
  }

  private static @Nullable Object next(List<Map<String, @Nullable Object>> found) {
    return found.size() > PAGE ? found.get(PAGE - 1).get("id") : null;
  }
}
