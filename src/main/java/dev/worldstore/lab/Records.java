package dev.worldstore.lab;

import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colours;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Records by type, and players with their inventories, a page at a time. */
final class Records {
  private static final int PAGE = 50;
  private static final int MAX_CHARS = 20_000;
  private static final int MAX_TYPES = 1000;

  /**
   * A record, whose value is JSON text or hex digits.
   *
   * @param cut whether the value is longer than what is given
   */
  record Shown(
      String type,
      String id,
      long version,
      String value,
      boolean json,
      boolean cut,
      @Nullable Position position,
      @Nullable String parent) {
    static Shown of(RawRecord record) {
      String json = record.json();
      String value = json != null ? json : HexFormat.of().formatHex(record.bytes());
      RecordKey parent = record.parent();
      return new Shown(
          record.key().type(),
          record.key().id(),
          record.version(),
          value.substring(0, Math.min(value.length(), MAX_CHARS)),
          json != null,
          value.length() > MAX_CHARS,
          record.position(),
          parent == null ? null : parent.toString());
    }
  }

  /** Some items, and the id after which the next page starts, if there is one. */
  record Page(List<?> items, @Nullable Object next) {}

  private Records() {}

  static Object types(World world) {
    return Queries.rows(
        world, "SELECT type, count(*) AS count FROM records GROUP BY type LIMIT " + MAX_TYPES);
  }

  /** SQL finds the records, and the store reads them, which checks their checksums. */
  static Page page(World world, Request request) {
    String type = request.text("type");
    String search = Queries.literal(request.text("search", ""));
    List<Map<String, @Nullable Object>> found =
        Queries.rows(
            world,
            """
            SELECT id, (SELECT max(p.id) FROM records p WHERE p.type = r.type AND p.id < r.id) AS previous
            FROM records r WHERE type = %s AND id > %s
            AND (instr(lower(id), lower(%s)) OR instr(lower(data), lower(%s)) OR instr(bytes, CAST(%s AS BLOB)))
            ORDER BY id LIMIT %s
            """
                .formatted(
                    Queries.literal(type), after(request), search, search, search, PAGE + 1));
    List<Shown> shown = new ArrayList<>();
    for (Map<String, @Nullable Object> row : firstPage(found)) {
      RecordKey previous = new RecordKey(type, row.get("previous") instanceof String id ? id : "");
      world.rawRecords(previous, 1).stream()
          .filter(record -> record.key().equals(new RecordKey(type, "" + row.get("id"))))
          .forEach(record -> shown.add(Shown.of(record)));
    }
    return new Page(shown, next(found));
  }

  static Page players(World world, Request request) {
    String search = Queries.literal(request.text("search", ""));
    List<Map<String, @Nullable Object>> found =
        Queries.rows(
            world,
            """
            SELECT id, dimension, x, y, z, health, hunger, oxygen, hotbar_slot AS hotbarSlot,
              substr(fields, 1, %s) AS fields
            FROM players WHERE id > %s AND instr(lower(id), lower(%s)) ORDER BY id LIMIT %s
            """
                .formatted(MAX_CHARS, after(request), search, PAGE + 1));
    List<Map<String, @Nullable Object>> players = firstPage(found);
    List<Map<String, @Nullable Object>> items = items(world, players);
    for (Map<String, @Nullable Object> player : players) {
      String id = String.valueOf(player.get("id"));
      player.put("colour", Colours.hex(Colours.ofActor(id)));
      player.put("items", items.stream().filter(item -> id.equals(item.get("player"))).toList());
    }
    return new Page(players, next(found));
  }

  private static List<Map<String, @Nullable Object>> items(
      World world, List<Map<String, @Nullable Object>> players) {
    String ids =
        players.stream()
            .map(player -> Queries.literal(String.valueOf(player.get("id"))))
            .collect(Collectors.joining(","));
    List<Map<String, @Nullable Object>> items =
        Queries.rows(
            world,
            "SELECT player, slot, item, count, substr(data, 1, 500) AS data FROM player_items"
                + " WHERE player IN ("
                + ids
                + ") ORDER BY player, slot");
    for (Map<String, @Nullable Object> item : items) {
      item.put("colour", Colours.hex(Colours.ofBlock(String.valueOf(item.get("item")))));
    }
    return items;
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
