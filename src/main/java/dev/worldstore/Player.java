package dev.worldstore;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.invoke.VarHandle;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A ready record for a player. A plain value.
 *
 * <p>Each {@code with} method returns a new one, and checks nothing: its values are checked when it
 * is put and when it is loaded, against the {@link PlayerRules} of its type.
 */
public final class Player {
  /** The type of players under the default rules. */
  public static final RecordType<Player> TYPE = type(PlayerRules.DEFAULT);

  /** A new player: at 0, 64, 0, with health, hunger and oxygen 20, and 41 empty slots. */
  public static final Player NEW = new Player();

  private Position position = Position.of(0, 64, 0);
  private double yaw;
  private double pitch;
  private @Nullable Rotation rotation;
  private double health = 20;
  private double hunger = 20;
  private double oxygen = 20;
  private int slots = 41;
  private SortedMap<Integer, Item> items = Collections.emptySortedMap();
  private int hotbarSlot;
  private SortedMap<String, Object> fields = Collections.emptySortedMap();

  private Player() {}

  /** Returns the type of players under other rules. It is saved as {@code player}. */
  public static RecordType<Player> type(PlayerRules rules) {
    return type(rules, 1);
  }

  /**
   * Returns the type of players at a later version, for a game that has upgrade steps for them.
   *
   * @throws WorldStoreException.Invalid if the version is below 1
   */
  public static RecordType<Player> type(PlayerRules rules, int version) {
    return Implementation.playerType(rules, version);
  }

  /** Returns where the player is. */
  public Position position() {
    return position;
  }

  /** Returns the yaw, in the game's own unit. */
  public double yaw() {
    return yaw;
  }

  /** Returns the pitch, in the game's own unit. */
  public double pitch() {
    return pitch;
  }

  /** Returns the orientation, for a game that keeps it as a quaternion. */
  public Optional<Rotation> rotation() {
    return Optional.ofNullable(rotation);
  }

  /** Returns the health. */
  public double health() {
    return health;
  }

  /** Returns the hunger. */
  public double hunger() {
    return hunger;
  }

  /** Returns the oxygen. */
  public double oxygen() {
    return oxygen;
  }

  /** Returns the number of inventory slots. */
  public int slots() {
    return slots;
  }

  /** Returns the slots that are not empty. */
  public SortedMap<Integer, Item> items() {
    return items;
  }

  /** Returns the selected hotbar slot. */
  public int hotbarSlot() {
    return hotbarSlot;
  }

  /** Returns the game's own fields. Numbers are Integer, Long or Double, as JSON gives them. */
  public SortedMap<String, Object> fields() {
    return fields;
  }

  /** Moves the player. */
  public Player withPosition(Position position) {
    return with(copy -> copy.position = position);
  }

  /** Sets yaw and pitch. */
  public Player withLook(double yaw, double pitch) {
    return with(
        copy -> {
          copy.yaw = yaw;
          copy.pitch = pitch;
        });
  }

  /** Sets the quaternion, or none. */
  public Player withRotation(@Nullable Rotation rotation) {
    return with(copy -> copy.rotation = rotation);
  }

  /** Sets the health. */
  public Player withHealth(double health) {
    return with(copy -> copy.health = health);
  }

  /** Sets the hunger. */
  public Player withHunger(double hunger) {
    return with(copy -> copy.hunger = hunger);
  }

  /** Sets the oxygen. */
  public Player withOxygen(double oxygen) {
    return with(copy -> copy.oxygen = oxygen);
  }

  /** Replaces the inventory: its number of slots, up to 4,096, and those that are not empty. */
  public Player withInventory(int slots, Map<Integer, Item> items) {
    return with(
        copy -> {
          copy.slots = slots;
          copy.items = Collections.unmodifiableSortedMap(new TreeMap<>(items));
        });
  }

  /** Fills one slot, or empties it for null. */
  public Player withItem(int slot, @Nullable Item item) {
    return with(copy -> copy.items = replaced(items, slot, item));
  }

  /** Selects a hotbar slot. */
  public Player withHotbarSlot(int slot) {
    return with(copy -> copy.hotbarSlot = slot);
  }

  /**
   * Sets a field of the game's own (text, number, boolean, list or map), or removes it for null.
   */
  public Player withField(String name, @Nullable Object value) {
    return with(copy -> copy.fields = replaced(fields, name, Implementation.asLoaded(value)));
  }

  private static <K, V> SortedMap<K, V> replaced(SortedMap<K, V> map, K key, @Nullable V value) {
    SortedMap<K, V> copy = new TreeMap<>(map);
    copy.compute(key, (unusedKey, unusedValue) -> value);
    return Collections.unmodifiableSortedMap(copy);
  }

  private Player with(Consumer<Player> edit) {
    Player copy = new Player();
    copy.position = position;
    copy.yaw = yaw;
    copy.pitch = pitch;
    copy.rotation = rotation;
    copy.health = health;
    copy.hunger = hunger;
    copy.oxygen = oxygen;
    copy.slots = slots;
    copy.items = items;
    copy.hotbarSlot = hotbarSlot;
    copy.fields = fields;
    edit.accept(copy);
    // Gives the fields the visibility of final ones.
    VarHandle.releaseFence();
    return copy;
  }

  private List<Object> parts() {
    return List.of(
        position, yaw, pitch, rotation(), health, hunger, oxygen, slots, items, hotbarSlot, fields);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Player player && parts().equals(player.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "Player" + parts();
  }

  /**
   * What a slot holds.
   *
   * @param name the item's name
   * @param count how many, at least 1
   * @param data extra data in any text form, or empty
   * @param value extra data as one of the game's own classes, or null
   */
  public record Item(
      String name,
      int count,
      String data,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ItemData value) {
    /** Makes a stack whose extra data is text. */
    public Item(String name, int count, String data) {
      this(name, count, data, null);
    }

    /** Returns a stack with no extra data. */
    public static Item of(String name, int count) {
      return new Item(name, count, "");
    }

    /** Returns a stack whose extra data is a typed value. */
    public static Item of(String name, int count, ItemData value) {
      return new Item(name, count, "", value);
    }

    /** Renames this item and those inside it, as {@link RecordType#withItems} has to. */
    public Item renamed(UnaryOperator<String> rename) {
      ItemData inside = value == null ? null : value.mapItems(item -> item.renamed(rename));
      return new Item(rename.apply(name), count, data, inside);
    }
  }

  /**
   * An item's typed data, such as a tool's wear or a bag's contents; implemented by the game. Name
   * each class with {@link RecordType#withSubtype}. It is saved as JSON under the stack's key
   * {@code value}, where upgrade steps reach it.
   */
  public interface ItemData {
    /**
     * Returns this value with a function applied to each item that it directly holds. A container
     * overrides this, so that item renames and the item catalog reach its contents.
     */
    default ItemData mapItems(UnaryOperator<Item> function) {
      return this;
    }
  }

  /** An orientation as a quaternion, whose squared length is at least 0.0001. */
  public record Rotation(double x, double y, double z, double w) {}
}
