package dev.worldstore.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.faults.Heard;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.ClassPath;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other code in the game's process touches the world's files, which drops POSIX locks. */
class OtherPluginsTest {
  private static final String COUNT = "SELECT count(*) FROM block_edits";

  @TempDir Path saves;
  @TempDir Path copies;

  /** A plugin with its own copy of the library. It returns a way to read, and then to close. */
  public static final class Viewer implements Function<Path, Supplier<String>> {
    @Override
    public Supplier<String> apply(Path folder) {
      Saves saves = Saves.in(folder);
      World world = saves.openReadOnly("w");
      world.getBlock(0, 0, 0);
      return () -> {
        try (world) {
          return saves.list().get(0).state()
              + " "
              + world.revision()
              + " "
              + world.care().verify().isSound();
        }
      };
    }
  }

  /** Another process that wants the world. */
  public static final class Rival {
    public static void main(String[] args) {
      try (World world = Saves.in(Path.of(args[0])).open("w")) {
        System.out.println("took revision " + world.revision());
      } catch (WorldStoreException.InUse e) {
        System.out.println("in use");
      }
    }
  }

  /** A game that dies after a flush. */
  public static final class Killed {
    public static void main(String[] args) {
      save(Saves.in(Path.of(args[0])).open("w"), 10);
      Runtime.getRuntime().halt(0);
    }
  }

  private static void save(World world, int changes) {
    for (int i = 0; i < changes; i++) {
      world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId("stone")).commit();
    }
    world.flush();
  }

  /** Copies the slot in this process, as a backup plugin does. A kill would leave the same. */
  private Saves backUp() throws IOException {
    Path copy = Files.createTempDirectory(copies, "saves");
    try (Stream<Path> files = Files.walk(saves.resolve("w"))) {
      for (Path file : files.toList()) {
        // Windows lets nobody read the locked bytes of the log's index, which no copy needs.
        if (!Folders.WINDOWS || !file.endsWith("world.db-shm")) {
          Files.copy(file, copy.resolve(saves.relativize(file)));
        }
      }
    }
    return Saves.in(copy);
  }

  /** On Windows no lock can be dropped, and there may be no shell. */
  private void assertLogSurvivesTheShell() {
    if (!Folders.WINDOWS) {
      Sqlite3.query(Worlds.database(saves), COUNT);
      assertThat(saves.resolve("w/world.db-wal")).exists();
    }
  }

  private void assertOnDisk(long revision) throws IOException {
    try (World copy = backUp().open("w")) {
      assertThat(copy.revision()).isEqualTo(revision);
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void aSecondCopyOfTheLibraryReadsBesideTheWriterWhicheverCameFirst() throws Exception {
    List<Path> path = new ArrayList<>(ClassPath.dependencies());
    path.addAll(ClassPath.library());
    path.add(ClassPath.tests());
    try (URLClassLoader plugin =
        new URLClassLoader(ClassPath.urls(path), ClassLoader.getPlatformClassLoader())) {
      var viewer =
          (Function<Path, Supplier<String>>)
              plugin.loadClass(Viewer.class.getName()).getConstructor().newInstance();
      try (World world = Worlds.open(saves)) {
        save(world, 10);
        assertThat(viewer.apply(saves).get()).isEqualTo("OK 10 true");
        assertLogSurvivesTheShell();
        save(world, 10);
      }
      Supplier<String> earlier = viewer.apply(saves);
      try (World world = Worlds.open(saves)) {
        save(world, 10);
        assertThat(earlier.get()).isEqualTo("OK 30 true");
        assertLogSurvivesTheShell();
        save(world, 10);
        assertOnDisk(40);
      }
    }
  }

  @Test
  void flushedRevisionsSurviveABackupPluginAndThenAnotherProcessClosingTheFile()
      throws IOException {
    Path database = Worlds.database(saves);
    try (World world = Worlds.open(saves)) {
      save(world, 10);
      backUp();
      // Most likely the locks are still gone, so this shell deletes the log as it closes.
      assertThat(Sqlite3.query(database, COUNT)).containsExactly("10");
      save(world, 10);
      assertLogSurvivesTheShell();
      assertThat(Sqlite3.query(database, COUNT)).containsExactly("20");
      save(world, 10);
      assertOnDisk(30);

      // An idle game takes its locks back too.
      Worlds.eventually(
          () ->
              !Sqlite3.query(database, COUNT).isEmpty()
                  && Files.exists(saves.resolve("w/world.db-wal")));
      assertThat(world.care().verify().problems()).isEmpty();
    }
    assertThat(saves.resolve("w").toFile().list()).noneMatch(name -> name.startsWith("world.db-"));
  }

  @Test
  void aTransactionIsNotCommittedIfAnotherProcessRebuiltTheLogsIndexUnderIt() throws IOException {
    assumeFalse(Folders.WINDOWS, "on Windows no lock can be dropped");
    Worlds.open(saves).close();
    Path database = Worlds.database(saves);
    try (Storage storage = SqliteStorage.forWriting(new SqliteFile(database), () -> {});
        StorageWriter transaction = storage.write()) {
      transaction.putMeta("key", "value");
      backUp();
      Sqlite3.query(database, COUNT);
      assertThatThrownBy(transaction::commit).hasMessageContaining("dropped its locks");
    }
  }

  @Test
  void aLogThatWasDeletedJustBeforeAKillIsPutBack() throws IOException {
    assumeFalse(Folders.WINDOWS, "Windows does not let open files be deleted");
    Worlds.open(saves).close();
    assertThat(ChildJvm.run(Killed.class, saves).successfulLines()).isEmpty();
    Files.delete(saves.resolve("w/world.db-wal"));
    Heard heard = new Heard();
    try (World world = Worlds.open(saves, heard.options())) {
      assertThat(world.revision()).isEqualTo(10);
      assertThat(heard.await(Warning.Kind.REPAIRED)).contains("put back");
    }
  }

  @Test
  void savingFailsRatherThanGoOnInAFolderThatWasDeleted() throws IOException {
    assumeFalse(Folders.WINDOWS, "Windows does not let open files be deleted");
    World world =
        Worlds.open(saves, WorldOptions.defaults().withSaveTimeout(Duration.ofMillis(100)));
    Folders.deleteTree(saves.resolve("w"));
    assertThatThrownBy(() -> save(world, 1)).isInstanceOf(WorldStoreException.Unsaved.class);
    assertThatThrownBy(world::close).isInstanceOf(WorldStoreException.Unsaved.class);
  }

  @Test
  void anotherProcessCannotTakeTheWorldAfterABackupPluginHasReadItsLock() throws IOException {
    try (World world = Worlds.open(saves)) {
      save(world, 10);
      backUp();
      assertThat(ChildJvm.run(Rival.class, saves).successfulLines()).containsExactly("in use");
    }
    assertThat(saves.resolve("w/world.lock")).isEmptyFile();
  }
}
