package dev.worldstore.lab;

import static dev.worldstore.lab.Village.AROUND;
import static dev.worldstore.lab.Village.HOUSE;
import static dev.worldstore.lab.Village.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.cli.output.Json;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the page asks of its server. */
class LabViewsTest extends WithLab {
  @Test
  void listsSoundAndDamagedSlots() throws IOException {
    assertThat(lab.ask("slots").get("slots")).isEmpty();
    Village.ruined(saves, "bob");
    byte[] whole = Files.readAllBytes(Worlds.database(saves));
    Files.write(
        Files.createDirectory(saves.resolve("cut")).resolve("world.db"),
        Arrays.copyOf(whole, 5000));
    Files.createDirectory(saves.resolve("Not a slot"));

    JsonNode slots = lab.ask("slots").get("slots");
    assertThat(slots.findValuesAsText("state")).containsExactly("damaged", "ok");
    assertThat(slots.at("/1/info/edits").asLong()).isEqualTo(75);
    JsonNode sizes = lab.ask("sizes");
    assertThat(sizes.findValuesAsText("name")).contains("edit_rows", "record_rows");
    assertThat(sizes.findValues("bytes").stream().mapToLong(JsonNode::asLong).sum())
        .isBetween(whole.length / 2L, (long) whole.length);
  }

  @Test
  void showsAWorldOfAnyNameWithItsThumbnail() throws IOException {
    try (World world = Saves.in(saves).create("My World", Worlds.SPEC)) {
      world.setThumbnail(new byte[] {1, 2, 3});
    }
    Files.createFile(Files.createDirectory(saves.resolve(".old")).resolve("world.db"));

    assertThat(lab.ask("slots").get("slots").findValuesAsText("state"))
        .containsExactly("misnamed", "ok");
    assertThat(lab.ask("thumbnail", "slot", "My World").binaryValue()).containsExactly(1, 2, 3);
  }

  @Test
  void opensWhereTheBuildsAreWithOrWithoutHistory() throws IOException {
    Village.ruined(saves, "bob");
    assertThat(Json.MAPPER.treeToValue(lab.ask("start").get("focus"), Box.class)).isEqualTo(HOUSE);

    Box stored = Box.of(1600, 0, -320, 1615, 15, -305).inDimension(-1);
    Saves.in(saves)
        .build(
            "imported",
            Worlds.SPEC,
            WorldOptions.defaults(),
            world -> world.change("import").fill(stored, world.blockId("stone")).commit());
    JsonNode start = lab.ask("start", "slot", "imported");
    assertThat(Json.MAPPER.treeToValue(start.get("focus"), Box.class)).isEqualTo(stored);
    assertThat(start.get("dimensions")).hasToString("[-1]");
    assertThat(lab.ask("start", "dimension", 7).get("focus").isNull()).isTrue();
  }

  @Test
  void tellsWhoDestroyedWhoseHouse() throws IOException {
    Village.ruined(saves, "bob");

    JsonNode visits = lab.ask("activity", "box", AROUND).get("visits");
    assertThat(visits.findValuesAsText("actor")).containsExactly("bob", "alice");
    assertThat(visits.at("/0/owners")).hasToString("[{\"name\":\"alice\",\"count\":75}]");
    assertThat(visits.at("/1/destroyed").asInt()).isZero();

    assertThat(lab.picture(AROUND, null).findValuesAsText("label")).containsExactly("dug out");
    long before = lab.ask("moment", "time", "2024-05-01 12:30:00 UTC").get("revision").asLong();
    assertThat(lab.picture(AROUND, before).findValuesAsText("label")).containsExactly("planks");

    JsonNode block =
        lab.ask("block", "dimension", 0, "x", -4998, "y", 65, "z", 7002, "revision", 1);
    assertThat(block.get("name").asText()).isEqualTo("chest");
    assertThat(block.get("history").findValuesAsText("actor")).startsWith("bob", "alice");
  }

  @Test
  void saysWhenThePastShowsAChunkThatWasStoredSince() throws IOException {
    Box chunk = ChunkPos.of(0, 0, 0).box();
    try (World world = Worlds.open(saves)) {
      int[] blocks = new int[ChunkPos.VOLUME];
      for (String name : List.of("stone", "lava")) {
        Arrays.fill(blocks, world.blockId(name));
        world
            .change("game", NOON.plusSeconds(60 * world.revision()))
            .putChunks(chunk, blocks, StoredChunk.Origin.GENERATED)
            .commit();
      }
      world.change("bob", NOON.plusSeconds(120)).setBlock(0, 99, 0, world.blockId("sand")).commit();
    }
    for (long revision = 1; revision <= 4; revision++) {
      JsonNode block =
          lab.ask("block", "dimension", 0, "x", 1, "y", 1, "z", 1, "revision", revision);
      Outcome map =
          Cli.run(
              "map",
              saves.resolve("w"),
              saves.resolve("w.png"),
              "--time",
              NOON.plusSeconds(60 * (revision - 1)));
      assertThat(block.get("exact").asBoolean()).isEqualTo(revision > 1);
      assertThat(lab.picture(chunk, revision).get("exact").asBoolean()).isEqualTo(revision > 1);
      assertThat(map.err().contains("as they are today")).isEqualTo(revision == 1);
    }
  }

  @Test
  void aDoorThatIsShutAgainIsNotDestroyed() throws IOException {
    try (World world = Worlds.open(saves)) {
      world.change("alice", NOON).setBlock(0, 0, 0, world.blockId("shut")).commit();
      world.change("bob", NOON).setBlock(0, 0, 0, world.blockId("open")).commit();
      world.change("bob", NOON).setBlock(0, 0, 0, world.blockId("shut")).commit();
    }
    JsonNode bob = lab.ask("activity", "box", Box.of(0, 0, 0, 0, 0, 0)).at("/visits/0");
    assertThat(bob.get("placed").asInt()).isEqualTo(2);
    assertThat(bob.get("destroyed").asInt() + bob.get("destroyedOlder").asInt()).isZero();
  }

  @Test
  void activityGoesOnFromWhereItStopped() throws IOException {
    try (World world = Worlds.open(saves)) {
      for (int i = 0; i < 350; i++) {
        world.change("actor" + i).setBlock(i, 0, 0, world.blockId("stone")).commit();
      }
    }
    Box box = Box.of(0, 0, 0, 999, 0, 0);
    JsonNode first = lab.ask("activity", "box", box);
    JsonNode rest = lab.ask("activity", "box", box, "revision", first.get("next"));
    List<String> actors = new ArrayList<>(first.findValuesAsText("actor"));
    actors.addAll(rest.findValuesAsText("actor"));
    assertThat(actors).hasSize(350).doesNotHaveDuplicates();
    assertThat(rest.get("next").isNull()).isTrue();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theCommandOfAPreviewDoesWhatItShows() throws IOException {
    String actor = "--dry-run 'bob' $(exit) \u001b[2J\n\u00e9";
    Village.ruined(saves, actor);
    JsonNode preview = lab.ask("rollback", "box", AROUND, "actor", actor, "since", NOON.toString());
    assertThat(preview.get("restored").asInt()).isEqualTo(75);
    assertThat(preview.get("records").asInt()).isEqualTo(1);
    assertThat(preview.get("marks")).hasSize(25);
    assertThat(lab.ask("slot").at("/info/revision").asInt()).isEqualTo(2);

    assertThat(preview.get("command").asText()).matches("[ -~]+");
    assertThat(RunningLab.run(preview.get("command"))).contains("Restored 75");

    JsonNode block = lab.ask("block", "dimension", 0, "x", -4998, "y", 65, "z", 7002);
    assertThat(block.at("/records/0/value").asText()).isEqualTo("{\"diamonds\":3}");
  }

  @Test
  void pagesAndSearchesRecordsAndPlayers() throws IOException {
    try (World world = Worlds.open(saves)) {
      Village.build(world);
      Change change = world.change("server");
      for (int i = 0; i < 60; i++) {
        change.put(Village.CHESTS, "it's " + i, new Village.Chest(1000 + i));
      }
      change.commit();
    }
    assertThat(lab.ask("types").findValuesAsText("count")).containsExactly("61", "1");
    JsonNode first = lab.ask("records", "type", "chest");
    JsonNode rest = lab.ask("records", "type", "chest", "after", first.get("next"));
    assertThat(List.of(first.get("items").size(), rest.get("items").size()))
        .containsExactly(50, 11);
    assertThat(lab.ask("records", "type", "chest", "search", "1042").findValuesAsText("id"))
        .containsExactly("it's 42");
    assertThat(lab.ask("records", "type", "' OR 1 --").get("items")).isEmpty();

    JsonNode alice = lab.ask("players", "search", "LIC").at("/items/0");
    assertThat(alice.at("/items/0/item").asText()).isEqualTo("torch");
    assertThat(alice.at("/items/0/count").asInt()).isEqualTo(9);
    assertThat(lab.ask("players", "search", "nobody").get("items")).isEmpty();
  }

  @Test
  void followsAGameAndOutlivesItsWorld() throws Exception {
    try (World game = Worlds.open(saves)) {
      Village.build(game);
      assertThat(lab.picture(AROUND, null).findValuesAsText("label")).containsExactly("planks");
      Village.tearDown(game, "bob");
      assertThat(lab.picture(AROUND, null).findValuesAsText("label")).containsExactly("dug out");
    }
    // Only the last connection removes the log, so the lab holds none.
    Worlds.eventually(() -> !Files.exists(saves.resolve("w/world.db-wal")));

    Saves.in(saves).care("w").restore(1);
    assertThat(lab.picture(AROUND, null).findValuesAsText("label")).containsExactly("planks");

    Saves.in(saves).delete("w");
    assertThat(lab.ask("slot").get("state").asText()).isEqualTo("missing");
    assertThat(lab.refusal(404, "start")).contains("no world 'w'");
    assertThat(saves).isEmptyDirectory();
  }
}
