package dev.worldstore.lab;

import static dev.worldstore.lab.Village.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Contents, the history of records, and moves of items. */
class LabItemsTest extends WithLab {
  record Pile(String name, int amount) {}

  record Bag(List<Pile> piles) {}

  record Crate(String label, Bag bag) {
    static Crate of(String label, int gems) {
      return new Crate(label, new Bag(List.of(new Pile("gem", gems))));
    }
  }

  static final RecordType<Crate> CRATES =
      RecordType.json("crate", 1, Crate.class).withStacks("bag.piles", "name", "amount");
  static final BlockPos AT = BlockPos.of(1, 2, 3);
  static final String ID = "@0:1,2,3";

  static Player holding(int gems) {
    return Player.NEW.withItem(2, Player.Item.of("gem", gems));
  }

  /** Alice fills a crate with 50 gems. Eve takes 30, hands bob 10 of them, and mines 5 more. */
  private void theft() {
    try (World world = Worlds.open(saves)) {
      world
          .change("alice", NOON)
          .setBlock(1, 2, 3, world.blockId("crate[open=false]"))
          .attach(CRATES, AT, Crate.of("mine", 50))
          .commit();
      world
          .change("eve", NOON)
          .setBlock(1, 2, 3, world.blockId("crate[open=true]"))
          .attach(CRATES, AT, Crate.of("mine", 50))
          .commit();
      world
          .change("eve", NOON)
          .attach(CRATES, AT, Crate.of("ha", 20))
          .put(Player.TYPE, "eve", holding(20))
          .put(Player.TYPE, "bob", holding(10))
          .commit();
      world.change("eve", NOON).put(Player.TYPE, "eve", holding(25)).commit();
    }
  }

  static List<String> transfers(JsonNode answer) {
    return answer.findValues("transfer").stream()
        .map(
            move ->
                move.at("/from/id").asText()
                    + " > "
                    + move.at("/to/id").asText()
                    + ": "
                    + move.get("count"))
        .toList();
  }

  @Test
  void pairsLossesWithGainsAndNamesWhoTookFromWhom() throws IOException {
    theft();
    JsonNode moves = lab.ask("moves");
    assertThat(transfers(moves))
        .containsExactlyInAnyOrder(ID + " > bob: 10", ID + " > eve: 20", " > " + ID + ": 50");
    assertThat(moves.at("/takers/0/actor").asText()).isEqualTo("eve");
    assertThat(moves.at("/takers/0/owners")).hasToString("[{\"name\":\"alice\",\"count\":30}]");

    JsonNode gems = lab.ask("moves", "actor", "EVE", "item", " Gem", "everyday", true);
    assertThat(transfers(gems)).hasSize(3).startsWith(" > eve: 5");
    assertThat(gems.get("holders").findValuesAsText("count")).containsExactly("25", "20", "10");
    assertThat(lab.ask("moves", "item", "coal").get("rows")).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theCommandOfAnItemPreviewDoesWhatItShows() throws IOException {
    theft();
    assertThat(lab.refusal(400, "rollback", "items", true)).contains("an area, an actor or a time");
    JsonNode preview = lab.ask("rollback", "actor", "Eve", "items", true);
    assertThat(preview.get("items").asInt()).isEqualTo(30);
    assertThat(preview.get("shortfalls").findValuesAsText("reason")).containsExactly("NO_SOURCE");
    assertThat(RunningLab.run(preview.get("command"))).contains("Returned 30 items");
    assertThat(lab.ask("record", "type", "crate", "id", ID).at("/now/stacks/0/count").asInt())
        .isEqualTo(50);
  }

  @Test
  void aVersionTellsItsItemsApartFromItsOtherFields() throws IOException {
    theft();
    JsonNode newest = lab.ask("record", "type", "crate", "id", ID).at("/versions/0");
    assertThat(newest.at("/items/0/count").asInt()).isEqualTo(-30);
    assertThat(newest.get("fields").findValuesAsText("path")).containsExactly("label");
    assertThat(newest.at("/fields/0/from").asText()).isEqualTo("\"mine\"");
  }

  @Test
  void versionsAreChosenAsMovesAre() {
    theft();
    try (World world = Saves.in(saves).openReadOnly("w")) {
      RecordHistory records = world.history().records();
      History.Filter all = History.Filter.all();
      assertThat(
              records
                  .versions(CRATES.key(ID), all.by("alice"))
                  .map(RecordHistory.Version::revision))
          .containsExactly(1L);
      assertThat(
              records
                  .versions(CRATES.key(ID), all.revisions(3, 9))
                  .map(RecordHistory.Version::revision))
          .containsExactly(3L);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void versionsAndMovesGoOnFromWhereTheyStopped() throws IOException {
    try (World world = Worlds.open(saves)) {
      for (int gems = 1; gems <= 130; gems++) {
        world.change("alice").put(CRATES, "--help", Crate.of("", gems)).commit();
      }
    }
    JsonNode first = lab.ask("moves");
    JsonNode rest = lab.ask("moves", "revision", first.get("next"));
    assertThat(List.of(first.get("rows").size(), rest.get("rows").size())).containsExactly(100, 30);

    JsonNode next = lab.ask("record", "type", "crate", "id", "--help").get("next");
    JsonNode older =
        lab.ask("record", "type", "crate", "id", "--help", "revision", next).at("/versions/0");
    assertThat(older.at("/record/stacks/0/count").asInt()).isEqualTo(110);
    RunningLab.run(older.get("command"));
    assertThat(lab.ask("records", "type", "crate").at("/items/0/stacks/0/count").asInt())
        .isEqualTo(110);
  }

  @Test
  void showsWhatAMobWearsAndAChestThatTheFirstReleaseImported() throws IOException {
    CompoundBinaryTag.Builder item =
        CompoundBinaryTag.builder().putString("id", "minecraft:pumpkin").putByte("Count", (byte) 7);
    CompoundBinaryTag none = CompoundBinaryTag.empty();
    CompoundBinaryTag zombie =
        none.putString("id", "minecraft:zombie")
            .put("ArmorItems", ListBinaryTag.from(List.of(none, none, none, item.build())));
    ByteArrayOutputStream chest = new ByteArrayOutputStream();
    BinaryTagIO.writer()
        .write(
            none.putString("id", "minecraft:chest")
                .put("Items", ListBinaryTag.from(List.of(item.putByte("Slot", (byte) 4).build()))),
            chest);
    try (World world = Worlds.open(saves)) {
      world
          .change("import")
          .put(NbtRecord.ENTITY, "z", NbtRecord.of(zombie, 0).withPosition(Position.of(0, 0, 0)))
          .attach(RecordType.bytes("block_entity", 1), AT, chest.toByteArray())
          .commit();
    }
    assertThat(lab.ask("records", "type", "entity").at("/items/0/stacks").toString())
        .contains("\"slot\":\"head\",\"item\":\"minecraft:pumpkin\",\"count\":7");
    assertThat(lab.ask("records", "type", "block_entity").at("/items/0/stacks").toString())
        .contains("\"slot\":\"4\",\"item\":\"minecraft:pumpkin\",\"count\":7");
  }
}
