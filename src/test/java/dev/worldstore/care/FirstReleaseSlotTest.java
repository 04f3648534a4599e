package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The slot that {@link Game} left when it ran on release 1.0.0. */
class FirstReleaseSlotTest {
  private static final Path ZIP = Path.of("schema/crashed-1.0.0.zip");
  private static final int ROUND = 20;
  private static final Story STORY = new Story(Game.SEED);

  @TempDir Path saves;

  /** Takes a backup, closes, plays on and crashes, so its last round is in the log alone. */
  public static final class Game {
    static final long SEED = 11;

    public static void main(String[] args) {
      Saves saves = Saves.in(Path.of(args[0]));
      WorldOptions options = Story.options(WorldOptions.defaults());
      Story story = new Story(SEED);
      try (World world = saves.create("w", WorldSpec.of(Seed.parse("1"), "hills", 1), options)) {
        story.play(world, ROUND);
        world.care().backup();
        story.play(world, ROUND);
      }
      story.play(saves.open("w", options), ROUND);
      Runtime.getRuntime().halt(0);
    }
  }

  @BeforeAll
  static void learnWhatWasPlayed(@TempDir Path folder) {
    try (World world =
        Worlds.open(folder, Story.options(WorldOptions.defaults().withBackups(false)))) {
      for (int round = 0; round < 3; round++) {
        STORY.play(world, ROUND);
      }
    }
  }

  @BeforeEach
  void unpack() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(ZIP)) {
      Harm.copy(zip.getPath("/"), saves);
    }
    assertThat(saves.resolve("w/world.db-wal")).isNotEmptyFile();
  }

  @Test
  void itOpensWithEveryDurableChange_andItsBackupsAndJournalStillRestore() {
    assertThat(STORY.check(saves)).isEqualTo(STORY.revision());
    SlotCare care = Saves.in(saves).care("w");
    Care.Backup manual = care.backups().get(1);

    List<Warning> warnings = new CopyOnWriteArrayList<>();
    try (World world = Saves.in(saves).open("w", Story.options(Worlds.warningsTo(warnings)))) {
      assertThat(world.revision()).isEqualTo(STORY.revision());
      STORY.check(world);
    }
    assertThat(warnings).isEmpty();

    care.restore(STORY.revision() - 5);
    assertThat(STORY.check(saves)).isEqualTo(STORY.revision() - 5);
    care.restore(manual.name());
    assertThat(STORY.check(saves)).isEqualTo(manual.revision());
  }

  @Test
  void withoutItsFilesItComesBackFromItsBackup_andTheLossIsNamed() throws IOException {
    Files.delete(Worlds.database(saves));
    Files.delete(saves.resolve("w/world.db-wal"));
    SlotCare.Result result = Saves.in(saves).care("w").repair();

    assertThat(STORY.check(saves)).isEqualTo(result.revision());
    assertThat(result.lostRevisions()).isEqualTo(ROUND);
  }
}
