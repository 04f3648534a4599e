package dev.worldstore.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A record written with more fields is loaded, changed and saved by a game that knows fewer. */
@Tag("contract")
class UnknownFieldsTest {
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Stack(String item, int count) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Chest(@JsonAlias("label") String name, List<Stack> stacks, Stack hand) {}

  private static final RecordType<Chest> CHESTS =
      RecordType.json("chest", 1, Chest.class)
          .withItems(
              (chest, rename) ->
                  chest.stacks == null
                      ? chest
                      : new Chest(
                          chest.name,
                          chest.stacks.stream()
                              .map(s -> new Stack(rename.apply(s.item), s.count))
                              .toList(),
                          chest.hand));
  private static final BlockPos BLOCK = BlockPos.of(0, 0, 0);
  private static final String SWORD = "{'item':'sword','count':1}";
  private static final String FIERY = "{'item':'sword','count':1,'rune':'fire'}";

  @TempDir Path saves;
  private final List<Warning> warnings = new CopyOnWriteArrayList<>();
  private World world;

  /** Stores rows, given as id and JSON, and opens the world as the game that knows less. */
  private void open(String type, String... rows) throws IOException {
    RecordType<JsonNode> raw = RecordType.json(type, 1, JsonNode.class);
    ObjectMapper mapper =
        JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    try (World modded = Worlds.open(saves)) {
      for (int i = 0; i < rows.length; i += 2) {
        JsonNode value = mapper.readTree(rows[i + 1].replace('\'', '"'));
        Change change = modded.change("mod");
        (rows[i].equals("@") ? change.attach(raw, BLOCK, value) : change.put(raw, rows[i], value))
            .commit();
      }
    }
    world = Worlds.open(saves, Worlds.warningsTo(warnings).withItemRename("board", "plank"));
  }

  @AfterEach
  void close() {
    try (World closing = world) {
      Worlds.assertConsistent(closing);
    }
  }

  private List<String> stored() {
    return world.rawRecords(null, 99).stream().map(row -> row.json().replace('"', '\'')).toList();
  }

  private Chest get(String id) {
    return world.get(CHESTS, id).orElseThrow();
  }

  /** Warnings come in order, so one that was not expected shows among those that were. */
  private void assertWarnedOf(Warning.Kind kind, String... ids) {
    Worlds.eventually(() -> warnings.size() >= ids.length);
    assertThat(warnings).allMatch(warning -> warning.kind() == kind);
    assertThat(warnings).extracting(warning -> warning.record().id()).containsExactly(ids);
  }

  @Test
  void theyGoWhereTheirObjectGoes_andNeverToItsLookAlike() throws IOException {
    String bow = "{'item':'bow','count':1,'power':[1.50,{'a':null}]}";
    open(
        "chest",
        "a",
        "{'stacks':[" + SWORD + "," + FIERY + "],'hand':" + bow + "}",
        "b",
        "{}",
        "c",
        "{'hand':" + FIERY + "}");
    Chest a = get("a");
    world
        .change("game")
        .put(CHESTS, "a", new Chest(null, List.of(a.stacks.get(1)), new Stack("bow", 1)))
        .put(CHESTS, "b", new Chest(null, null, a.hand))
        .commit();
    Chest rebuilt = new Chest(null, null, new Stack(get("c").hand.item, 1));
    world.change("abandoned").put(CHESTS, "a", rebuilt);
    world.change("game").put(CHESTS, "c", rebuilt).commit();
    assertThat(stored())
        .containsExactly(
            "{'stacks':[" + FIERY + "],'hand':{'item':'bow','count':1}}",
            "{'hand':" + bow + "}",
            "{'hand':" + SWORD + "}");
    assertWarnedOf(Warning.Kind.UNKNOWN_FIELDS, "c");
    assertThat(warnings.get(0).message()).contains("[rune]");
  }

  @Test
  void aRecordsOwn_stayWithItsId_whenTheGameBuildsItAnewOrPutsItUnread() throws IOException {
    open("chest", "a", "{'label':'x','lock':1}", "b", "{'lock':2}");
    Chest shared = new Chest(get("a").name + "y", null, null);
    for (int i = 0; i < 2; i++) {
      world
          .change("game")
          .put(CHESTS, "a", shared)
          .put(CHESTS, "a", shared)
          .put(CHESTS, "b", shared)
          .put(CHESTS, "c", shared)
          .commit();
    }
    assertThat(stored())
        .containsExactly("{'name':'xy','lock':1}", "{'name':'xy','lock':2}", "{'name':'xy'}");
  }

  @Test
  void aValueFromAnotherRecord_inheritsNothing() throws IOException {
    open("chest", "a", "{'name':'a','lock':1}", "b", "{'name':'b'}");
    Chest b = get("b");
    Chest a = get("a");
    world.change("game").put(CHESTS, "a", b).put(CHESTS, "b", a).commit();
    assertThat(stored()).containsExactly("{'name':'b'}", "{'name':'a','lock':1}");
  }

  @Test
  void theFieldsOfARecordThatWent_neverComeBack() throws IOException {
    open("chest", "@", "{'loot':1}", "a", "{'loot':2}", "b", "{'loot':3}");
    assertThat(world.repository(CHESTS).scan(null, 9)).hasSize(3);
    Chest fresh = new Chest(null, null, null);
    world
        .change("game")
        .delete(CHESTS, "a")
        .put(CHESTS, "a", fresh)
        .put(CHESTS, "a", fresh)
        .commit();
    world.change("game").delete(CHESTS, "b").setBlock(0, 0, 0, world.blockId("air")).commit();
    world.change("game").put(CHESTS, "b", fresh).attach(CHESTS, BLOCK, fresh).commit();
    assertThat(stored()).containsExactly("{}", "{}", "{}");
  }

  @Test
  void theySurviveAStepAndARename_butNotTheStepThatRemovesThem() throws IOException {
    open("chest", "a", "{'old':1,'mod':2,'stacks':[{'item':'board','count':1,'dye':3}]}");
    RecordType<Chest> next =
        RecordType.json("chest", 2, Chest.class)
            .withUpgrade(1, json -> json.remove("old"))
            .withItems(
                (chest, rename) ->
                    new Chest(
                        null, List.of(new Stack(rename.apply(chest.stacks.get(0).item), 1)), null));
    assertThat(world.upgradeRecords(next)).isOne();
    assertThat(stored()).containsExactly("{'stacks':[{'item':'plank','count':1,'dye':3}],'mod':2}");
  }

  @Test
  void aPlayerKeepsThem() throws IOException {
    open(
        "player",
        "a",
        "{'dimension':0,'x':0,'y':0,'z':0,'yaw':0,'pitch':0,'health':9,'hunger':9,'oxygen':9,"
            + "'hotbarSlot':0,'slots':9,'mana':7,'fields':{'mana':1},"
            + "'items':[{'slot':0,'item':'board','count':1,'rune':'fire'}]}");
    Player player = world.get(Player.TYPE, "a").orElseThrow();
    Player next =
        player
            .withField("mana", null)
            .withItem(5, player.items().get(0))
            .withItem(0, Player.Item.of("plank", 1));
    world.change("game").put(Player.TYPE, "a", next).commit();
    assertThat(stored().get(0))
        .contains("{'slot':0,'item':'plank','count':1,'data':''}")
        .contains("{'slot':5,'item':'plank','count':1,'data':'','rune':'fire'}")
        .endsWith("'fields':{},'mana':7}");
  }

  @Test
  void aPutThatHasNoRoomForThem_isRefused() throws IOException {
    open("chest", "a", "{'mod':'" + "m".repeat(3 << 20) + "'}");
    Chest grown = new Chest("x".repeat(1 << 20), get("a").stacks, null);
    assertThatThrownBy(() -> world.change("game").put(CHESTS, "a", grown))
        .isInstanceOf(WorldStoreException.LimitExceeded.class)
        .hasMessageContaining("with its unknown fields");
  }

  @Test
  void aPutThatNoLoadWentBefore_warnsOfThoseItDrops_atAnyDepth() throws IOException {
    String plain = "{'name':'x','hand':" + SWORD + "}";
    open(
        "chest",
        "a",
        "{'lock':1}",
        "b",
        "{'stacks':[" + SWORD + "," + FIERY + "]}",
        "known",
        plain,
        "deleted",
        "{'lock':2}");
    Chest fresh = new Chest(null, List.of(new Stack("hoe", 1)), null);
    world
        .change("game")
        .put(CHESTS, "known", fresh)
        .delete(CHESTS, "deleted")
        .put(CHESTS, "deleted", fresh)
        .commit();
    world.change("game").put(CHESTS, "a", fresh).put(CHESTS, "a", fresh).commit();
    assertWarnedOf(Warning.Kind.UNKNOWN_FIELDS, "a");
    world.change("game").put(CHESTS, "b", fresh).commit();
    assertWarnedOf(Warning.Kind.UNKNOWN_FIELDS, "a", "b");
    assertThat(warnings.get(1).message()).contains("[rune]");
  }

  @Test
  void aRecordThatIsAStack_passesThemOnlyToTheSameItem() throws IOException {
    open("hand", "a", FIERY, "b", FIERY);
    RecordType<Stack> hands =
        RecordType.json("hand", 1, Stack.class)
            .withItems((stack, rename) -> new Stack(rename.apply(stack.item), stack.count));
    assertThat(world.repository(hands).scan(null, 9)).hasSize(2);
    world
        .change("game")
        .put(hands, "a", new Stack("sword", 2))
        .put(hands, "b", new Stack("hoe", 1))
        .commit();
    assertThat(stored())
        .containsExactly("{'item':'sword','count':2,'rune':'fire'}", "{'item':'hoe','count':1}");
    assertWarnedOf(Warning.Kind.UNKNOWN_FIELDS, "b");
  }

  static class Frame {
    @JsonAlias("turn")
    int angle;

    @JsonUnwrapped(prefix = "held_")
    Held held;
  }

  /** No record, because Jackson 2.15 cannot unwrap one under a prefix. */
  static class Held {
    String item;
    int count;
  }

  static class Wall {
    @JsonUnwrapped Frame frame;
  }

  @Test
  void thoseBesideAnUnwrappedField_stayUntilOneOfItsObjectsIsReplaced() throws IOException {
    String held = "'held_item':'map','held_count':1";
    String unknown = "'glow':[{}],'held_rune':2.50";
    String row = "{" + unknown + "," + held + "}";
    open("wall", "a", "{'turn':1," + held + "}", "b", row, "c", row);
    RecordType<Wall> walls = RecordType.json("wall", 1, Wall.class);
    Map<String, Wall> loaded = world.repository(walls).scan(null, 9);
    loaded.get("b").frame.angle = 5;
    loaded.get("c").frame.held = loaded.get("a").frame.held;
    loaded.forEach((id, wall) -> world.change("game").put(walls, id, wall).commit());
    assertThat(stored())
        .containsExactly(
            "{'angle':1," + held + "}",
            "{'angle':5," + held + "," + unknown + "}",
            "{'angle':0," + held + "}");
    assertWarnedOf(Warning.Kind.UNKNOWN_FIELDS, "c");
    assertThat(warnings.get(0).message()).contains("[glow, held_rune]");
  }

  static class Enchanted extends Held {
    int level;
  }

  static class Stand {
    @JsonUnwrapped
    @JsonDeserialize(as = Enchanted.class)
    Held held;
  }

  @Test
  void theFieldsOfAnUnwrappedSubclass_areNotTakenForUnknownOnes() throws IOException {
    open("stand", "a", "{'item':'bow','count':1,'level':1,'glow':true}");
    RecordType<Stand> stands = RecordType.json("stand", 1, Stand.class);
    Stand stand = world.get(stands, "a").orElseThrow();
    ((Enchanted) stand.held).level = 2;
    world.change("game").put(stands, "a", stand).commit();
    assertThat(stored()).containsExactly("{'item':'bow','count':1,'level':2,'glow':true}");
  }

  sealed interface Part {}

  record Leg(int length) implements Part {}

  @Test
  void aRecordThatCannotLoad_isLeftOutByName_andEndsNoPageEarly() throws IOException {
    String leg = "{'@type':'Leg','length':1}";
    String wing = "{'@type':'Wing'}";
    open("part", "@", wing, "a", leg, "b", wing, "c", wing, "d", leg, "e", leg);
    RecordType<Part> parts = RecordType.json("part", 1, Part.class);
    assertThat(world.repository(parts).scan("a", 1)).containsOnlyKeys("d");
    assertThat(world.readArea(Box.of(BLOCK)).attached(parts)).isEmpty();
    assertWarnedOf(Warning.Kind.RECORD_SKIPPED, "b", "c", "@0:0,0,0");
    assertThat(world.repository(parts).scan(null, 2)).containsOnlyKeys("a", "d");
    assertThatThrownBy(() -> world.get(parts, "b")).hasMessageContaining("no subtype 'Wing'");
    assertThat(stored()).containsExactly(wing, leg, wing, wing, leg, leg);
  }
}
