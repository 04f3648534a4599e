package dev.worldstore.internal.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.internal.format.Renames;
import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.Mapping;
import dev.worldstore.internal.record.json.UnknownFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The JSON of a {@link Player}, which the {@code players} and {@code player_items} views read. */
public final class PlayerRecords implements JsonFormat<Player> {
  // Boxed, so that a missing field is an error and not a zero.
  record PlayerJson(
      @Nullable Integer dimension,
      @Nullable Double x,
      @Nullable Double y,
      @Nullable Double z,
      @Nullable Double yaw,
      @Nullable Double pitch,
      Player.@Nullable Rotation rotation,
      @Nullable Double health,
      @Nullable Double hunger,
      @Nullable Double oxygen,
      @Nullable Integer hotbarSlot,
      @Nullable Integer slots,
      @Nullable List<Stack> items,
      @Nullable Map<String, Object> fields) {}

  record Stack(
      @Nullable Integer slot,
      @Nullable String item,
      @Nullable Integer count,
      @Nullable String data,
      @JsonInclude(JsonInclude.Include.NON_NULL) Player.@Nullable ItemData value) {}

  private final JsonCodec<PlayerJson> json;
  private final PlayerRules rules;

  private PlayerRecords(JsonCodec<PlayerJson> json, PlayerRules rules) {
    this.rules = rules;
    this.json = json;
  }

  @Override
  public PlayerRecords with(UnaryOperator<Mapping.Setup> more) {
    return new PlayerRecords(json.with(more), rules);
  }

  public static RecordType<Player> type(PlayerRules rules, int version) {
    return RecordDefinition.plain(
            "player",
            version,
            Player.class,
            new PlayerRecords(new JsonCodec<>(PlayerJson.class), rules))
        .withPosition(Player::position)
        .withItems(PlayerRecords::renamed)
        .withCheck(player -> PlayerChecks.check(player, rules));
  }

  /** Refuses a type of players whose item catalog has a name that is renamed. */
  public static void refuseOldItems(RecordType<?> type, Map<String, String> aliases) {
    if (RecordDefinition.of(type).codec() instanceof PlayerRecords players) {
      Renames.refuseOldNames("item catalog", players.rules.stackLimits().keySet(), aliases);
    }
  }

  /** Returns the position in a saved player, or null for JSON of another shape. */
  public static @Nullable Position positionIn(byte[] value) throws IOException {
    Map<String, Object> saved = Evolution.fieldsOf(value);
    return saved.containsKey("hotbarSlot")
            && saved.get("dimension") instanceof Long dimension
            && saved.get("x") instanceof Number x
            && saved.get("y") instanceof Number y
            && saved.get("z") instanceof Number z
        ? new Position(dimension.intValue(), x.doubleValue(), y.doubleValue(), z.doubleValue())
        : null;
  }

  private static Player renamed(Player player, UnaryOperator<String> rename) {
    Map<Integer, Player.Item> items = new HashMap<>(player.items());
    items.replaceAll((slot, item) -> UnknownFields.copy(item, item.renamed(rename)));
    return player.withInventory(player.slots(), items);
  }

  @Override
  public void warm() {
    try {
      Player sample = Player.NEW.withItem(0, Player.Item.of("item", 1)).withField("field", 1);
      PlayerChecks.check(decode(encode(sample)), PlayerRules.DEFAULT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public byte[] encode(Player player, FieldNotes notes) throws IOException {
    List<Stack> items = new ArrayList<>(player.items().size());
    player
        .items()
        .forEach(
            (slot, item) ->
                items.add(
                    UnknownFields.copy(
                        item,
                        new Stack(slot, item.name(), item.count(), item.data(), item.value()))));
    Position at = player.position();
    PlayerJson saved =
        new PlayerJson(
            at.dimension(),
            at.x(),
            at.y(),
            at.z(),
            player.yaw(),
            player.pitch(),
            player.rotation().orElse(null),
            player.health(),
            player.hunger(),
            player.oxygen(),
            player.hotbarSlot(),
            player.slots(),
            items,
            player.fields());
    return json.encode(UnknownFields.copy(player, saved), notes);
  }

  @Override
  public Player decode(byte[] bytes, FieldNotes notes) throws IOException {
    PlayerJson saved = json.decode(bytes, notes);
    Map<Integer, Player.Item> items = new HashMap<>();
    for (Stack stack : present(saved.items, "items")) {
      int slot = present(present(stack, "an item").slot, "an item's slot");
      String where = "items[" + slot + "]";
      var item =
          new Player.Item(
              present(stack.item, where + ".item"),
              present(stack.count, where + ".count"),
              Objects.requireNonNullElse(stack.data, ""),
              stack.value);
      if (items.put(slot, UnknownFields.copy(stack, item)) != null) {
        throw new IllegalArgumentException(where + " is there twice");
      }
    }
    Player player =
        Player.NEW
            .withPosition(
                new Position(
                    present(saved.dimension, "dimension"),
                    present(saved.x, "x"),
                    present(saved.y, "y"),
                    present(saved.z, "z")))
            .withLook(present(saved.yaw, "yaw"), present(saved.pitch, "pitch"))
            .withRotation(saved.rotation)
            .withHealth(present(saved.health, "health"))
            .withHunger(present(saved.hunger, "hunger"))
            .withOxygen(present(saved.oxygen, "oxygen"))
            .withHotbarSlot(present(saved.hotbarSlot, "hotbarSlot"))
            .withInventory(present(saved.slots, "slots"), items);
    for (Map.Entry<String, Object> field : present(saved.fields, "fields").entrySet()) {
      player = player.withField(field.getKey(), field.getValue());
    }
    return UnknownFields.copy(saved, player);
  }

  private static <T> T present(@Nullable T value, String field) {
    if (value == null) {
      throw new IllegalArgumentException(field + " is missing");
    }
    return value;
  }
}
