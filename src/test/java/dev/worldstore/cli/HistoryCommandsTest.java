package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.SharedData;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandsTest {
  private static final String EDITS =
      """
      time,actor,x,y,z,block
      2015-10-24T09:00:00Z,alice,-1,2,3,wall
      2015-10-24T10:00:00Z,eve,-1,2,3,air
      2015-10-24T10:00:00Z,eve,7,2,3,lava
      2015-10-24T11:00:00Z,=bob,7,2,3,water
      """;

  @TempDir Path saves;

  @Test
  void historyListsWhatTheFiltersMatch() {
    Path world = apply();

    assertThat(Cli.run("history", world, "--at", "-1,2,3", "--format", "csv").successfulLines())
        .containsExactly(
            "revision,time,actor,dimension,x,y,z,old_block,new_block",
            "1,2015-10-24T09:00:00Z,alice,0,-1,2,3,,wall",
            "2,2015-10-24T10:00:00Z,eve,0,-1,2,3,wall,air");
    assertThat(Cli.json("history", world, "--newest-first", "--limit", 1).findValuesAsText("actor"))
        .containsExactly("=bob");
    assertThat(Cli.json("history", world, "--since", "2h")).isEmpty();
    assertThat(Cli.json("history", world, "--until", "2015-10-24T10:00Z")).hasSize(3);
    assertThat(Cli.json("history", world, "--block", "lava", "--revision", "3..")).hasSize(1);
    assertThat(Cli.json("history", world, "--box", "-9,0,0,9,9,9", "--dimension", "end")).isEmpty();
  }

  @Test
  void rollbackCountsThenUndoesAndCanBeUndone() {
    Path world = apply();
    String griefed = Cli.run("hash", world).successfulOutput();

    try (World game = Worlds.open(saves.resolve("other"))) {
      assertThat(
              Cli.run("rollback", saves.resolve("other/w"), "--since", "1h", "--dry-run")
                  .successfulOutput())
          .startsWith("Would restore 0 blocks");
      assertThat(Cli.run("rollback", saves.resolve("other/w"), "--since", "1h").refusal(1))
          .contains("in use");
      assertThat(game.revision()).isZero();
    }
    JsonNode preview = Cli.json("rollback", world, "--actor", "eve", "--dry-run");
    assertThat(preview.get("restored").asInt()).isEqualTo(1);
    assertThat(preview.get("kept").asInt()).isEqualTo(1);
    assertThat(Cli.run("hash", world).successfulOutput()).isEqualTo(griefed);

    assertThat(Cli.run("rollback", world, "--actor", "eve").successfulOutput())
        .contains("Restored 1 block", "kept 1 block", "--revision 4");
    assertThat(Cli.run("get", world, -1, 2, 3).successfulLines()).containsExactly("wall");

    Cli.run("rollback", world, "--revision", 4).successfulOutput();
    assertThat(Cli.run("hash", world).successfulOutput()).isEqualTo(griefed);
  }

  @Test
  void aRollbackNamesWhoIsInTheWayAndCanBeForced() {
    Path world = apply();
    assertThat(Cli.run("rollback", world, "--actor", "eve").successfulOutput())
        .contains("later edits by '=bob' (1 block)", "--force");
    JsonNode forced = Cli.json("rollback", world, "--actor", "eve", "--force");
    assertThat(forced.get("restored").asInt()).isEqualTo(1);
    assertThat(forced.get("overwritten_by").toString()).isEqualTo("{\"=bob\":1}");
    assertThat(Cli.json("rollback", world, "--actor", "eve").get("kept").asInt()).isZero();
  }

  @Test
  void filtersMayBeTypedLoosely() {
    Path world = apply();
    assertThat(Cli.json("history", world, "--actor", "EVE, Alice", "--block", "Wall")).hasSize(2);
    for (String day : List.of("2015-10-24", "24.10.2015", "Oct 24, 2015", "2015-10-24 UTC")) {
      assertThat(Cli.json("history", world, "--since", day, "--until", day)).as(day).hasSize(4);
    }
    assertThat(Cli.json("history", world, "--until", "2015-10-24 00:00")).isEmpty();
    assertThat(Cli.run("rollback", world, "--actor", "eve,alcie").refusal(1))
        .contains("'alcie'; did you mean 'alice'?");
  }

  @Test
  void wrongFiltersAreWrongUsage() {
    Path world = apply();

    assertThat(Cli.run("rollback", world).refusal(2)).contains("Give a filter");
    assertThat(Cli.run("history", world, "--since", "1h", "--until", "2h").refusal(2))
        .contains("is after");
    for (String revisions : List.of("", "..", "9..1", "x")) {
      assertThat(Cli.run("rollback", world, "--revision", revisions).refusal(2)).contains("range");
    }
    assertThat(Cli.run("history", world, "--at", "1,2").refusal(2)).contains("X,Y,Z");
  }

  @Test
  void aQuestionPastWhatIsKeptSaysSo() {
    try (World world = Worlds.open(saves, WorldOptions.defaults().withoutHistory())) {
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
    }
    Outcome listed = Cli.run("history", saves.resolve("w"));

    assertThat(listed.refusal(0)).contains("history is kept only after revision 1");
    assertThat(Cli.run("sql", saves.resolve("w"), "SELECT * FROM Block_History").refusal(0))
        .contains("history is kept only after revision 1");
    assertThat(Cli.run("sql", saves.resolve("w"), "SELECT * FROM item_history").refusal(0))
        .contains("history is kept only after revision 1");
    assertThat(Cli.run("sql", saves.resolve("w"), "SELECT * FROM block_edits").err()).isEmpty();
  }

  @Test
  void theRealLogCanBeListedAndRolledBackToNothing() throws IOException {
    Path log = SharedData.path("edits/server-log.csv");
    Path world = saves.resolve("w");
    Cli.run("apply", world, log).successfulOutput();
    List<String> atOnePlace =
        Files.readAllLines(log).stream().filter(row -> row.contains(",894,9,-942,")).toList();

    JsonNode listed = Cli.json("history", world, "--at", "894,9,-942");
    assertThat(listed.findValuesAsText("time"))
        .isEqualTo(atOnePlace.stream().map(row -> row.substring(0, row.indexOf(','))).toList());

    assertThat(Cli.json("rollback", world, "--revision", "1..").get("restored").asInt())
        .isEqualTo(14_907);
    assertThat(Cli.run("hash", world).successfulLines()).containsExactly("0".repeat(16));
  }

  @Test
  @Tag("slow")
  void onTheRealLogRollingBackActorsInTurnUndoesAsMuchAsAllAtOnce() {
    Path world = saves.resolve("w");
    Cli.run("apply", world, SharedData.path("edits/server-log.csv")).successfulOutput();
    try (World opened = Worlds.saves(saves).open("w")) {
      History history = opened.history();
      List<String> actors = Worlds.rows(opened, "SELECT DISTINCT actor FROM block_history");
      for (long before = -1; before != opened.revision(); ) {
        before = opened.revision();
        actors.forEach(actor -> history.rollback(History.Filter.all().by(actor), "admin"));
      }
      assertThat(opened.contentHash()).isEqualTo("0".repeat(16));
    }
  }

  private Path apply() {
    Path world = saves.resolve("w");
    Cli.runWithInput(EDITS, "apply", world, "-").successfulOutput();
    return world;
  }

  @Test
  void aTheftIsRolledBackAndAPlayerIsRestored() {
    Player rich = Player.NEW.withItem(0, Player.Item.of("gem", 40));
    try (World game = Worlds.open(saves)) {
      game.change("setup")
          .put(Player.TYPE, "alice", rich)
          .put(Player.TYPE, "eve", Player.NEW)
          .commit();
      game.change("eve")
          .put(Player.TYPE, "alice", Player.NEW)
          .put(Player.TYPE, "eve", rich)
          .commit();
    }
    Path world = saves.resolve("w");

    assertThat(Cli.run("record", world, "player", "alice", "--revision", 1).successfulOutput())
        .contains("\"count\":40");
    assertThat(Cli.run("record", world, "player", "nobody").refusal(1)).contains("no record");
    assertThat(Cli.run("record", world, "player", "nobody", "--versions").refusal(1))
        .contains("no record");
    assertThat(Cli.run("rollback", world, "--actor", "eve").successfulOutput())
        .contains("Add --items");
    assertThat(Cli.run("rollback", world, "--actor", "eve", "--items").successfulOutput())
        .contains("Returned 40 items.", "--revision 3 --items");
    assertThat(
            Cli.run("record", world, "player", "eve", "--revision", 2, "--restore", "--dry-run")
                .successfulOutput())
        .contains("items[0]: (none) -> {", "Nothing was written");
    assertThat(
            Cli.json("record", world, "player", "eve", "--revision", 2, "--restore")
                .get("new_revision")
                .asInt())
        .isEqualTo(4);
    assertThat(Cli.json("record", world, "player", "eve").at("/value/items/0/count").asInt())
        .isEqualTo(40);
    assertThat(Cli.json("record", world, "player", "eve", "--versions").findValuesAsText("actor"))
        .containsExactly("setup", "eve", "rollback", "restore");
  }
}
