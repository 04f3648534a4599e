package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlotCommandsTest {
  @TempDir Path saves;

  @Test
  void aWorldIsCreatedShownAndDeleted() {
    Path world = saves.resolve("my saves? 100%").resolve("w");
    Cli.run(
            "create",
            world,
            "--seed",
            Long.MIN_VALUE,
            "--name",
            "Мой\u001b мир",
            "--generator",
            "hills")
        .successfulOutput();

    JsonNode info = Cli.json("info", world);
    assertThat(info.get("seed_64").textValue()).isEqualTo("-9223372036854775808");
    assertThat(info.get("display_name").textValue()).isEqualTo("Мой\u001b мир");
    assertThat(info.get("generator").textValue()).isEqualTo("hills");
    assertThat(info.get("spawn").isNull()).isTrue();
    assertThat(Cli.run("info", world.resolve("world.db")).successfulOutput())
        .contains("Мой\\u001b мир");
    assertThat(Cli.run("hash", world + "/.").successfulLines())
        .containsExactly(info.get("content_hash").textValue());
    assertThat(Cli.run("create", world).refusal(1)).contains("exists");

    Cli.run("delete", world).successfulOutput();
    assertThat(world).doesNotExist();
  }

  @Test
  void aDamagedWorldIsListedWithTheOthers() throws IOException {
    Cli.run("create", saves.resolve("bad")).successfulOutput();
    Cli.run("create", saves.resolve("good"), "--seed", "hello").successfulOutput();
    Files.write(saves.resolve("bad/world.db"), new byte[0]);

    JsonNode slots = Cli.json("list", saves);
    assertThat(slots.findValuesAsText("state")).containsExactly("damaged", "ok");
    assertThat(slots.get(0).get("problem").textValue()).isNotEmpty();
    assertThat(Cli.run("list", saves, "--format", "CSV").successfulLines().get(2))
        .startsWith("good,ok,good,hello,0,");
  }

  @Test
  void copyReplacesAWorldOnlyIfAsked() {
    Path first = saves.resolve("My World");
    Path second = saves.resolve("Save #2");
    Cli.json("create", first, "--seed", "1");
    Cli.json("create", second, "--seed", "2");

    assertThat(Cli.run("copy", first, second).refusal(1)).contains("already exists");
    assertThat(Cli.run("copy", first, first, "--replace").refusal(1)).contains("over itself");
    Cli.json("copy", first, second, "--replace");
    assertThat(Cli.json("info", second).get("seed").asText()).isEqualTo("1");
  }

  @Test
  void mistakesAreNamedAndLeaveNothingBehind() {
    Path absent = saves.resolve("absent");
    for (String command : new String[] {"info", "hash", "delete", "list"}) {
      assertThat(Cli.run(command, absent).refusal(1)).contains("absent");
    }
    assertThat(Cli.run("create", saves.resolve("aux")).refusal(1)).contains("Windows device");
    assertThat(Cli.run("delete", "").refusal(1)).contains("no slot's folder");
    assertThat(saves).isEmptyDirectory();
  }

  @Test
  void aFolderThatIsNoWorldIsNotDeleted() throws IOException {
    Path photo = Files.createDirectory(saves.resolve("photos")).resolve("cat.jpg");
    Files.writeString(photo, "cat");

    Cli.run("delete", photo.getParent()).refusal(1);
    assertThat(photo).exists();
  }

  @Test
  void besideARunningGameReadsWorkAndWritesAreRefused() {
    Path folder = saves.resolve("w");
    Cli.run("create", folder).successfulOutput();
    try (World game = Saves.in(saves).open("w")) {
      game.change("alice")
          .setBlock(-1, -2, -3, game.blockId("chest"))
          .set(Property.ofLong("clock"), 0L)
          .commit();
      game.flush();

      assertThat(Cli.run("get", folder, -1, -2, -3).successfulOutput()).isEqualTo("chest\n");
      assertThat(Cli.run("hash", folder).successfulLines()).containsExactly(game.contentHash());
      assertThat(Cli.json("info", folder).at("/properties/clock").textValue()).isEqualTo("0");
      assertThat(Cli.json("list", saves).at("/0/revision").longValue()).isEqualTo(1);
      assertThat(Cli.json("sql", folder, "SELECT x FROM block_edits").at("/0/x").intValue())
          .isEqualTo(-1);
      assertThat(Cli.run("delete", folder).refusal(1)).contains("in use");
      assertThat(Cli.runWithInput("x,y,z,block\n1,2,3,a\n", "apply", folder, "-").refusal(1))
          .contains("in use");
    }
  }

  @Test
  void aNamedWorld_hasItsWholeHistory(@TempDir Path folder) {
    Path world = folder.resolve("named");
    Cli.run("create", world, "--name", "x".repeat(70_000)).refusal(1);
    Cli.run("create", world, "--name", "Home").successfulOutput();
    assertThat(
            Cli.run("sql", world, "SELECT history_floor FROM head", "--format", "csv")
                .successfulLines())
        .containsExactly("history_floor", "0");
  }
}
