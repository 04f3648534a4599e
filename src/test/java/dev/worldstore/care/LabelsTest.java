package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelsTest {
  @TempDir Path folder;

  @Test
  void aLabelledBackupOutlastsRotation_andTheListenerHearsOfEveryBackup() {
    String label = "€".repeat(100);
    List<String> heard = new CopyOnWriteArrayList<>();
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onBackup(Care.Backup backup) {
            heard.add(backup.label().orElse(backup.reason()));
          }
        };
    WorldOptions options =
        WorldOptions.defaults().withBackupRotation(2, 0, 0).withListener(Runnable::run, listener);
    Saves saves = Saves.in(folder);
    try (World world = saves.create("w", Worlds.SPEC, options)) {
      assertThatThrownBy(() -> world.care().backup(label + "!"))
          .isInstanceOf(WorldStoreException.Invalid.class);
      world.care().backup(label);
      world.care().backup();
      world.care().backup();
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
    }
    Worlds.eventually(() -> heard.equals(List.of(label, "manual", "manual", "close")));

    assertThat(Cli.json("backup", folder.resolve("w"), "--label", "Boss").get("label").asText())
        .isEqualTo("Boss");
    List<Care.Backup> kept = saves.care("w").backups();
    assertThat(kept)
        .extracting(backup -> backup.label().orElse(backup.reason()))
        .containsExactly("Boss", "close", "manual", label);
    assertThat(saves.care("w").restore(kept.get(3).name()).revision()).isZero();
  }
}
