package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/safety.md. */
class SafetyPageTest {
  @TempDir Path folder;
  private final List<String> told = new ArrayList<>();

  @Test
  void backupHoldVerifyRepairAndRestore() throws IOException {
    Saves saves = Saves.in(folder);
    WorldOptions options =
        WorldOptions.defaults()
            .withBackupRotation(10, 14, 8) // the last 10, 14 daily and 8 weekly ones
            .withAutoRepair(false); // ask the player first
    try (World world = saves.openOrCreate("my-world", Worlds.SPEC, options)) {
      world.change("alice").setBlock(1, 2, 3, world.blockId("stone")).commit();
      Care.Backup backup = world.care().backup(); // blocks, so not on the game's thread
      assertThat(backup.revision()).isEqualTo(1);
      world.change("mallory").removeEdit(1, 2, 3).commit();

      try (Care.Hold hold = world.care().holdWrites(Duration.ofSeconds(20))) {
        takeSnapshot();
        tell(hold.isHeld() ? "Copied revision " + hold.revision() : "The copy took too long");
      }
    }
    Files.delete(folder.resolve("my-world/world.db"));

    SlotCare care = saves.care("my-world");
    if (!care.verify().isSound()) {
      tell(care.repair().summary());
    }
    care.restore(1); // a revision; or an Instant, or a backup's name

    assertThat(told).hasSize(3).last().asString().contains("No change was lost");
    assertThat(care.verify().revision()).hasValue(1);
  }

  private void takeSnapshot() {
    tell("snapshot");
  }

  private void tell(String message) {
    told.add(message);
  }
}
