package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Player;
import dev.worldstore.Player.Item;
import dev.worldstore.PlayerRules;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class ItemDataTest {
  record Bag(List<Item> contents) implements Player.ItemData {
    @Override
    public Bag mapItems(UnaryOperator<Item> function) {
      return new Bag(contents.stream().map(function).toList());
    }
  }

  record Wear(int uses) implements Player.ItemData {}

  record Wear2(int uses, String smith) implements Player.ItemData {}

  record ModdedBag(List<Item> contents, String glow) implements Player.ItemData {}

  record Chest(List<Item> items) {}

  private static final PlayerRules CATALOG =
      PlayerRules.DEFAULT.withStackLimits(Map.of("bag", 1, "plank", 64));
  private static final WorldOptions RENAMED =
      WorldOptions.defaults().withItemRename("board", "plank");
  private static final RecordType<Player> PLAYERS = Player.TYPE.withSubtype("bag", Bag.class);

  @TempDir Path saves;

  private static Item bag(Item... contents) {
    return Item.of("bag", 1, new Bag(List.of(contents)));
  }

  private static void give(World world, RecordType<Player> type, Item item) {
    world.change("al").put(type, "al", Player.NEW.withItem(0, item)).commit();
  }

  private static Item firstItem(World world, RecordType<Player> type) {
    return world.get(type, "al").orElseThrow().items().get(0);
  }

  @Test
  void renamesReachBagsInBags_ofPlayersAndOfChests() {
    RecordType<Chest> chests =
        RecordType.json("chest", 1, Chest.class)
            .withSubtype("bag", Bag.class)
            .withItems(
                (chest, rename) ->
                    new Chest(chest.items().stream().map(item -> item.renamed(rename)).toList()));
    Item old = bag(bag(Item.of("board", 3)));
    try (World world = Worlds.open(saves)) {
      give(world, PLAYERS, old);
      world.change("al").put(chests, "c", new Chest(List.of(old))).commit();
    }
    try (World world = Worlds.open(saves, RENAMED)) {
      Item renamed = bag(bag(Item.of("plank", 3)));
      assertThat(firstItem(world, Player.type(CATALOG).withSubtype("bag", Bag.class)))
          .isEqualTo(renamed);
      assertThat(world.get(chests, "c")).contains(new Chest(List.of(renamed)));
    }
  }

  @Test
  void sqlShowsAStacksTextOrItsValue() {
    try (World world = Worlds.open(saves)) {
      Player player =
          Player.NEW
              .withItem(0, bag())
              .withItem(1, new Item("hoe", 1, "7"))
              .withItem(2, Item.of("axe", 1));
      world.change("al").put(PLAYERS, "al", player).commit();
      assertThat(Worlds.rows(world, "SELECT data FROM player_items ORDER BY slot"))
          .containsExactly("{\"@type\":\"bag\",\"contents\":[]}", "7", "");
    }
  }

  @Test
  void aRemovedModsFieldInABagSurvivesARename() {
    try (World world = Worlds.open(saves)) {
      Item modded = Item.of("bag", 1, new ModdedBag(List.of(Item.of("board", 3)), "blue"));
      give(world, Player.TYPE.withSubtype("bag", ModdedBag.class), modded);
    }
    try (World world = Worlds.open(saves, RENAMED)) {
      world
          .change("al")
          .put(PLAYERS, "al", world.get(PLAYERS, "al").orElseThrow().withHealth(1))
          .commit();
      world.flush();
      assertThat(world.rawRecords(null, 1).get(0).json()).contains("plank", "\"glow\":\"blue\"");
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void stepsAndDefaultsReachTheValue_andCanMakeOneFromText() {
    try (World world = Worlds.open(saves)) {
      Player player =
          Player.NEW
              .withItem(0, Item.of("axe", 1, new Wear(3)))
              .withItem(1, new Item("hoe", 1, "7"));
      world.change("al").put(Player.TYPE.withSubtype("wear", Wear.class), "al", player).commit();
    }
    RecordType<Player> upgraded =
        Player.type(PlayerRules.DEFAULT, 2)
            .withSubtype("wear", Wear2.class)
            .withDefault("items.value.smith", "nobody")
            .withUpgrade(
                1,
                json -> {
                  for (var stack : (List<Map<String, Object>>) json.get("items")) {
                    if (stack.get("value") instanceof Map<?, ?> value) {
                      ((Map<String, Object>) value).put("uses", 10 * (Long) value.get("uses"));
                    } else {
                      int uses = Integer.parseInt((String) stack.remove("data"));
                      stack.put("value", Map.of("@type", "wear", "uses", uses));
                    }
                  }
                });
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(upgraded, "al").orElseThrow().items().values())
          .containsExactly(
              Item.of("axe", 1, new Wear2(30, "nobody")),
              Item.of("hoe", 1, new Wear2(7, "nobody")));
    }
  }

  @Test
  void whatWouldNotLoadIsRefusedAtPut() {
    RecordType<Player> strict = Player.type(CATALOG).withSubtype("bag", Bag.class);
    List<Item> contents = new ArrayList<>();
    Item endless = Item.of("bag", 1, new Bag(contents));
    contents.add(endless);
    try (World world = Worlds.open(saves)) {
      assertThatThrownBy(() -> give(world, strict, bag(Item.of("gold", 1))))
          .hasMessageContainingAll("inside items[0]", "'gold'");
      assertThatThrownBy(() -> give(world, strict, endless)).hasMessageContaining("holds itself");
      assertThatThrownBy(() -> give(world, strict, Item.of("plank", 1, new Wear(1))))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("Wear", "withSubtype");
    }
  }

  @Test
  void aCatalogThatReusesAnOldNameIsRefused() {
    RecordType<Player> reusing =
        Player.type(PlayerRules.DEFAULT.withStackLimits(Map.of("board", 1)));
    assertThatThrownBy(() -> Worlds.open(saves, RENAMED.withRecordTypes(reusing)))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContainingAll("item catalog", "'board'", "'plank'");
    try (World world = Worlds.open(saves, RENAMED)) {
      assertThatThrownBy(() -> world.repository(reusing)).hasMessageContaining("item catalog");
    }
    try (World world = Worlds.open(saves, RENAMED.withoutItemRename("board"))) {
      give(world, reusing, Item.of("board", 1));
      assertThat(firstItem(world, reusing).name()).isEqualTo("board");
    }
  }
}
