package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.BlockPos;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A record written with more fields is loaded, changed and saved by a game that knows fewer. */
@Tag("contract")
class UnknownFieldsTest {
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Stack(String item, int count) implements Comparable<Stack> {
    @Override
    public int compareTo(Stack other) {
      return item.compareTo(other.item);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Chest(@JsonAlias("label") String name, List<Stack> stacks, Map<String, Stack> worn) {}

  private static final RecordType<Chest> CHESTS = RecordType.json("chest", 1, Chest.class);
  private static final RecordType<JsonNode> RAW = RecordType.json("chest", 1, JsonNode.class);

  @TempDir static Path saves;

  @BeforeAll
  static void create() {
    Worlds.open(saves).close();
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text.replace('\'', '"'));
  }

  private static <T> JsonNode resaved(RecordType<T> type, String stored, UnaryOperator<T> edit)
      throws IOException {
    try (World world = Worlds.open(saves)) {
      var raw = RecordType.json(type.name(), 1, JsonNode.class);
      world.change("new").delete(raw, "a").put(raw, "a", json(stored)).commit();
    }
    try (World world = Worlds.open(saves)) {
      T loaded = world.get(type, "a").orElseThrow();
      Runnable release = Worlds.stall(world);
      world.change("old").put(type, "a", loaded).commit();
      world.change("old").put(type, "a", edit.apply(loaded)).commit();
      release.run();
      Worlds.assertConsistent(world);
    }
    try (World world = Worlds.saves(saves).openReadOnly("w")) {
      return world
          .get(RecordType.json(type.name(), type.version(), JsonNode.class), "a")
          .orElseThrow();
    }
  }

  @Test
  void fieldsSurviveAtAnyDepthAndWhatTheGameRemovedStaysRemoved() throws IOException {
    assertThat(
            resaved(
                CHESTS,
                "{'label':'x','lock':{'key':[1,2]},'worn':{'hat':{'item':'cap','count':1,'dye':3},"
                    + "'lock':{'item':'boot','count':1,'dye':4}}}",
                chest -> new Chest(null, null, Map.of("hat", new Stack("cap", 2)))))
        .isEqualTo(json("{'lock':{'key':[1,2]},'worn':{'hat':{'item':'cap','count':2,'dye':3}}}"));
  }

  @Test
  void aListElementTakesItsFieldsAlong() throws IOException {
    List<Stack> next =
        List.of(
            new Stack("bow", 1), new Stack("gem", 2), new Stack("sword", 1), new Stack("gem", 9));
    assertThat(
            resaved(
                CHESTS,
                "{'stacks':[{'item':'axe','count':1,'u':0},{'item':'sword','count':1,'u':1},"
                    + "{'item':'gem','count':5,'u':2},{'item':'gem','count':2,'u':3}]}",
                chest -> new Chest(null, next, null)))
        .isEqualTo(
            json(
                "{'stacks':[{'item':'bow','count':1},{'item':'gem','count':2,'u':3},"
                    + "{'item':'sword','count':1,'u':1},{'item':'gem','count':9,'u':2}]}"));
  }

  static final class Shelf {
    SortedSet<Stack> stacks;
  }

  @Test
  void aSetsOwnOrderMixesNothingUp() throws IOException {
    String a = "{'item':'a','count':1,'u':1}";
    String b = "{'item':'b','count':1,'u':2}";
    assertThat(
            resaved(
                RecordType.json("shelf", 1, Shelf.class),
                "{'stacks':[" + b + "," + a + "]}",
                shelf -> shelf))
        .isEqualTo(json("{'stacks':[" + a + "," + b + "]}"));
  }

  @Test
  void whatAStepRemovedStaysRemoved() throws IOException {
    RecordType<Chest> type =
        RecordType.json("crate", 2, Chest.class).withUpgrade(1, json -> json.remove("old"));
    assertThat(resaved(type, "{'name':'x','old':1,'mod':2}", chest -> chest))
        .isEqualTo(json("{'name':'x','mod':2}"));
  }

  @Test
  void aPlayerKeepsThem() throws IOException {
    JsonNode saved =
        resaved(
            Player.TYPE,
            "{'dimension':0,'x':0,'y':0,'z':0,'yaw':0,'pitch':0,'health':9,'hunger':9,'oxygen':9,"
                + "'hotbarSlot':0,'slots':9,'mana':7,'fields':{'mana':1},"
                + "'items':[{'slot':0,'item':'sword','count':1,'rune':'fire'}]}",
            player ->
                player
                    .withField("mana", null)
                    .withItem(0, Player.Item.of("dirt", 1))
                    .withItem(5, Player.Item.of("sword", 1)));
    assertThat(saved.get("mana").asInt()).isEqualTo(7);
    assertThat(saved.get("fields")).isEmpty();
    assertThat(saved.get("items"))
        .isEqualTo(
            json(
                "[{'slot':0,'item':'dirt','count':1,'data':''},"
                    + "{'slot':5,'item':'sword','count':1,'data':'','rune':'fire'}]"));
  }

  @Test
  void theFieldsOfARecordThatWentNeverComeBack(@TempDir Path own) throws IOException {
    BlockPos block = BlockPos.of(0, 0, 0);
    JsonNode stored = json("{'name':'x','loot':1}");
    try (World world = Worlds.open(own)) {
      world
          .change("new")
          .put(RAW, "a", stored)
          .put(RAW, "b", stored)
          .attach(RAW, block, stored)
          .commit();
    }
    try (World world = Worlds.open(own)) {
      Chest chest = world.get(CHESTS, "a").orElseThrow();
      world
          .change("old")
          .delete(CHESTS, "a")
          .put(CHESTS, "a", chest)
          .put(CHESTS, "a", chest)
          .commit();
      world.change("old").delete(CHESTS, "b").setBlock(0, 0, 0, world.blockId("air")).commit();
      world.change("old").put(CHESTS, "b", chest).attach(CHESTS, block, chest).commit();
      assertThat(Worlds.rows(world, "SELECT data FROM records"))
          .hasSize(3)
          .containsOnly("{\"name\":\"x\"}");
    }
  }
}
