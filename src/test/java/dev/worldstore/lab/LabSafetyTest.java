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
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
      assertThat(told.ask("verify-archive").get("revision").asInt()).isEqualTo(2);
    }
    assertThat(Cli.run("lab", saves, "--archive", "w=ftp://archive/w").refusal(1))
        .contains("archive");
  }
}
