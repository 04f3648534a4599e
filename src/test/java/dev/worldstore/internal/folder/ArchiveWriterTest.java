package dev.worldstore.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveWriterTest {
  @TempDir Path folder;

  private static void edit(World world) {
    world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId("stone")).commit();
    world.flush();
    Inside.of(world).care().copyRedo(Deadline.NEVER);
  }

  /** The figures of a busy day in docs/archive.md are these, times its 86,400 seconds. */
  @Test
  void aSecondOfPlayTakesThreeRequestsAndAnIdleOneNone() throws IOException {
    ObjectStore real = ObjectStore.at(folder.resolve("archive").toUri());
    Map<String, Integer> requests = new TreeMap<>();
    ObjectStore counted =
        (ObjectStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ObjectStore.class},
                (proxy, method, arguments) -> {
                  requests.merge(method.getName(), 1, Integer::sum);
                  return method.invoke(real, arguments);
                });
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    try (World world = Worlds.open(folder, WorldOptions.defaults().withBackupRotation(2, 0, 0))) {
      SlotNotes notes = new SlotNotes(slot, new Notifier("w", List.of()));
      ArchiveWriter writer = new ArchiveWriter(counted, slot, notes, 0, () -> false);
      writer.sendSegments();
      assertThat(requests).isEqualTo(Map.of("get", 1, "list", 1, "put", 1));
      requests.clear();
      for (int second = 0; second < 64; second++) {
        edit(world);
        writer.sendSegments();
        writer.sendSegments();
        writer.sendBackups();
      }
      assertThat(requests).isEqualTo(Map.of("get", 64, "put", 64, "delete", 63));
      assertThat(real.list("backups")).hasSize(1);

      Care.Backup labelled = world.care().backup("before the flood");
      for (int i = 0; i < 3; i++) {
        world.care().backup();
        writer.sendBackups();
      }
      assertThat(Archive.at(folder.resolve("archive").toUri()).backups())
          .extracting(Care.Backup::name)
          .isEqualTo(world.care().backups().stream().map(Care.Backup::name).toList());

      // A slot that was restored from the archive does not have it either.
      Files.delete(slot.backups().resolve(labelled.name()));
      writer.sendBackups();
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

    Path backup =
        Path.of(archive).resolve("backups").resolve(Archive.at(archive).backups().get(0).name());
    assertThat(Cli.json("info", backup).get("revision").asLong()).isEqualTo(1);
    assertThat(Cli.run("compact", backup).refusal(1)).contains("can only be read");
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
