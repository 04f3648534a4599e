package dev.worldstore.lab;

import static dev.worldstore.lab.LabItemsTest.AT;
import static dev.worldstore.lab.LabItemsTest.CRATES;
import static dev.worldstore.lab.LabItemsTest.ID;
import static dev.worldstore.lab.LabItemsTest.holding;
import static dev.worldstore.lab.LabItemsTest.transfers;
import static dev.worldstore.lab.Village.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.World;
import dev.worldstore.lab.LabItemsTest.Crate;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whom the lab names as a thief, and whom as the victim. */
class LabTheftsTest extends WithLab {
  private static void place(World world, String actor) {
    world
        .change(actor, NOON)
        .setBlock(AT, world.blockId("crate"))
        .attach(CRATES, AT, Crate.of(actor, 50))
        .commit();
  }

  private static void smash(World world, String actor) {
    world.change(actor, NOON).setBlock(AT, world.blockId("air")).commit();
  }

  private static void take(World world, String actor, int left) {
    world
        .change(actor, NOON)
        .attach(CRATES, AT, Crate.of("", left))
        .put(Player.TYPE, actor, holding(1))
        .commit();
  }

  /** Returns who is said to have taken from whom, oldest first. */
  private List<String> thefts() throws IOException {
    List<String> thefts = new ArrayList<>();
    for (JsonNode row : lab.ask("moves").get("rows")) {
      if (row.hasNonNull("takenFrom")) {
        thefts.add(0, row.at("/transfer/actor").asText() + " < " + row.get("takenFrom").asText());
      }
    }
    return thefts;
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollback", "rollback-ann", "ann", "point", "server"})
  void aContainerThatComesBackKeepsItsOwner(String how) throws IOException {
    try (World world = Worlds.open(saves)) {
      place(world, "ivo");
      world.savePoints().save("before");
      smash(world, "mallory");
      switch (how) {
        case "point" -> world.savePoints().returnTo("before");
        case "server" -> place(world, "server");
        default -> world.history().rollback(History.Filter.all().by("mallory"), how);
      }
      take(world, "ivo", 49);
      take(world, "eve", 48);
    }
    assertThat(thefts()).containsExactly("mallory < ivo", "eve < ivo");
  }

  @Test
  void aContainerInThePlaceOfAnotherIsItsPlacersUntilTheRollback() throws IOException {
    try (World world = Worlds.open(saves)) {
      place(world, "ivo");
      smash(world, "mallory");
      place(world, "mallory");
      take(world, "mallory", 49);
      take(world, "bob", 48);
      world
          .history()
          .rollback(History.Filter.all().by("mallory"), "ann", History.RollbackOption.FORCE);
      take(world, "ivo", 49);
      take(world, "eve", 48);
    }
    assertThat(thefts()).containsExactly("mallory < ivo", "bob < mallory", "eve < ivo");
  }

  @Test
  void theGameNeitherOwnsNorSteals() throws IOException {
    try (World world = Worlds.open(saves)) {
      place(world, "server");
      take(world, "eve", 49);
      smash(world, "eve");
      place(world, "ivo");
      take(world, "server", 49);
      take(world, "rollback", 48);
    }
    assertThat(thefts()).isEmpty();
  }

  @Test
  void aRollbackNeitherBuildsNorDestroys() throws IOException {
    try (World world = Worlds.open(saves)) {
      Village.build(world);
      world.change("bob", NOON).fill(Village.HOUSE, world.blockId("lava")).commit();
      world.history().rollback(History.Filter.all().by("bob"), "rollback");
      Village.tearDown(world, "eve");
    }
    JsonNode visits = lab.ask("activity", "box", Village.AROUND).get("visits");
    assertThat(visits.findValuesAsText("actor")).containsExactly("eve", "rollback", "bob", "alice");
    assertThat(visits.at("/0/owners")).hasToString("[{\"name\":\"alice\",\"count\":75}]");
    assertThat(visits.findValuesAsText("destroyed")).containsExactly("75", "0", "75", "0");
    assertThat(visits.findValuesAsText("destroyedOlder")).containsOnly("0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMoveThatWasSavedInTwoChangesIsOne(boolean gainFirst) throws IOException {
    try (World world = Worlds.open(saves)) {
      place(world, "ivo");
      world.change("eve", NOON.plusSeconds(1)).put(Player.TYPE, "eve", holding(5)).commit();
      world.change("bob", NOON.plusSeconds(2)).put(Player.TYPE, "bob", holding(30)).commit();
      for (int i = 0; i < 2; i++) {
        var change = world.change("eve", NOON.plusSeconds(3 + i));
        if (gainFirst == (i == 0)) {
          change.put(Player.TYPE, "eve", holding(35)).commit();
        } else {
          change.attach(CRATES, AT, Crate.of("ivo", 20)).commit();
        }
      }
    }
    JsonNode moves = lab.ask("moves");
    assertThat(transfers(moves)).containsExactly(ID + " > eve: 30", " > " + ID + ": 50");
    JsonNode since = moves.at("/takers/0/since");
    assertThat(since.asText()).isEqualTo(NOON.plusSeconds(3).toString());
    JsonNode preview = lab.ask("rollback", "actor", "eve", "since", since, "items", true);
    assertThat(preview.get("items").asInt()).isEqualTo(30);
  }

  @Test
  void aPageDoesNotEndWithinAMove() throws IOException {
    try (World world = Worlds.open(saves)) {
      place(world, "ivo");
      world.change("eve", NOON).attach(CRATES, AT, Crate.of("ivo", 20)).commit();
      world.change("bob", NOON).put(CRATES, "b", Crate.of("", 1)).commit();
      world.change("eve", NOON).put(CRATES, "e", Crate.of("", 30)).commit();
      for (int gems = 2; gems <= 100; gems++) {
        world.change("bob", NOON).put(CRATES, "b", Crate.of("", gems)).commit();
      }
    }
    JsonNode first = lab.ask("moves");
    assertThat(transfers(first)).hasSize(101).contains(ID + " > e: 30");
    assertThat(transfers(lab.ask("moves", "revision", first.get("next"))))
        .containsExactly(" > " + ID + ": 50");
  }

  @Test
  void aPlayersIdStandsForTheNameThatHistoryKnows() throws IOException {
    String id = "069a79f4-44e9-4726-a5be-fca90e38aaf5";
    try (World world = Worlds.open(saves)) {
      place(world, "ivo");
      world
          .change("Eve", NOON)
          .attach(CRATES, AT, Crate.of("ivo", 20))
          .put(Player.TYPE, id, holding(30).withField("name", "Eve"))
          .put(Player.TYPE, "ivo", Player.NEW.withField("name", "Eve"))
          .commit();
    }
    assertThat(transfers(lab.ask("moves", "actor", id))).containsExactly(ID + " > " + id + ": 30");
    assertThat(lab.ask("rollback", "actor", id, "items", true).get("command").asText())
        .endsWith("--actor Eve --items");
    assertThat(transfers(lab.ask("moves", "actor", "ivo"))).containsExactly(" > " + ID + ": 50");
  }
}
