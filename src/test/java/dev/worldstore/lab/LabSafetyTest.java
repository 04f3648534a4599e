package dev.worldstore.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Box;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage in a world that opens, and its archive. */
class LabSafetyTest extends WithLab {
  @Test
  void aDamagedRowIsLeftOutAndRememberedUntilTheRepair() throws Exception {
    try (World world = Worlds.open(saves)) {
      world
          .change("alice")
          .fill(Box.of(0, 0, 0, 31, 0, 0), world.blockId("stone"))
          .put(Village.CHESTS, "a", new Village.Chest(1))
          .put(Village.CHESTS, "b", new Village.Chest(2))
          .commit();
    }
    Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET checksum = 1 WHERE chunk_x = 1");
    Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET checksum = 1 WHERE id = 'a'");

    JsonNode picture = lab.picture(Box.of(0, 0, 0, 31, 0, 0), null);
    assertThat(picture.findValuesAsText("label")).containsExactly("stone");
    assertThat(picture.get("damaged").findValuesAsText("x")).containsExactly("1");
    assertThat(lab.ask("slots").at("/slots/0/problem").asText()).isNotEmpty();
    JsonNode records = lab.ask("records", "type", "chest");
    assertThat(records.findValuesAsText("id")).containsExactly("b");
    assertThat(records.get("damaged")).hasToString("[\"a\"]");

    Outcome map = Cli.run("map", saves.resolve("w"), saves.resolve("w.png"));
    assertThat(map.err()).contains("damaged chunks are left out");
    assertThat(map.exitCode()).isEqualTo(1);

    Saves.in(saves).care("w").repair();
    assertThat(lab.ask("slot").get("problem").asText()).isEmpty();
  }

  @Test
  void showsOnlyTheArchiveThatItWasStartedWith(@TempDir Path elsewhere) throws IOException {
    Village.ruined(saves, "bob");
    Worlds.open(saves, WorldOptions.defaults().withArchive(elsewhere.toUri())).close();
    assertThat(lab.ask("archive", "uri", elsewhere.toUri()).get("uri").isNull()).isTrue();
    lab.refusal(404, "verify-archive");

    try (RunningLab told = new RunningLab(saves, "--archive", "w=" + elsewhere)) {
      assertThat(told.ask("archive").at("/backups/0/revision").asInt()).isEqualTo(2);
      assertThat(told.ask("verify-archive").at("/check/revision").asInt()).isEqualTo(2);
    }
    assertThat(Cli.run("lab", saves, "--archive", "w=ftp://archive/w").refusal(1))
        .contains("archive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"journal_edits", "journal_changes"})
  void theMapOpensThoughHistoryIsDamaged(String table) throws Exception {
    Village.ruined(saves, "bob");
    Worlds.byHand(Worlds.database(saves), "UPDATE " + table + " SET checksum = 1");

    assertThat(lab.ask("start").at("/focus/minX").asInt()).isBetween(-5050, -4950);
    assertThat(lab.picture(Village.AROUND, null).findValuesAsText("label"))
        .containsExactly("dug out");
    assertThat(lab.ask("slot").get("problem").asText()).isNotEmpty();
  }

  /** Lays one block, and takes a backup of that. */
  private static void play(Path folder, WorldOptions options, String block) {
    try (World world = Worlds.open(folder, options)) {
      world.change("alice").setBlock(0, 0, 0, world.blockId(block)).commit();
      world.care().backup(block);
    }
  }

  /** Returns what the list of an archive says of it, and what its check says. */
  private static List<String> relations(RunningLab told) throws IOException {
    return List.of(
        told.ask("archive").at("/standing/relation").asText(),
        told.ask("verify-archive").at("/standing/relation").asText());
  }

  @Test
  @Tag("slow")
  void anArchiveIsUpToDateOnlyOnTheWorldsOwnTimeline(@TempDir Path elsewhere) throws IOException {
    WorldOptions archived = WorldOptions.defaults().withArchive(elsewhere.toUri());
    play(saves, archived, "stone");
    play(saves, archived, "lava");
    try (RunningLab told = new RunningLab(saves, "--archive", "w=" + elsewhere)) {
      assertThat(relations(told)).containsExactly("SAME_TIMELINE", "SAME_TIMELINE");

      Saves.in(saves).care("w").restore(1);
      assertThat(relations(told)).containsExactly("AHEAD", "AHEAD");
      for (String block : List.of("sand", "clay")) {
        play(saves, WorldOptions.defaults(), block);
        assertThat(relations(told)).containsExactly("OTHER_TIMELINE", "OTHER_TIMELINE");
      }

      Saves.in(saves).delete("w");
      Village.ruined(saves, "bob");
      assertThat(relations(told)).containsExactly("UNKNOWN", "OTHER_WORLD");
    }
  }

  @Test
  @Tag("slow")
  @EnabledOnOs(OS.LINUX)
  void theCommandOfAnUndoneBackupRestoresThatBackup(@TempDir Path elsewhere) throws IOException {
    WorldOptions archived = WorldOptions.defaults().withArchive(elsewhere.toUri());
    play(saves, archived, "stone");
    play(saves, archived, "lava");
    JsonNode lava = lab.ask("slot").at("/info/contentHash");
    Saves.in(saves).care("w").restore(1);
    play(saves, archived, "sand");
    try (RunningLab told = new RunningLab(saves, "--archive", "w=" + elsewhere)) {
      int place = told.ask("archive").findValuesAsText("onTimeline").indexOf("false");
      JsonNode undone = told.ask("archive").get("backups").get(place);
      RunningLab.run(undone.get("command"));
      assertThat(lab.ask("slot").at("/info/contentHash")).isEqualTo(lava);
      assertThat(undone.get("mustFetch").asBoolean()).isFalse();

      String file = "backups/" + undone.get("name").asText();
      Files.delete(saves.resolve("w").resolve(file));
      assertThat(told.ask("archive").get("backups").get(place).get("mustFetch").asBoolean())
          .isTrue();
      play(saves, WorldOptions.defaults(), "clay");
      Files.copy(elsewhere.resolve(file), saves.resolve("w").resolve(file));
      RunningLab.run(undone.get("command"));
      assertThat(lab.ask("slot").at("/info/contentHash")).isEqualTo(lava);
    }
  }
}
