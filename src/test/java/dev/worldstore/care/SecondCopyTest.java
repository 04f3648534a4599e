package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Care;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The segments beside the backups: what they bring back, and what they take. */
class SecondCopyTest {
  private static final RecordType<byte[]> HERDS = RecordType.bytes("herd", 1);
  private static final int HERD_BYTES = 256 << 10;

  @TempDir Path folder;
  private final Story story = new Story(3);

  private static World open(Path saves) {
    return Worlds.open(saves, Story.options(WorldOptions.defaults()));
  }

  /** Plays a few changes for each of some segments. */
  private void play(World world, int segments) {
    for (int i = 0; i < segments; i++) {
      story.play(world, 3);
      Inside.of(world).care().catchUp(Deadline.NEVER);
    }
  }

  private static List<Path> segments(Path saves) throws IOException {
    return Folders.children(saves.resolve("w/backups/segments"));
  }

  private static SlotCare withoutItsFile(Path saves) throws IOException {
    for (String name : List.of("world.db", "world.db-wal", "world.db-wal.link")) {
      Files.deleteIfExists(saves.resolve("w").resolve(name));
    }
    return Saves.in(saves).care("w");
  }

  @Test
  void aWorldComesBackFromItsSegmentsAloneAndADamagedOneNamesTheLoss() throws IOException {
    Path killed = folder.resolve("killed");
    try (World world = open(folder.resolve("saves"))) {
      play(world, 19);
      Harm.copyAtRest(world, folder.resolve("saves"), killed);
    }
    assertThat(segments(killed)).hasSizeLessThan(10);
    Path damaged = Harm.copy(killed, folder.resolve("damaged"));

    assertThat(withoutItsFile(killed).repair().summary())
        .contains("No change was lost", "the empty world");
    assertThat(story.check(killed)).isEqualTo(story.revision());

    Path second = segments(damaged).get(1);
    Harm.flip(second, Files.size(second) * 4);
    SlotCare.Result result = withoutItsFile(damaged).repair();
    assertThat(result.summary()).contains(second.getFileName().toString());
    assertThat(story.check(damaged)).isPositive().isEqualTo(result.revision());
    assertThat(result.lostRevisions()).isPositive().isEqualTo(story.revision() - result.revision());
  }

  @Test
  void segmentsFollowARestoreAndARepair() throws IOException {
    Path saves = folder.resolve("saves");
    try (World world = open(saves)) {
      play(world, 5);
    }
    Saves.in(saves).care("w").restore(8);
    for (int round = 0; round < 2; round++) {
      Path killed = folder.resolve("killed" + round);
      String hash;
      try (World world = open(saves)) {
        for (int i = 0; i < 9; i++) {
          world.change("b").setBlock(i, round, 0, world.blockId("new" + i)).commit();
          world.change("b").put(HERDS, "h" + i, new byte[round + 1]).commit();
          world.flush();
          Inside.of(world).care().catchUp(Deadline.NEVER);
        }
        hash = world.contentHash();
        Harm.copyAtRest(world, saves, killed);
      }
      assertThat(withoutItsFile(killed).repair().isLossless()).isTrue();
      try (World world = Saves.in(killed).openReadOnly("w")) {
        assertThat(world.contentHash()).isEqualTo(hash);
      }
      saves = killed;
    }
  }

  @Test
  @Tag("slow")
  void theSlotStaysLevelAndATimeBeforeTheSegmentsIsRefused() throws IOException {
    Instant start = Instant.now().minus(Duration.ofDays(1));
    SplittableRandom random = new SplittableRandom(1);
    SlotCare care = Saves.in(folder).care("w");
    long last = 240;
    try (World world = Worlds.open(folder)) {
      byte[] herd = new byte[HERD_BYTES];
      for (int tick = 1; tick <= last; tick++) {
        random.nextBytes(herd);
        world.change("a", start.plusSeconds(tick)).put(HERDS, "all", herd.clone()).commit();
        if (tick % 8 == 0) {
          world.flush();
          Inside.of(world).care().catchUp(Deadline.NEVER);
        }
      }
      Worlds.eventually(() -> Folders.bytes(folder.resolve("w/backups")) < 40 << 20);
      Worlds.eventually(() -> Inside.of(world).reader().head().redoFloor() > last - 100);
    }
    List<Care.Backup> backups = care.backups();
    assertThat(backups).isNotEmpty().allMatch(backup -> backup.bytes() < 2 * HERD_BYTES);

    assertThatThrownBy(() -> care.restore(start.plusSeconds(5)))
        .isInstanceOf(WorldStoreException.NotFound.class)
        .hasMessageContaining(backups.get(backups.size() - 1).name());
    assertThat(care.restore(start.plusSeconds(last - 1)).revision()).isEqualTo(last - 1);
  }

  @Test
  void aCopyThatFailsIsReportedHoldsNoRedoBackAndCatchesUp() throws IOException {
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    Path saves = folder.resolve("saves");
    try (World world = Worlds.open(saves, Story.options(Worlds.warningsTo(warnings)))) {
      Files.createDirectories(saves.resolve("w/backups"));
      Path obstacle = Files.createFile(saves.resolve("w/backups/segments"));
      play(world, 2);
      Worlds.eventually(() -> !warnings.isEmpty());
      assertThat(warnings).extracting(Warning::kind).containsExactly(Warning.Kind.BACKUP_FAILED);
      assertThat(Inside.of(world).care().redoNeededAfter()).isEqualTo(Long.MAX_VALUE);
      Files.delete(obstacle);
      Harm.copyAtRest(world, saves, folder.resolve("killed"));
    }
    assertThat(withoutItsFile(folder.resolve("killed")).repair().isLossless()).isTrue();
  }

  @Test
  void theCommandLineRespectsAGameWithoutBackups() throws IOException {
    Worlds.open(folder, WorldOptions.defaults().withBackups(false)).close();
    Path edits = Files.writeString(folder.resolve("edits.csv"), "x,y,z,block\n1,2,3,stone\n");
    Cli.run("apply", folder.resolve("w"), edits).successfulOutput();
    assertThat(folder.resolve("w/backups")).doesNotExist();

    Worlds.open(folder).close();
    assertThat(segments(folder)).isNotEmpty();
  }
}
