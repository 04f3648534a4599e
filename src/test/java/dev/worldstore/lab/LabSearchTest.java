package dev.worldstore.lab;

import static dev.worldstore.lab.Village.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Box;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.World;
import dev.worldstore.cli.output.Json;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Finding names, records and whole visits. */
class LabSearchTest extends WithLab {
  @Test
  void aSearchKnowsTheCasesOfEveryAlphabetAndNoWildcard() throws IOException {
    List<String> ids =
        List.of(
            "\u00c9mile", "E\u0301lise", "\u0418\u0432\u0430\u043d", "a*b", "a[b]", "a^b", "axb");
    try (World world = Worlds.open(saves)) {
      ids.forEach(id -> world.change("server").put(Player.TYPE, id, Player.NEW).commit());
    }
    List<String> typed =
        List.of("\u00e9MILE\u00a0", "\u00e9li", " \u0438\u0412", "A*", "[B]", "^", "AX");
    for (int i = 0; i < ids.size(); i++) {
      assertThat(lab.ask("players", "search", typed.get(i)).findValuesAsText("id"))
          .containsExactly(ids.get(i));
    }
    assertThat(lab.ask("records", "type", "player", "search", "\u00e9mile").findValuesAsText("id"))
        .containsExactly(ids.get(0));
    assertThat(lab.refusal(400, "players", "search", "a".repeat(256))).contains("255");
  }

  @Test
  void aWholeNameWinsOverAPartOfOne() throws IOException {
    try (World world = Worlds.open(saves)) {
      world.change("Ann").setBlock(7, 0, 0, world.blockId("stone")).commit();
      world
          .change("server")
          .put(Player.TYPE, "anna", Player.NEW.withPosition(Position.of(1, 0, 0)))
          .put(
              Player.TYPE,
              "0f3a",
              Player.NEW.withPosition(Position.of(2, 0, 0)).withField("name", "Hannah"))
          .commit();
    }
    for (Map.Entry<String, Integer> x :
        Map.of("ann", 7, "ANNA", 1, "hannah", 2, "0f3a", 2, "nn", 1).entrySet()) {
      assertThat(lab.ask("whereabouts", "name", x.getKey()).at("/place/x").asInt())
          .as(x.getKey())
          .isEqualTo(x.getValue());
    }
    assertThat(lab.ask("whereabouts", "name", "nn").get("others")).hasToString("[\"Hannah\"]");
    assertThat(lab.refusal(404, "whereabouts", "name", "zoe")).contains("zoe");
  }

  @Test
  void aVisitIsFollowedForHoursAndEndsAtAPauseOrAGap() throws IOException {
    try (World world = Worlds.open(saves)) {
      int lava = world.blockId("lava");
      for (int step = -40; step <= 40; step++) {
        world.change("bob", NOON.plusSeconds(300L * step)).setBlock(20 * step, 0, 0, lava).commit();
      }
      world.change("bob", NOON).setBlock(0, 0, 25, lava).commit();
      world.change("bob", NOON.plusSeconds(300 * 43)).setBlock(801, 0, 0, lava).commit();
      world.change("carl", NOON).setBlock(0, 1, 0, lava).commit();
    }
    JsonNode visit =
        lab.ask(
            "visit", "actor", "bob", "box", Box.of(0, 0, 0, 0, 0, 0), "since", NOON, "until", NOON);
    assertThat(Json.MAPPER.treeToValue(visit.get("box"), Box.class))
        .isEqualTo(Box.of(-800, 0, 0, 800, 0, 0));
    assertThat(visit.get("edits").asInt()).isEqualTo(81);
  }

  @Test
  void aHoleInGeneratedLandIsSaidToFillAgain() throws IOException {
    try (World world = Worlds.open(saves)) {
      world
          .change("bob")
          .setBlock(0, 0, 0, world.blockId("air"))
          .setBlock(1, 0, 0, world.blockId("tnt"))
          .commit();
    }
    JsonNode preview = lab.ask("rollback", "actor", "bob");
    assertThat(preview.get("coming").findValuesAsText("name")).containsExactly("generated terrain");
    assertThat(preview.get("going").findValuesAsText("name")).containsExactly("tnt");
  }
}
