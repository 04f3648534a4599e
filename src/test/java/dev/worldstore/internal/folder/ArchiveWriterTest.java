package dev.worldstore.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.SegmentName;
import dev.worldstore.internal.folder.backup.SegmentUpkeep;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveWriterTest {
  @TempDir Path folder;
  private final Map<String, Integer> requests = new ConcurrentSkipListMap<>();

  private static void edit(World world) {
    world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId("stone")).commit();
    world.flush();
    Inside.of(world).care().copyRedo(Deadline.NEVER);
  }

  private ObjectStore counted(ObjectStore real) {
    return (ObjectStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ObjectStore.class},
            (proxy, method, arguments) -> {
              if (method.getDeclaringClass() != Object.class) {
                requests.merge(method.getName(), 1, Integer::sum);
              }
              return method.invoke(real, arguments);
            });
  }

  private ArchiveWriter countedWriter(ObjectStore real) {
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    SlotNotes notes = new SlotNotes(slot, new Notifier("w", List.of()));
    ObjectStore store = counted(real);
    return new ArchiveWriter(store, slot, new ArchiveClaim(store, slot, notes, 0, () -> false));
  }

  /** Prints the figures of docs/archive.md, with {@code -Dworldstore.seconds=86400}. */
  @Test
  @EnabledIfSystemProperty(named = "worldstore.seconds", matches = "\\d+")
  void aBusyDayOnASimulatedClock() {
    int seconds = Integer.getInteger("worldstore.seconds");
    URI archive = folder.resolve("archive").toUri();
    ObjectStore real = ObjectStore.at(archive);
    ManualClock clock = new ManualClock();
    int backups = 0;
    int mostObjects = 0;
    try (World world = Worlds.open(folder, WorldOptions.defaults().withClock(clock))) {
      ArchiveWriter writer = countedWriter(real);
      Optional<Instant> sent = Optional.empty();
      for (int second = 0; second < seconds; second++) {
        clock.advance(Duration.ofSeconds(1));
        edit(world);
        writer.sendSegments();
        Optional<Instant> newest = Inside.of(world).care().lastBackupTime();
        if (!newest.equals(sent) && writer.sendBulk()) {
          sent = newest;
          backups++;
        }
        mostObjects = Math.max(mostObjects, real.list("backups").size());
      }
    }
    System.out.printf("%s with %d backups; at most %d objects%n", requests, backups, mostObjects);
    assertThat(requests.values()).allMatch(count -> count < 1.01 * seconds);
    assertThat(Archive.at(archive).verify().revision()).hasValue(seconds);
  }

  @Test
  void aSecondOfPlayTakesThreeRequestsAndAnIdleOneNone() throws IOException {
    ObjectStore real = ObjectStore.at(folder.resolve("archive").toUri());
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    try (World world = Worlds.open(folder, WorldOptions.defaults().withBackupRotation(2, 0, 0))) {
      ArchiveWriter writer = countedWriter(real);
      writer.sendSegments();
      assertThat(requests).isEqualTo(Map.of("get", 1, "list", 1, "put", 1));
      requests.clear();
      for (int second = 0; second < 64; second++) {
        edit(world);
        writer.sendSegments();
        writer.sendSegments();
        writer.sendBulk();
      }
      assertThat(requests).isEqualTo(Map.of("get", 64, "put", 64, "delete", 63));
      assertThat(real.list("backups")).hasSize(1);

      Care.Backup labelled = world.care().backup("before the flood");
      for (int i = 0; i < 3; i++) {
        world.care().backup();
        writer.sendBulk();
      }
      assertThat(Archive.at(folder.resolve("archive").toUri()).backups())
          .extracting(Care.Backup::name)
          .isEqualTo(world.care().backups().stream().map(Care.Backup::name).toList());

      // A slot that was restored from the archive does not have it either.
      Files.delete(slot.backups().resolve(labelled.name()));
      writer.sendBulk();
      assertThat(real.list("backups")).containsKey("backups/" + labelled.name());
    }
  }

  @Test
  void anAbsentArchiveIsAWarningAndCatchesUp() throws IOException {
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    Path obstacle = Files.createFile(folder.resolve("disk"));
    URI archive = obstacle.resolve("archive").toUri();
    try (World world = Worlds.open(folder, Worlds.warningsTo(warnings).withArchive(archive))) {
      edit(world);
      Worlds.eventually(() -> !warnings.isEmpty());
      assertThat(world.stats().archiveLag().orElseThrow()).isPositive();
      Files.delete(obstacle);
    }
    assertThat(warnings).extracting(Warning::kind).containsExactly(Warning.Kind.ARCHIVE_BEHIND);
    assertThat(Archive.at(archive).verify().revision()).hasValue(1);

    assertThat(Cli.run("verify", Path.of(archive)).err())
        .contains("by its URI", archive.toString());
    Path backup =
        Path.of(archive).resolve("backups").resolve(Archive.at(archive).backups().get(0).name());
    assertThat(Cli.json("info", backup).get("revision").asLong()).isEqualTo(1);
    assertThat(Cli.run("compact", backup).refusal(1)).contains("can only be read");
  }

  @Test
  void anArchiveIsBehindUntilItHasTheBackupThatItsSegmentsLeadOnFrom() throws IOException {
    Saves.in(folder)
        .build("w", Worlds.SPEC, WorldOptions.defaults(), world -> world.setThumbnail(new byte[1]));
    URI archive = folder.resolve("archive").toUri();
    // No backup can be uploaded, but segments can.
    Path obstacle =
        Files.createDirectories(
            Path.of(archive)
                .resolve("backups")
                .resolve(Saves.in(folder).care("w").backups().get(0).name()));
    Files.createFile(obstacle.resolve("file"));
    try (World world = Worlds.open(folder, WorldOptions.defaults().withArchive(archive))) {
      edit(world);
      Inside.of(world).care().catchUp(Deadline.NEVER);
      Inside.of(world).care().catchUp(Deadline.NEVER);
      assertThat(Path.of(archive).resolve("backups/segments")).isNotEmptyDirectory();
      assertThat(world.stats().archiveLag().orElseThrow()).isPositive();

      Folders.deleteTree(obstacle);
      Inside.of(world).care().catchUp(Deadline.NEVER);
      Worlds.eventually(() -> world.stats().archiveLag().orElseThrow().isZero());
      assertThat(Archive.at(archive).verify().revision()).hasValue(world.revision());
    }
  }

  @Test
  void anIdleArchiverMakesNoRequestsAndAReplacedArchiveGetsItsBackupAgain() throws Exception {
    Path place = folder.resolve("archive");
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    Notifier notifier = new Notifier("w", List.of());
    try (World world = Worlds.open(folder)) {
      edit(world);
      world.care().backup();
      Archiver archiver =
          new Archiver(
              counted(ObjectStore.at(place.toUri())),
              slot,
              new SlotNotes(slot, notifier),
              notifier,
              1,
              world::revision);
      try {
        archiver.catchUp(Deadline.NEVER);
        requests.clear();
        archiver.segmentsChanged();
        archiver.backupsChanged();
        archiver.catchUp(Deadline.NEVER);
        Thread.sleep(200);
        assertThat(requests).isEmpty();

        Folders.deleteTree(place);
        Files.createDirectory(place);
        edit(world);
        Worlds.eventually(
            () -> {
              archiver.segmentsChanged();
              return Files.exists(
                  place.resolve("backups").resolve(world.care().backups().get(0).name()));
            });
        archiver.catchUp(Deadline.NEVER);
      } finally {
        archiver.stop();
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void closeKeepsItsDeadlineWhileTheArchiveHangs() throws Exception {
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    Path place = Files.createDirectory(folder.resolve("archive"));
    // Whoever opens a pipe waits for its other end.
    Path pipe = place.resolve(SlotFolder.NOTES);
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    World world = Worlds.open(folder, Worlds.warningsTo(warnings).withArchive(place.toUri()));
    try {
      edit(world);
      assertTimeoutPreemptively(Duration.ofSeconds(20), () -> world.close(Duration.ofMillis(500)));
      Worlds.eventually(
          () -> warnings.stream().anyMatch(one -> one.kind() == Warning.Kind.ARCHIVE_BEHIND));
      try (World again = Worlds.open(folder)) {
        assertThat(again.revision()).isEqualTo(1);
      }
    } finally {
      RandomAccessFile otherEnd = new RandomAccessFile(pipe.toFile(), "rw");
      Files.delete(pipe);
      otherEnd.close();
    }
  }

  @Test
  void newSegmentsWaitNeitherForALargeMergeNorForItsUpload() {
    ObjectStore real = ObjectStore.at(folder.resolve("archive").toUri());
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    SegmentUpkeep upkeep = new SegmentUpkeep(slot);
    byte[] herd = new byte[(int) SegmentUpkeep.SMALL_BYTES];
    new SplittableRandom(1).nextBytes(herd);
    try (World world = Worlds.open(folder, WorldOptions.defaults().withBackups(false))) {
      ArchiveWriter writer = countedWriter(real);
      copyByHand(world, slot);
      world.change("a").put(RecordType.bytes("herd", 1), "all", herd).commit();
      copyByHand(world, slot);
      assertThat(upkeep.run(null).live()).hasSize(2);
      copyByHand(world, slot);
      assertThat(upkeep.run(null).live()).hasSize(3);
      writer.sendSegments();
      // The parts stay though a backup holds their changes, since one may cut off an undone future.
      world.care().backup();
      writer.sendBulk();
      writer.foundBulk();

      upkeep.writeLargeMerge(() -> false);
      copyByHand(world, slot);
      String merged = ArchiveListing.key(upkeep.run(null).live().get(0).name());
      writer.sendSegments();
      assertThat(real.list("backups")).hasSize(5).doesNotContainKey(merged);
      assertThat(writer.holds(world.revision())).isTrue();

      assertThat(writer.foundBulk()).isTrue();
      writer.sendBulk();
      writer.sendSegments();
      assertThat(real.list("backups")).hasSize(4).containsKey(merged);
    }
    assertThat(Archive.at(folder.resolve("archive").toUri()).verify().revision()).hasValue(5);
  }

  @Test
  void aMergeThatFailsStopsNothingAndIsNotTriedAgainAtOnce() throws IOException {
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    SegmentUpkeep upkeep = new SegmentUpkeep(slot);
    byte[] herd = new byte[(int) SegmentUpkeep.SMALL_BYTES];
    new SplittableRandom(1).nextBytes(herd);
    try (World world = Worlds.open(folder, WorldOptions.defaults().withBackups(false))) {
      copyByHand(world, slot);
      world.change("a").put(RecordType.bytes("herd", 1), "all", herd).commit();
      copyByHand(world, slot);
      upkeep.run(null);
      upkeep.writeLargeMerge(() -> true);
      Path dead = Files.createFile(slot.segment(new SegmentName(0, 0, 9, 9)));

      assertThat(upkeep.run(null).live()).hasSize(2);
      assertThat(upkeep.hasLargeMerge()).isFalse();
      assertThat(Folders.children(slot.segments())).hasSize(2).doesNotContain(dead);
    }
  }

  /** Adds a change and its segment to a world that makes none by itself. */
  private static void copyByHand(World world, SlotFolder slot) {
    edit(world);
    SqliteStorage.inspect(slot.database(), db -> new Segments(slot).extend(db, 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://key:hunter2@bucket/prefix",
        "s3://bucket/prefix?secret=hunter2",
        "s3://bucket/prefix?endpoint=http://key:hunter2@127.0.0.1",
        "ftp://key:hunter2@127.0.0.1/prefix",
        "file:hunter2"
      })
  void aBadUriIsRefusedAndNotRepeated(String uri) {
    assertThatThrownBy(() -> Archive.at(URI.create(uri)))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageNotContaining("hunter2");
  }
}
