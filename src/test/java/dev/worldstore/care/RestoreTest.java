package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
  @TempDir Path folder;
  private final Story story = new Story(2);
  private Path saves;
  private SlotCare care;

  @BeforeEach
  void name() {
    saves = folder.resolve("saves");
    care = Saves.in(saves).care("w");
  }

  private World open() {
    return Worlds.open(saves, Story.options(WorldOptions.defaults().withAutoRepair(false)));
  }

  private long session(int changes) {
    try (World world = open()) {
      story.play(world, changes);
      return world.revision();
    }
  }

  @Test
  void anyRevisionOrTimeIsReached() {
    session(20);
    session(20);
    assertThat(care.restore(33).summary()).contains("revision 33", "of the journal");
    assertThat(story.check(saves)).isEqualTo(33);
    care.restore(Story.START.plusSeconds(60 * 25 + 59));
    assertThat(story.check(saves)).isEqualTo(25);
    assertThat(care.restore(7).summary()).contains("the empty world");
    assertThat(story.check(saves)).isEqualTo(7);

    assertThatThrownBy(() -> care.restore(8)).isInstanceOf(WorldStoreException.NotFound.class);
    assertThatThrownBy(() -> care.restore(Instant.EPOCH))
        .isInstanceOf(WorldStoreException.NotFound.class);
    assertThatThrownBy(() -> care.restore("../world.db"))
        .isInstanceOf(WorldStoreException.NotFound.class);
    assertThat(Saves.in(saves.resolve("w/set-aside")).list())
        .extracting(slot -> slot.info().orElseThrow().revision())
        .containsExactly(story.revision(), 33L, 25L);
  }

  @Test
  void segmentsOrAnOldBackupsRedoReachWhatTheWorldHasTrimmed() throws IOException {
    session(20);
    session(20);
    try (World world = open()) {
      story.play(world, 5);
      Inside.of(world).trimmer(Long.MAX_VALUE).trimNow(true);
    }
    Path first = Harm.copy(saves, folder.resolve("first"));
    care.restore(30);
    assertThat(story.check(saves)).isEqualTo(30);

    // The first release wrote no segments, and left its redo in the backups.
    Folders.deleteTree(first.resolve("w/backups/segments"));
    Saves.in(first).care("w").restore(30);
    assertThat(story.check(first)).isEqualTo(30);
  }

  @Test
  void aStaleLogIsSetAsideAndIdsDoNotComeAgain() throws IOException {
    long first = session(10);
    Path killed = folder.resolve("killed");
    long id;
    try (World world = open()) {
      id = world.newId();
      story.play(world, 10);
      assertThatThrownBy(() -> care.restore(1)).isInstanceOf(WorldStoreException.InUse.class);
      Harm.copyAtRest(world, saves, killed);
    }
    SlotCare other = Saves.in(killed).care("w");
    Path aside = other.restore(other.backups().get(0).name()).setAside().orElseThrow();

    assertThat(aside.resolve("world.db-wal")).isNotEmptyFile();
    assertThat(story.check(killed)).isEqualTo(first);
    try (World world = Worlds.open(killed)) {
      assertThat(world.newId()).isGreaterThan(id);
    }
  }

  @Test
  void aRepairNeverReturnsToATimelineThatWasLeft() throws IOException {
    long first = session(10);
    long second = session(10);
    String left = care.backups().get(0).name();
    care.restore(first);
    Files.delete(Worlds.database(saves));
    assertThat(care.repair().isLossless()).isTrue();
    assertThat(story.check(saves)).isEqualTo(first);

    care.restore(left);
    assertThat(story.check(saves)).isEqualTo(second);
    assertThat(care.backups()).hasSize(2).allMatch(Care.Backup::isOnTimeline);
  }

  @Test
  void aDamagedBackupIsRefusedAndNothingChanges() throws IOException {
    session(10);
    Path backup = saves.resolve("w/backups").resolve(care.backups().get(0).name());
    Harm.truncate(backup, Files.size(backup) - 2);
    Map<String, Integer> before = Harm.files(saves);
    assertThatThrownBy(() -> care.restore(backup.getFileName().toString()))
        .isInstanceOf(WorldStoreException.Damaged.class);
    assertThat(Harm.files(saves)).isEqualTo(before);
  }

  /** Lays out the folder as each of a replacement's renames leaves it. */
  @Test
  void aCrashAfterAnyStepLeavesTheNewWorldAndKeepsTheOld() throws IOException {
    long first = session(10);
    Path killed = folder.resolve("killed");
    try (World world = open()) {
      story.play(world, 10);
      Harm.copyAtRest(world, saves, killed);
    }
    care.restore(first);
    List<String> moves = new ArrayList<>();
    Stream.of("db", "db-wal", "db-shm", "mark", "notes")
        .forEach(end -> moves.add("world." + end + ">replacement/old/world." + end));
    Stream.of("mark", "notes", "db")
        .forEach(end -> moves.add("replacement/world." + end + ">world." + end));
    moves.add("replacement/old>set-aside/moved");

    for (int done = 0; done <= moves.size(); done++) {
      Path crashed = Harm.copy(killed, folder.resolve("step" + done));
      Path slot = crashed.resolve("w");
      Files.createDirectories(slot.resolve("replacement/old"));
      Files.createDirectories(slot.resolve("set-aside"));
      for (String name : List.of("world.db", "world.mark", "world.notes")) {
        Files.copy(saves.resolve("w").resolve(name), slot.resolve("replacement").resolve(name));
      }
      for (String move : moves.subList(0, done)) {
        String[] ends = move.split(">", -1);
        Files.move(slot.resolve(ends[0]), slot.resolve(ends[1]));
      }

      assertThat(story.check(crashed)).as("read after %d steps", done).isEqualTo(first);
      Worlds.open(crashed, WorldOptions.defaults().withAutoRepair(false)).close();
      assertThat(slot.resolve("replacement")).doesNotExist();
      assertThat(story.check(crashed)).isEqualTo(first);
      assertThat(Saves.in(slot.resolve("set-aside")).list())
          .extracting(old -> old.info().orElseThrow().revision())
          .containsExactly(story.revision());
    }
  }
}
