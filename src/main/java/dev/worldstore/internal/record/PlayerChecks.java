package dev.worldstore.internal.record;

import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.internal.format.Limits;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a valid player is. Each error names the field. */
final class PlayerChecks {
  private static final int MAX_SLOTS = 4096;
  private static final double MIN_SQUARED_LENGTH = 0.0001;

  private PlayerChecks() {}

  static void check(Player player, PlayerRules rules) {
    finite("position.x", player.position().x());
    finite("position.y", player.position().y());
    finite("position.z", player.position().z());
    finite("yaw", player.yaw());
    finite("pitch", player.pitch());
    player.rotation().ifPresent(PlayerChecks::rotation);
    within("health", player.health(), 0, rules.maxHealth());
    within("hunger", player.hunger(), 0, rules.maxHunger());
    within("oxygen", player.oxygen(), 0, rules.maxOxygen());
    within("slots", player.slots(), 0, MAX_SLOTS);
    within("hotbarSlot", player.hotbarSlot(), 0, rules.hotbarSlots() - 1);
    player
        .items()
        .forEach(
            (slot, item) -> {
              within("an item's slot", slot, 0, player.slots() - 1);
              item(item, slot, 0, rules.stackLimits());
            });
    player.fields().forEach((name, value) -> field("fields." + name, value, 0));
  }

  private static void rotation(Player.Rotation q) {
    double squared = q.x() * q.x() + q.y() * q.y() + q.z() * q.z() + q.w() * q.w();
    if (!(Double.isFinite(squared) && squared >= MIN_SQUARED_LENGTH)) {
      throw new IllegalArgumentException(
          "rotation has the squared length " + squared + "; it must be finite and at least 0.0001");
    }
  }

  /** Checks an item that lies {@code depth} containers deep in a slot, and those inside it. */
  private static void item(
      Player.Item item, int slot, int depth, Map<String, Integer> stackLimits) {
    Integer limit =
        stackLimits.isEmpty() ? Integer.valueOf(Integer.MAX_VALUE) : stackLimits.get(item.name());
    if (limit == null || item.name().isEmpty()) {
      throw new IllegalArgumentException(
          path(slot, depth, "item") + " is '" + item.name() + "', which is no known item");
    }
    if (item.count() < 1 || item.count() > limit) {
      throw new IllegalArgumentException(
          path(slot, depth, "count")
              + " is "
              + item.count()
              + "; '"
              + item.name()
              + "' stacks from 1 to "
              + limit);
    }
    if (depth > Limits.JSON_DEPTH) {
      throw new IllegalArgumentException(
          "items["
              + slot
              + "] holds itself, or is nested more than "
              + Limits.JSON_DEPTH
              + " deep");
    }
    if (item.value() != null) {
      item.value()
          .mapItems(
              inner -> {
                item(inner, slot, depth + 1, stackLimits);
                return inner;
              });
    }
  }

  private static String path(int slot, int depth, String field) {
    return depth == 0
        ? "items[" + slot + "]." + field
        : "the " + field + " of a stack inside items[" + slot + "]";
  }

  /** Allows only what JSON gives back as it was. */
  private static void field(String name, @Nullable Object value, int depth) {
    if (depth > Limits.JSON_DEPTH) {
      throw new IllegalArgumentException(
          name + " is nested more than " + Limits.JSON_DEPTH + " deep");
    } else if (value instanceof Double || value instanceof Float) {
      finite(name, ((Number) value).doubleValue());
    } else if (value instanceof Map<?, ?> map) {
      map.values().forEach(inner -> field(name, inner, depth + 1));
    } else if (value instanceof List<?> list) {
      list.forEach(inner -> field(name, inner, depth + 1));
    } else if (value != null
        && !(value instanceof String || value instanceof Number || value instanceof Boolean)) {
      throw new IllegalArgumentException(
          name
              + " is a "
              + value.getClass().getName()
              + "; it must be text, a number, a boolean, a list or a map");
    }
  }

  private static void finite(String field, double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException(field + " is " + value + "; it must be finite");
    }
  }

  private static void within(String field, double value, double min, double max) {
    if (!(Double.isFinite(value) && value >= min && value <= max)) {
      throw new IllegalArgumentException(
          field + " is " + plain(value) + "; it must be " + plain(min) + " to " + plain(max));
    }
  }

  private static String plain(double value) {
    return value == (long) value ? Long.toString((long) value) : Double.toString(value);
  }
}
