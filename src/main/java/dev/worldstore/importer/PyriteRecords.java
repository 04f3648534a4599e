package dev.worldstore.importer;

import static dev.worldstore.importer.PyriteValues.integer;
import static dev.worldstore.importer.PyriteValues.list;
import static dev.worldstore.importer.PyriteValues.number;

import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns Pyrite's player and dropped items, in either schema, into records. */
final class PyriteRecords {
  static final RecordType<DroppedItem> DROPPED_ITEMS =
      RecordType.json("dropped_item", 1, DroppedItem.class)
          .withPosition(item -> Position.of(item.x(), item.y(), item.z()));

  private static final double EYE_HEIGHT = 1.6;
  private static final double MAX_VITAL = 20;

  private final Tally tally;

  record DroppedItem(String item, double x, double y, double z, double vx, double vy, double vz) {}

  PyriteRecords(Tally tally) {
    this.tally = tally;
  }

  DroppedItem droppedItem(Map<String, Object> row) throws Unreadable {
    return new DroppedItem(
        PyriteValues.name(integer(row.get("voxel_id"), "voxel_id"), tally),
        number(row.get("px"), "px"),
        number(row.get("py"), "py"),
        number(row.get("pz"), "pz"),
        number(row.getOrDefault("vx", 0), "vx"),
        number(row.getOrDefault("vy", 0), "vy"),
        number(row.getOrDefault("vz", 0), "vz"));
  }

  Player player(Map<String, Object> row) throws Unreadable {
    // Each value is taken out as it is used, and what remains is kept as the player's fields.
    Map<String, Object> values = values(row);
    Player player =
        Player.NEW
            .withPosition(feet(values))
            .withLook(take(values, "yaw", 0), take(values, "pitch", 0))
            .withHealth(vital(values, "health"))
            .withHunger(vital(values, "hunger"))
            .withOxygen(vital(values, "oxygen"))
            .withHotbarSlot(integer(take(values, "hotbar_index", 0), "hotbar_index"));
    player = withInventory(player, values);
    for (Map.Entry<String, Object> field : values.entrySet()) {
      player = player.withField(field.getKey(), field.getValue());
    }
    return player;
  }

  private static Map<String, Object> values(Map<String, Object> row) throws Unreadable {
    Map<String, Object> values = new TreeMap<>(row);
    values.remove("id");
    if (values.remove("data") instanceof String text) {
      if (!(PyriteValues.json(text, "data") instanceof Map<?, ?> object)) {
        throw new Unreadable("its data is no JSON object");
      }
      object.forEach((key, value) -> values.compute(key.toString(), (unusedKey, unused) -> value));
    }
    return values;
  }

  /** Pyrite's code saves the position of the eyes, and its manual describes that of the feet. */
  private static Position feet(Map<String, Object> values) throws Unreadable {
    if (!values.containsKey("position")) {
      return Position.of(
          number(values.remove("x"), "position"),
          number(values.remove("y"), "position"),
          number(values.remove("z"), "position"));
    }
    List<?> eye = list(values.remove("position"), "position");
    if (eye.size() != 3) {
      throw new Unreadable("its position has " + eye.size() + " numbers");
    }
    return Position.of(
        number(eye.get(0), "position"),
        number(eye.get(1), "position") - EYE_HEIGHT,
        number(eye.get(2), "position"));
  }

  private Player withInventory(Player player, Map<String, Object> values) throws Unreadable {
    List<?> ids = list(values.remove("inventory"), "inventory");
    List<?> counts =
        list(values.remove(values.containsKey("counts") ? "counts" : "inventory_counts"), "counts");
    if (ids.size() != counts.size()) {
      throw new Unreadable("it has " + ids.size() + " slots, but " + counts.size() + " counts");
    }
    Map<Integer, Player.Item> items = new HashMap<>();
    for (int slot = 0; slot < ids.size(); slot++) {
      int id = integer(ids.get(slot), "item in slot " + slot);
      int count = integer(counts.get(slot), "count in slot " + slot);
      if (id != 0 && count > 0) {
        items.put(slot, Player.Item.of(PyriteValues.name(id, tally), count));
      }
    }
    return player.withInventory(Math.max(ids.size(), player.slots()), items);
  }

  private double vital(Map<String, Object> values, String name) throws Unreadable {
    double saved = take(values, name, MAX_VITAL);
    double valid = Math.max(0, Math.min(MAX_VITAL, saved));
    if (valid != saved) {
      tally.note("The player's " + name + " of " + saved + " is imported as " + valid + ".");
    }
    return valid;
  }

  private static double take(Map<String, Object> values, String name, double absent)
      throws Unreadable {
    Object value = values.remove(name);
    return value == null ? absent : number(value, name);
  }
}
