package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("contract")
class PlayerTest {
  private static final RecordType<Player> PLAYERS =
      Player.type(PlayerRules.DEFAULT.withStackLimits(Map.of("dirt", 64, "sword", 1)));

  @TempDir static Path saves;
  private static World world;

  @BeforeAll
  static void open() {
    world = Worlds.open(saves);
  }

  @AfterAll
  static void close() {
    world.close();
  }

  @Test
  void aNewPlayer_hasTheDefaults() {
    Player player = Player.NEW;
    assertThat(player.position()).isEqualTo(Position.of(0, 64, 0));
    assertThat(List.of(player.health(), player.hunger(), player.oxygen())).containsOnly(20.0);
    assertThat(player.slots()).isEqualTo(41);
    assertThat(player.items()).isEmpty();
  }

  @Test
  void aPlayer_comesBackWholeAndShowsInTheViews() {
    Player alice =
        Player.NEW
            .withPosition(new Position(1, 0.1, 70, -3.5))
            .withLook(1.5, -0.25)
            .withRotation(new Player.Rotation(0, 0, 0.01, 0))
            .withHealth(7.5)
            .withHunger(0)
            .withOxygen(3)
            .withHotbarSlot(8)
            .withField("xp", 12)
            .withField("quests", List.of("a", Map.of("b", true)))
            .withItem(0, Player.Item.of("dirt", 64))
            .withItem(40, new Player.Item("sword", 1, "{\"wear\":3}"));
    world.change("a").put(PLAYERS, "alice", alice).commit();
    world.flush();
    assertThat(world.get(PLAYERS, "alice")).contains(alice);
    assertThat(
            Sqlite3.query(
                Worlds.database(saves),
                "SELECT id, x, y, z, health FROM players WHERE id = 'alice';"
                    + "SELECT player, slot, item, count FROM player_items WHERE player = 'alice'"))
        .containsExactly("alice|0.1|70.0|-3.5|7.5", "alice|0|dirt|64", "alice|40|sword|1");
  }

  static Stream<Arguments> badPlayers() {
    Player player = Player.NEW;
    return Stream.of(
        arguments("position.y", player.withPosition(Position.of(0, Double.NaN, 0))),
        arguments("pitch", player.withLook(0, Double.POSITIVE_INFINITY)),
        arguments("rotation", player.withRotation(new Player.Rotation(0, 0, 0.0099, 0))),
        arguments("health is 20.5", player.withHealth(20.5)),
        arguments("hunger is -1", player.withHunger(-1)),
        arguments("oxygen is NaN", player.withOxygen(Double.NaN)),
        arguments("hotbarSlot is 9", player.withHotbarSlot(9)),
        arguments("slot is 41", player.withItem(41, Player.Item.of("dirt", 1))),
        arguments("items[3].item is 'gold'", player.withItem(3, Player.Item.of("gold", 1))),
        arguments("items[3].count is 2", player.withItem(3, Player.Item.of("sword", 2))),
        arguments("items[3].count is 0", player.withItem(3, Player.Item.of("dirt", 0))),
        arguments("fields.speed", player.withField("speed", List.of(Double.NaN))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("badPlayers")
  void aBadPlayer_isRefusedNamingTheField(String field, Player player) {
    assertThatThrownBy(() -> world.change("a").put(PLAYERS, "bad", player))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContaining(field);
  }

  @Test
  void aSavedPlayerThatBreaksTheRules_isRefusedOnLoadAndLeftAsItIs() {
    Player rich = Player.NEW.withItem(5, Player.Item.of("gold", 99));
    world.change("a").put(Player.TYPE, "rich", rich).commit();
    world.flush();
    assertThatThrownBy(() -> world.get(PLAYERS, "rich"))
        .hasMessageContaining("player 'rich'")
        .hasMessageContaining("items[5].item");
    assertThat(world.get(Player.TYPE, "rich")).contains(rich);
  }

  @Test
  void aPlayerOfAnotherVersionOrShape_isRefusedOnLoad(@TempDir Path other) {
    for (int version : List.of(1, 2)) {
      try (World raw = Worlds.open(other)) {
        raw.change("a")
            .put(
                RecordType.json("player", version, Map.class),
                "v" + version,
                Map.of("items", List.of()))
            .commit();
      }
    }
    try (World game = Worlds.open(other)) {
      assertThatThrownBy(() -> game.get(PLAYERS, "v1"))
          .hasMessageContaining("dimension is missing");
      assertThatThrownBy(() -> game.get(PLAYERS, "v2"))
          .hasMessageContaining("player 'v2'")
          .hasMessageContaining("version");
    }
  }

  @Test
  void eachRule_movesItsOwnBound(@TempDir Path folder) {
    PlayerRules rules =
        PlayerRules.DEFAULT
            .withMaxHealth(100)
            .withMaxHunger(50)
            .withMaxOxygen(300)
            .withHotbarSlots(12);
    RecordType<Player> type = Player.type(rules);
    Player full = Player.NEW.withHealth(100).withHunger(50).withOxygen(300).withHotbarSlot(11);
    try (World own = Worlds.open(folder)) {
      own.change("a").put(type, "a", full).commit();
      assertThat(own.get(type, "a")).contains(full);
      for (Player past :
          List.of(
              full.withHealth(101),
              full.withHunger(51),
              full.withOxygen(301),
              full.withHotbarSlot(12))) {
        assertThatThrownBy(() -> own.change("a").put(type, "a", past))
            .isInstanceOf(WorldStoreException.Invalid.class);
      }
    }
    assertThatThrownBy(() -> rules.withMaxHealth(Double.NaN)).hasMessageContaining("NaN");
    assertThatThrownBy(() -> rules.withHotbarSlots(0)).hasMessageContaining("hotbar");
  }
}
