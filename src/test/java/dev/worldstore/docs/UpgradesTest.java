package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.NextRelease;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs docs/upgrades.md. */
class UpgradesTest {
  record Gold(int gold) {}

  record Purse(long coins, String currency) {}

  @Test
  void records(@TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      world.change("al").put(RecordType.json("purse", 1, Gold.class), "al", new Gold(2)).commit();
    }
    try (World world = Worlds.open(saves)) {
      RecordType<Purse> purses =
          RecordType.json("purse", 2, Purse.class)
              .withUpgrade(1, json -> json.put("coins", 100 * (Long) json.remove("gold")))
              .withDefault("currency", "crown");
      long upgraded = world.upgradeRecords(purses);

      assertThat(upgraded).isOne();
      assertThat(world.get(purses, "al")).contains(new Purse(200, "crown"));
    }
  }

  record Animal(String kind) {}

  record Wolf(String kind) {}

  @Test
  void splitting(@TempDir Path saves) {
    RecordType<Animal> mobs = RecordType.json("mob", 1, Animal.class);
    try (World world = Worlds.open(saves)) {
      world
          .change("al")
          .put(mobs, "1", new Animal("wolf"))
          .put(mobs, "2", new Animal("cow"))
          .commit();
    }
    RecordType<Wolf> wolves = RecordType.json("wolf", 1, Wolf.class);
    RecordType<Animal> animals = RecordType.json("animal", 1, Animal.class);
    WorldOptions options =
        WorldOptions.defaults()
            .withRecordTypes(wolves, animals)
            .withCleanup(
                world -> {
                  world.moveRecords("mob", wolves, json -> "wolf".equals(json.get("kind")));
                  world.moveRecords("mob", animals);
                });

    try (World world = Worlds.open(saves, options)) {
      assertThat(Worlds.rows(world, "SELECT type, id FROM records ORDER BY id"))
          .containsExactly("wolf|1", "animal|2");
    }
  }

  record Bag(List<Player.Item> contents) implements Player.ItemData {
    @Override
    public Bag mapItems(UnaryOperator<Player.Item> function) {
      return new Bag(contents.stream().map(function).toList());
    }
  }

  @Test
  void typedItems(@TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      RecordType<Player> players = Player.TYPE.withSubtype("bag", Bag.class);
      Player.Item bag = Player.Item.of("bag", 1, new Bag(List.of(Player.Item.of("board", 3))));
      world.change("alice").put(players, "alice", Player.NEW.withItem(0, bag)).commit();

      assertThat(world.get(players, "alice").orElseThrow().items()).containsValue(bag);
      assertThat(world.rawRecords(null, 1).get(0).json())
          .contains("\"value\":{\"@type\":\"bag\",\"contents\":[");
    }
  }

  @Test
  void renamesAndGenerators(@TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      world.change("al").setBlock(0, 0, 0, world.blockId("wood")).commit();
    }
    WorldOptions options =
        WorldOptions.defaults()
            .withBlockRename("wood", "oak_log")
            .withBlockRename("pipes:pipe", "air")
            .withItemRename("board", "plank");

    options =
        options
            .withGenerator("hills", 2)
            .withTerrainFrom(world -> newHills(world))
            .withGeneratorUpgrade("hills", 1, 2, world -> oldHills(world));

    try (World world = Saves.in(saves).open("w", options)) {
      assertThat(List.of(0, 47, 48))
          .map(x -> world.blockName(world.getBlock(x, 0, 0)))
          .containsExactly("oak_log", "stone", "sand");
    }
  }

  private static Terrain oldHills(World world) {
    int stone = world.blockId("stone");
    return (dimension, x, y, z) -> stone;
  }

  private static Terrain newHills(World world) {
    int sand = world.blockId("sand");
    return (dimension, x, y, z) -> sand;
  }

  private final List<String> shown = new ArrayList<>();

  @Test
  @NextRelease("CREATE TABLE notes (text TEXT) STRICT;")
  void askingFirst(@TempDir Path folder) throws IOException {
    Files.copy(
        Path.of("schema/v1/world.db"),
        Files.createDirectory(folder.resolve("w")).resolve("world.db"));
    open(Saves.in(folder), "w", WorldOptions.defaults()).close();
    assertThat(shown).startsWith("This save needs an upgrade").endsWith("BACK_UP 1/1");
  }

  private World open(Saves saves, String slot, WorldOptions options) {
    try {
      return saves.open(slot, options.withFormatUpgrade(false));
    } catch (WorldStoreException.NeedsUpgrade older) {
      confirm("This save needs an upgrade");
      return saves.open(slot, options.withUpgradeProgress((stage, n, of) -> show(stage, n, of)));
    }
  }

  private void confirm(String question) {
    shown.add(question);
  }

  private void show(Object stage, long done, long total) {
    shown.add(stage + " " + done + "/" + total);
  }
}
