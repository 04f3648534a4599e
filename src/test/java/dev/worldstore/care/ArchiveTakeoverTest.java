package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a slot may do to an archive that has more than the slot itself. */
@Tag("slow")
class ArchiveTakeoverTest {
  @TempDir Path folder;
  private final List<Warning> warnings = new CopyOnWriteArrayList<>();

  private Path place() {
    return folder.resolve("archive");
  }

  private Archive archive() {
    return Archive.at(place().toUri());
  }

  private World open(String saves) {
    return Worlds.open(
        folder.resolve(saves), Worlds.warningsTo(warnings).withArchive(place().toUri()));
  }

  /** Makes one segment of each change. */
  private static void play(World world, String block, int changes) {
    for (int i = 0; i < changes; i++) {
      world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId(block)).commit();
      world.flush();
      Inside.of(world).care().catchUp(Deadline.NEVER);
    }
  }

  private void play(String saves, String block, int changes) {
    try (World world = open(saves)) {
      play(world, block, changes);
    }
  }

  private long restored() {
    return archive().restore(folder.resolve("new/w")).revision();
  }

  /** Plays past the archive's revision and count of segments, and then opens the world again. */
  private void assertRefusedForGood(String saves, String why) throws IOException {
    Map<String, Integer> before = Harm.files(place());
    play(saves, "other", 6);
    open(saves).close();
    assertThat(Harm.files(place())).isEqualTo(before);
    Worlds.eventually(() -> warnings.stream().filter(w -> w.message().contains(why)).count() == 2);
  }

  @Test
  void aRepairThatLosesChangesLeavesThemInTheArchiveUntilARestore() throws IOException {
    Path hurt = folder.resolve("hurt");
    try (World world = open("old")) {
      play(world, "stone", 5);
      Harm.copyAtRest(world, folder.resolve("old"), hurt);
    }
    for (String name : List.of("world.db", "world.db-wal", "world.db-wal.link")) {
      Files.deleteIfExists(hurt.resolve("w").resolve(name));
    }
    Harm.truncate(Folders.children(hurt.resolve("w/backups/segments")).get(2), 60);

    assertRefusedForGood("hurt", "revisions 3 to 5, which this world has lost");
    assertThat(restored()).isEqualTo(5);

    Saves.in(hurt).care("w").restore(8);
    open("hurt").close();
    assertThat(restored()).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void anotherFileInPlaceOfTheWorldLeavesTheArchiveAlone(int itsOwnChanges) throws IOException {
    play("old", "stone", 2);
    Path copy = Harm.copy(folder.resolve("old"), folder.resolve("copy"));
    try (World world = Worlds.open(copy)) {
      play(world, "sand", itsOwnChanges);
    }
    play("old", "stone", 3);
    Files.copy(
        Worlds.database(copy),
        Worlds.database(folder.resolve("old")),
        StandardCopyOption.REPLACE_EXISTING);
    assertRefusedForGood("old", "restore --from");
  }

  @Test
  void aCopyThatFellBehindStaysRefused() throws IOException {
    try (World world = open("first")) {
      play(world, "stone", 1);
      Harm.copyAtRest(world, folder.resolve("first"), folder.resolve("second"));
      play(world, "stone", 2);
    }
    assertRefusedForGood("second", "another copy");
  }

  @Test
  void aCopyFromBeforeTheArchiveIsRefusedThoughItsSegmentsHaveTheSameNames() throws IOException {
    Worlds.open(folder.resolve("first")).close();
    try (World second = Worlds.open(Harm.copy(folder.resolve("first"), folder.resolve("second")))) {
      play(second, "sand", 2);
    }
    play("first", "stone", 2);
    assertRefusedForGood("second", "another copy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"archive", "old/w"})
  void aWorldKeepsItsArchiveWhenEitherLosesItsNotes(String side) throws IOException {
    play("old", "stone", 2);
    Files.delete(folder.resolve(side).resolve("world.notes"));
    try (World world = Worlds.open(folder.resolve("old"))) {
      play(world, "stone", 6);
    }
    open("old").close();
    assertThat(restored()).isEqualTo(8);
  }

  @Test
  void aSlotWithoutItsBackupsStaysRefused() throws IOException {
    play("old", "stone", 2);
    Folders.deleteTree(folder.resolve("old/w/backups"));
    assertRefusedForGood("old", "another copy");
  }

  @Test
  void damagedFilesDoNotReplaceTheirGoodCopies() throws IOException {
    play("old", "stone", 3);
    Path backup =
        Saves.in(folder.resolve("old")).care("w").backups().stream()
            .map(file -> folder.resolve("old/w/backups").resolve(file.name()))
            .findFirst()
            .orElseThrow();
    Harm.truncate(backup, Files.size(backup) - 20);
    Harm.truncate(Folders.children(folder.resolve("old/w/backups/segments")).get(1), 60);
    play("old", "stone", 1);
    assertThat(archive().verify().problems()).isEmpty();
    assertThat(restored()).isEqualTo(4);
  }

  @Test
  void backupsOfAnUndoneFutureLeaveTheTimelineHoweverFarTheWorldHasGotSince() {
    play("old", "stone", 3);
    play("old", "stone", 1);
    archive().restore(folder.resolve("back/w"), 1);
    try (World world = Worlds.open(folder.resolve("back"))) {
      play(world, "sand", 5);
    }
    open("back").close();
    assertThat(archive().backups())
        .filteredOn(Care.Backup::isOnTimeline)
        .extracting(Care.Backup::revision)
        .containsExactly(6L);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aRestoreTakesTheBackupThatReachesFurthestWhateverItsNumber() throws IOException {
    play("old", "stone", 1);
    play("old", "stone", 1);
    Path backups = place().resolve("backups");
    Folders.deleteTree(backups.resolve("segments"));
    Files.move(
        backups.resolve(archive().backups().get(1).name()),
        backups.resolve("00009-20200101-000000-r1.db.zst"));
    assertThat(restored()).isEqualTo(2);
  }

  @Test
  void aFolderThatIsGoneIsNotMadeAgainAndAnEmptyOneIsFilled() throws IOException {
    play("old", "stone", 1);
    Folders.deleteTree(place());
    open("old").close();
    Worlds.eventually(() -> !warnings.isEmpty());
    assertThat(warnings.get(0).message()).contains("Its folder is gone");
    assertThat(place()).doesNotExist();

    Files.createDirectory(place());
    open("old").close();
    assertThat(restored()).isEqualTo(1);
  }

  private static Path lastSegment(Path slot) throws IOException {
    List<Path> segments = Folders.children(slot.resolve("backups/segments"));
    return segments.get(segments.size() - 1);
  }

  @Test
  void aRestoreThatEndsBeforeADamagedSegmentKeepsTheArchive() throws IOException {
    play("old", "stone", 3);
    Files.delete(place().resolve("backups").resolve(archive().backups().get(0).name()));
    Harm.truncate(lastSegment(place()), 60);
    assertThat(restored()).isEqualTo(2);
    open("new").close();
    play("new", "sand", 2);
    assertThat(archive().restore(folder.resolve("third/w")).revision()).isEqualTo(4);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aSlotThatHasLostOnlyItsLastSegmentKeepsTheArchive() throws IOException {
    play("old", "stone", 3);
    Files.delete(lastSegment(folder.resolve("old/w")));
    try (World world = Worlds.open(folder.resolve("old"))) {
      world.change("a").setBlock(9, 9, 9, world.blockId("sand")).commit();
    }
    play("old", "stone", 1);
    assertThat(archive().verify().problems()).isEmpty();
    assertThat(archive().restore(folder.resolve("new/w"), 4).revision()).isEqualTo(4);
    assertThat(restored()).isEqualTo(5);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aRestoreSetsTheOldWorldAsideWithItsBackups() throws IOException {
    play("old", "stone", 1);
    Path aside = archive().restore(folder.resolve("old/w")).setAside().orElseThrow();
    assertThat(Folders.children(folder.resolve("old/w/set-aside"))).containsExactly(aside);
    assertThat(aside.resolve("world.db")).exists();
    assertThat(aside.resolve("backups")).isNotEmptyDirectory();
  }
}
