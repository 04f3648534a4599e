package dev.worldstore.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Care;
import dev.worldstore.Change;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lab's health check and drill, and the copy that the drill works on. */
class DrillTest {
  @TempDir Path saves;

  @Test
  void eachDamageIsRecoveredAndTheRealWorldIsNeverWritten() throws IOException {
    Village.ruined(saves, "bob");
    Map<Path, Integer> before = files();
    try (RunningLab lab = new RunningLab(saves)) {
      for (String damage : List.of("flip", "truncate", "header")) {
        JsonNode drill = lab.ask("drill", "damage", damage, "source", "fresh");
        // Flipped bytes may all land in unused space.
        assertThat(drill.get("verdict").asText())
            .as(drill.toString())
            .isIn("recovered", damage.equals("flip") ? "harmless" : "recovered");
        assertThat(drill.at("/after/contentHash"))
            .isEqualTo(lab.ask("slot").at("/info/contentHash"));
      }
      assertThat(lab.ask("verify").get("sound").asBoolean()).isTrue();
    }
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void anOldBackupShowsWhatWouldBeLostBesideARunningGame() throws IOException {
    try (RunningLab lab = new RunningLab(saves);
        World game = Worlds.open(saves, WorldOptions.defaults().withBackups(false))) {
      Village.build(game);
      game.care().backup();
      // Enough that the second half of the file holds both records and their journal.
      Change change = game.change("bob");
      for (int i = 0; i < 5000; i++) {
        change.put(Village.CHESTS, "chest" + i, new Village.Chest(i));
      }
      change.commit();
      game.flush();
      assertThat(lab.ask("backups").at("/backups/0/revision").asInt()).isEqualTo(1);

      JsonNode drill = lab.ask("drill", "damage", "truncate", "source", "own");
      assertThat(drill.get("verdict").asText()).as(drill.toString()).isEqualTo("partial");
      assertThat(drill.at("/before/revision").asInt()).isEqualTo(2);
      assertThat(drill.at("/after/revision").asInt()).isEqualTo(1);
    }
  }

  @Test
  void theCheckFindsAChangedRowAndRefusesALargeFile() throws Exception {
    Village.ruined(saves, "bob");
    Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET checksum = checksum + 1");
    try (RunningLab lab = new RunningLab(saves)) {
      JsonNode check = lab.ask("verify");
      assertThat(check.get("sound").asBoolean()).isFalse();
      assertThat(check.get("problems")).isNotEmpty();
      assertThat(lab.ask("slot").get("problem")).isEqualTo(check.at("/problems/0"));

      try (RandomAccessFile file = new RandomAccessFile(Worlds.database(saves).toFile(), "rw")) {
        file.setLength(257 << 20);
      }
      assertThat(lab.refusal(422, "verify")).contains("256 MiB", "worldstore verify");
    }
  }

  @Test
  void aCopyElsewhereIsTheSameWorldWithItsBackups(@TempDir Path elsewhere) {
    SlotCare care = Saves.in(saves).care("w");
    try (World game = Worlds.open(saves)) {
      Village.build(game);
      care.backup();
      Village.tearDown(game, "bob");
      care.copyTo(elsewhere);
      try (World copy = Saves.in(elsewhere).openReadOnly("w")) {
        assertThat(copy.info().id()).isEqualTo(game.info().id());
        assertThat(copy.contentHash()).isEqualTo(game.contentHash());
      }
    }
    SlotCare copied = Saves.in(elsewhere).care("w");
    assertThat(copied.verify().isSound()).isTrue();
    assertThat(copied.backups()).isNotEmpty().allMatch(Care.Backup::isOnTimeline);
    assertThat(copied.restore(1).revision()).isEqualTo(1);
    assertThatThrownBy(() -> care.copyTo(saves))
        .isInstanceOf(WorldStoreException.AlreadyExists.class);
  }

  private Map<Path, Integer> files() throws IOException {
    Map<Path, Integer> hashes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(saves)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return hashes;
  }
}
