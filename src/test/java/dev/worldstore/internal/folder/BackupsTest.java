package dev.worldstore.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.worldstore.Care;
import dev.worldstore.ChunkPos;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.faults.Heard;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.internal.world.Upkeep;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest {
  private static final long MINUTE = 60_000;
  private static final long GIB = 1L << 30;

  @TempDir Path saves;
  private final ManualClock clock = new ManualClock();
  private final Heard heard = new Heard();
  private final WorldOptions options = heard.options().withClock(clock);

  private static long edit(World world) {
    long revision =
        world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId("stone")).commit();
    world.flush();
    return revision;
  }

  private List<Care.Backup> backups(String slot) {
    return Saves.in(saves).care(slot).backups();
  }

  @Test
  void closingBacksUpOnlyAWorldThatChanged() {
    Worlds.open(saves).close();
    try (World world = Worlds.open(saves, options.withBackups(false))) {
      edit(world);
    }
    assertThat(backups("w")).isEmpty();
    Worlds.open(saves).close();
    Worlds.open(saves).close();
    assertThat(backups("w")).extracting(Care.Backup::reason).containsExactly("close");
  }

  @Test
  void aRunningGameIsBackedUpAndKeepsItsRedoUntilThatIsCopied() {
    try (World world = Worlds.open(saves, options)) {
      Upkeep care = Inside.of(world).care();
      edit(world);
      clock.advance(Duration.ofMinutes(6));
      edit(world);
      Worlds.eventually(() -> !backups("w").isEmpty());
      assertThat(backups("w").get(0).reason()).isEqualTo("automatic");
      Worlds.eventually(() -> care.redoNeededAfter() == 2 && care.lastBackupTime().isPresent());
      Worlds.eventually(() -> care.backupBytes() > backups("w").get(0).bytes());
    }
  }

  @Test
  void aLargeWorldWaitsUntilEnoughWasWrittenOrADayHasPassed() {
    assertThat(BackupPolicy.waitMillis(MINUTE, 10, 1 << 20, () -> 9)).isEqualTo(4 * MINUTE);
    assertThat(BackupPolicy.waitMillis(5 * MINUTE, 10, 1 << 20, () -> 9)).isZero();
    assertThat(BackupPolicy.waitMillis(60 * MINUTE, MINUTE, 30 * GIB, () -> GIB))
        .isEqualTo(23 * 60 * MINUTE);
    assertThat(BackupPolicy.waitMillis(60 * MINUTE, MINUTE, 30 * GIB, () -> 4 * GIB)).isZero();
    assertThat(BackupPolicy.waitMillis(60 * MINUTE, 4 * MINUTE, 30 * GIB, () -> 4 * GIB))
        .isEqualTo(20 * MINUTE);
    assertThat(BackupPolicy.waitMillis(24 * 60 * MINUTE, MINUTE, 30 * GIB, () -> 9)).isZero();
  }

  @Test
  void rotationKeepsTheLastTheDailyAndTheWeekly() {
    try (World world = Worlds.open(saves, options.withBackups(false).withBackupRotation(2, 3, 2))) {
      // From Friday 2 January, twice a day, to Thursday 8 January.
      for (int i = 0; i < 14; i++) {
        edit(world);
        world.care().backup();
        clock.advance(Duration.ofHours(12));
      }
    }
    assertThat(backups("w"))
        .extracting(Care.Backup::revision)
        .containsExactly(14L, 13L, 12L, 10L, 6L);
    assertThatThrownBy(() -> options.withBackupRotation(1, 0, 0))
        .isInstanceOf(WorldStoreException.Invalid.class);
  }

  @Test
  void aDamagedWorldReplacesNoBackupAndAFailureLeavesNothing() throws Exception {
    Path slot = saves.resolve("w");
    try (World world = Worlds.open(saves, options)) {
      edit(world);
      world.care().backup();
      edit(world);
      Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET checksum = 1");
    }
    assertThat(heard.await(Warning.Kind.BACKUP_FAILED)).contains("chunk 0,0,0");
    assertThat(Folders.children(slot.resolve("backups")))
        .filteredOn(Files::isRegularFile)
        .hasSize(1);
    assertThat(Folders.children(slot))
        .extracting(file -> file.getFileName().toString())
        .containsExactly(
            "backup.lock", "backups", "world.db", "world.lock", "world.mark", "world.notes");
    assertThatThrownBy(() -> Backups.requireRoom(slot, Long.MAX_VALUE / 2, "A backup"))
        .hasMessageContaining("MiB of free space");
  }

  @Test
  void aBackupThatIsCancelledAtAnyPointIsNotTakenForDamage() {
    try (World world = Worlds.open(saves, options.withBackups(false))) {
      edit(world);
    }
    Backups backups = new Backups(new SlotFolder(saves.resolve("w")), clock);
    for (int asks = 0; backups.list().isEmpty(); asks++) {
      AtomicInteger left = new AtomicInteger(asks);
      Throwable thrown =
          catchThrowable(
              () -> backups.take(Backups.Reason.MANUAL, () -> left.getAndDecrement() <= 0));
      assertThat(thrown instanceof WorldStoreException.Damaged).as("%s", thrown).isFalse();
      assertThat(backups.list()).hasSize(thrown == null ? 1 : 0);
      assertThat(thrown == null || left.get() < 0).as("%s", thrown).isTrue();
    }
  }

  @Test
  void anImportIsBackedUpAndACopyIsAnotherWorld() throws IOException {
    Saves all = Saves.in(saves);
    all.build("w", Worlds.SPEC, options, BackupsTest::edit);
    all.build("off", Worlds.SPEC, options.withBackups(false), BackupsTest::edit);
    all.copy("w", "copy");
    assertThat(backups("w")).extracting(Care.Backup::reason).containsExactly("base");
    assertThat(backups("off")).isEmpty();
    assertThat(backups("copy")).isEmpty();
    try (World copy = all.open("copy", options)) {
      Worlds.eventually(() -> !copy.care().backups().isEmpty());
    }

    // Any Zstandard reader gives the database.
    Path backup = saves.resolve("w/backups").resolve(backups("w").get(0).name());
    try (InputStream in = new ZstdInputStreamNoFinalizer(Files.newInputStream(backup))) {
      Files.copy(in, Files.createDirectory(saves.resolve("plain")).resolve("world.db"));
    }
    try (World plain = all.open("plain")) {
      assertThat(plain.getBlock(0, 0, 0)).isEqualTo(plain.blockId("stone"));
    }
  }

  @Test
  void aHoldKeepsTheFileStillWhileTheQueueFills() throws IOException {
    try (World world = Worlds.open(saves, options)) {
      edit(world);
      try (Care.Hold hold = world.care().holdWrites(Duration.ofMinutes(5))) {
        long revision = world.change("a").setBlock(0, 9, 0, world.blockId("dirt")).commit();
        Inside.of(world).queue().hurry(revision);
        assertThatThrownBy(() -> world.care().holdWrites(Duration.ofMinutes(1)))
            .hasMessageContaining("already held");
        assertThat(world.getBlock(0, 9, 0)).isEqualTo(world.blockId("dirt"));
        Files.copy(
            Worlds.database(saves),
            Files.createDirectory(saves.resolve("snapshot")).resolve("world.db"));
        assertThat(Saves.in(saves).care("snapshot").verify().revision()).hasValue(hold.revision());
        assertThat(world.info().revision()).isEqualTo(1);
        assertThat(hold.isHeld()).isTrue();
      }
      Care.Hold forgotten = world.care().holdWrites(Duration.ofMillis(1));
      edit(world);
      assertThat(forgotten.isHeld()).isFalse();
      world.care().holdWrites(Duration.ofDays(1));
      world.change("a").setBlock(0, 8, 0, world.blockId("dirt")).commit();
    }
    assertThat(backups("w").get(0).revision()).isEqualTo(4);
    assertThat(heard.kinds()).isEmpty();
  }

  @Test
  void aLargeWorldIsCheckedInTheBackgroundAndRepairedWhenNextOpened() throws SQLException {
    WorldOptions quiet = options.withBackups(false);
    SlotFolder folder = new SlotFolder(saves.resolve("w"));
    try (World world = Worlds.open(saves, quiet)) {
      edit(world);
    }
    Worlds.byHand(
        Worlds.database(saves),
        "CREATE TABLE padding AS SELECT zeroblob(" + Checkup.SMALL_BYTES + ") AS bytes");
    try (World world = Worlds.open(saves, quiet)) {
      Notifier notifier = new Notifier("w", Settings.of(quiet).listeners());
      BackgroundCheck check = new BackgroundCheck(folder, clock, new SlotNotes(folder, notifier));
      Notes.CheckProgress fromTheStart = new Notes.CheckProgress(0, 0, Inspection.START);
      assertThat(check.burst(fromTheStart).isSound()).isTrue();
      check.run();
      Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET checksum = 1");
      assertThat(check.burst(fromTheStart).chunks()).containsExactly(ChunkPos.of(0, 0, 0));
      check.run();
      assertThat(Notes.read(folder).isSuspect()).as("checked again within a day").isFalse();
      clock.advance(Duration.ofDays(1));
      check.run();
      assertThat(heard.await(Warning.Kind.DAMAGE_FOUND)).contains("chunk 0,0,0");
      check.stop(Deadline.NEVER);
    }
    try (World world = Worlds.open(saves, quiet)) {
      assertThat(heard.await(Warning.Kind.REPAIRED)).contains("No change was lost");
      assertThat(world.getBlock(0, 0, 0)).isEqualTo(world.blockId("stone"));
    }
  }

  @Test
  void damageThatAReadMeetsInALargeWorldIsRepairedWhenNextOpened() throws SQLException {
    try (World world = Worlds.open(saves, options)) {
      edit(world);
    }
    Worlds.byHand(
        Worlds.database(saves),
        "UPDATE edit_rows SET checksum = 1; CREATE TABLE padding AS SELECT zeroblob("
            + Checkup.SMALL_BYTES
            + ") AS bytes");
    try (World world = Worlds.open(saves, options)) {
      assertThatThrownBy(() -> world.getBlock(0, 0, 0))
          .isInstanceOf(WorldStoreException.Damaged.class);
    }
    try (World world = Worlds.open(saves, options)) {
      assertThat(world.getBlock(0, 0, 0)).isEqualTo(world.blockId("stone"));
    }
  }
}
