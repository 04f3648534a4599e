package dev.worldstore.minestom;

import dev.worldstore.Player.Item;
import dev.worldstore.PlayerRules;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import org.jspecify.annotations.Nullable;

/** One connected player and their record. Thread-safe. */
final class PlayerState {
  static final RecordType<dev.worldstore.Player> TYPE =
      dev.worldstore.Player.type(PlayerRules.DEFAULT.withMaxHealth(Float.MAX_VALUE));

  /** What is saved as soon as it changes, besides the inventory. */
  private record Vitals(
      float health, int food, float saturation, int level, float exp, int hand, GameMode mode) {}

  private final Player player;
  private final SavedInventory inventory;
  private dev.worldstore.@Nullable Player record;
  private Map<Integer, Item> committedItems = Map.of();
  private boolean unsaved;
  private boolean returned;
  private @Nullable Vitals vitals;
  private @Nullable Pos position;
  private @Nullable Dimension dimension;
  private boolean movingWithin;
  private @Nullable Pos respawnPoint;

  PlayerState(Player player) {
    this.player = player;
    inventory = new SavedInventory(player.getInventory());
  }

  synchronized void loaded(dev.worldstore.Player saved) {
    // A rollback or a return may have brought a newer one already.
    if (record == null && !returned) {
      record = saved;
      committedItems = saved.items();
    }
  }

  /** Takes over the slots that someone else has written since the last commit. */
  void follow(dev.worldstore.Player stored) {
    SortedMap<Integer, Item> items;
    synchronized (this) {
      loaded(stored);
      if (stored.items().equals(committedItems)) {
        return;
      }
      look(false);
      dev.worldstore.Player own = Objects.requireNonNull(record);
      items = new TreeMap<>(own.items());
      for (int slot = 0; slot < Math.max(own.slots(), stored.slots()); slot++) {
        Item item = stored.items().get(slot);
        if (!Objects.equals(item, committedItems.get(slot))) {
          items.compute(slot, (same, old) -> item);
        }
      }
      record = own.withInventory(Math.max(own.slots(), stored.slots()), items);
      committedItems = stored.items();
      if (dimension == null) {
        return;
      }
    }
    inventory.restore(items);
  }

  /** Takes the inventory of a save point, at which the player may have had no record. */
  void returnTo(dev.worldstore.@Nullable Player atPoint) {
    SortedMap<Integer, Item> items = atPoint == null ? new TreeMap<>() : atPoint.items();
    synchronized (this) {
      returned = true;
      committedItems = items;
      record =
          record == null
              ? atPoint
              : record.withInventory(Objects.requireNonNullElse(atPoint, record).slots(), items);
      if (dimension == null) {
        return;
      }
    }
    inventory.restore(items);
  }

  synchronized Optional<Position> lastPosition() {
    return Optional.ofNullable(record).map(dev.worldstore.Player::position);
  }

  /** Minestom spawns a player at their respawn point, so that is borrowed until they are in. */
  synchronized void spawnAtLastPosition() {
    if (record != null) {
      Position at = record.position();
      respawnPoint = player.getRespawnPoint();
      player.setRespawnPoint(
          new Pos(at.x(), at.y(), at.z(), (float) record.yaw(), (float) record.pitch()));
    }
  }

  synchronized boolean isInside() {
    return dimension != null;
  }

  synchronized void headFor(@Nullable Dimension target) {
    movingWithin = dimension != null && target != null;
  }

  void enter(@Nullable Dimension target) {
    dev.worldstore.Player saved;
    synchronized (this) {
      if (respawnPoint != null) {
        player.setRespawnPoint(respawnPoint);
        respawnPoint = null;
      }
      saved = target == null || movingWithin || dimension != null ? null : record;
    }
    // Outside the lock, as it runs the game's listeners. Nothing is saved until it is done.
    if (saved != null) {
      restore(saved);
    }
    synchronized (this) {
      dimension = target;
      vitals = null;
    }
  }

  synchronized void leave() {
    look(true);
    dimension = null;
  }

  private void restore(dev.worldstore.Player saved) {
    inventory.restore(saved.items());
    player.setHeldItemSlot((byte) saved.hotbarSlot());
    Map<String, Object> fields = saved.fields();
    for (GameMode mode : GameMode.values()) {
      if (nameOf(mode).equals(fields.get("game_mode"))) {
        player.setGameMode(mode);
      }
    }
    player.setLevel((int) number(fields, "level", Integer.MAX_VALUE));
    player.setExp((float) number(fields, "exp", 1));
    player.setFood((int) saved.hunger());
    player.setFoodSaturation((float) number(fields, "saturation", 20));
    player.setHealth((float) saved.health());
  }

  private static double number(Map<String, Object> fields, String name, double max) {
    return fields.get(name) instanceof Number value ? Math.clamp(value.doubleValue(), 0, max) : 0;
  }

  private static String nameOf(GameMode mode) {
    return mode.name().toLowerCase(Locale.ROOT);
  }

  /** Brings the record up to date; a move alone counts only if {@code moves} says so. */
  private void look(boolean moves) {
    if (dimension == null) {
      return;
    }
    Vitals now =
        new Vitals(
            player.getHealth(),
            player.getFood(),
            player.getFoodSaturation(),
            player.getLevel(),
            player.getExp(),
            player.getHeldSlot(),
            player.getGameMode());
    Pos at = player.getPosition();
    if (!inventory.look() && now.equals(vitals) && (!moves || at.equals(position))) {
      return;
    }
    vitals = now;
    position = at;
    SortedMap<Integer, Item> items = inventory.items();
    record =
        (record == null ? dev.worldstore.Player.NEW : record)
            .withPosition(new Position(dimension.number, at.x(), at.y(), at.z()))
            .withLook(at.yaw(), at.pitch())
            .withInventory(
                Math.max(SavedInventory.CURSOR, items.isEmpty() ? 0 : items.lastKey()) + 1, items)
            .withHotbarSlot(now.hand)
            .withHealth(Math.max(0, now.health))
            .withHunger(now.food)
            .withField("name", player.getUsername())
            .withField("game_mode", nameOf(now.mode))
            .withField("saturation", (double) now.saturation)
            .withField("level", now.level)
            .withField("exp", (double) now.exp);
    unsaved = true;
  }

  synchronized void writeTo(TickChanges changes, boolean moves) {
    changes.attempt(() -> look(moves));
    dev.worldstore.Player written = record;
    if (unsaved && written != null) {
      String id = player.getUuid().toString();
      changes.attempt(() -> changes.by(player.getUsername()).put(TYPE, id, written));
      changes.afterCommit(() -> committed(written));
    }
  }

  synchronized void markUnsaved() {
    unsaved = true;
  }

  private synchronized void committed(dev.worldstore.Player written) {
    committedItems = written.items();
    unsaved = !written.equals(record);
  }
}
