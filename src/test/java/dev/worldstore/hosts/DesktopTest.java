package dev.worldstore.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Worlds;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What players' machines do. Most of it is hard only on Windows, where open files cannot move. */
class DesktopTest {
  @TempDir Path folder;

  private static Saves played(Path folder) {
    try (World world = Worlds.open(folder)) {
      for (int x = 0; x < 5; x++) {
        world.change("a").setBlock(x, 0, 0, world.blockId("stone")).commit();
      }
    }
    return Saves.in(folder);
  }

  private static long revision(Saves saves, String slot) {
    try (World world = saves.open(slot)) {
      return world.revision();
    }
  }

  /** Opens a file as a virus scanner does: others may read and write it, but not move it. */
  private InputStream scan(String name) throws IOException {
    return new FileInputStream(folder.resolve("w").resolve(name).toFile());
  }

  @Test
  void anEmptyFolderCanBecomeAWorld() throws IOException {
    Files.createDirectory(folder.resolve("w"));
    Files.createDirectory(folder.resolve("renamed"));
    Saves saves = played(folder);
    saves.rename("w", "renamed");
    assertThat(revision(saves, "renamed")).isEqualTo(5);
  }

  @Test
  void aWorldIsRestoredAndOpenedBesideAReader() {
    Saves saves = played(folder);
    try (World reader = saves.openReadOnly("w")) {
      assertThat(reader.blockName(reader.getBlock(4, 0, 0))).isEqualTo("stone");
      SlotCare.Result restored = saves.care("w").restore(2);
      assertThat(revision(saves, "w")).isEqualTo(2);

      Path aside = restored.setAside().orElseThrow();
      assertThat(revision(Saves.in(aside.getParent()), aside.getFileName().toString()))
          .isEqualTo(5);
    }
    assertThat(saves.care("w").verify().problems()).isEmpty();
    assertThat(folder.resolve("w/replacement")).doesNotExist();
  }

  @Test
  void aFileThatCanBeNeitherMovedNorOverwrittenIsLeftAsItIs() throws IOException {
    assumeTrue(Folders.WINDOWS, "only Windows keeps open files from moving");
    SlotCare care = played(folder).care("w");
    Path database = Files.writeString(folder.resolve("w/world.db"), "no database ".repeat(999));
    try (InputStream unused = scan("world.db")) {
      assertThatThrownBy(care::repair).isInstanceOf(WorldStoreException.InUse.class);
    }
    assertThat(folder.resolve("w/replacement")).doesNotExist();
    assertThat(database).content().startsWith("no database");
    assertThat(care.repair().revision()).isEqualTo(5);
  }

  @Test
  void aScannerThatSoonLetsGoStopsNothing() throws IOException {
    Saves saves = played(folder);
    InputStream scanner = scan("world.db");
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              try {
                scanner.close();
              } catch (IOException e) {
                throw new AssertionError(e);
              }
            });
    saves.delete("w");
    assertThat(folder).isEmptyDirectory();
  }

  /** Windows refuses to rename the folder; Wine renames it, and refuses to delete the file. */
  @Test
  void aDeletionBesideAScannerThatStaysIsWholeOrNothing() throws IOException {
    Saves saves = played(folder);
    try (InputStream unused = scan("world.db")) {
      saves.delete("w");
    } catch (WorldStoreException refused) {
      assertThat(refused).hasMessageContaining("another program has a file open");
      assertThat(revision(saves, "w")).isEqualTo(5);
      saves.delete("w");
    }
    assertThat(saves.list()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPathIsKeptAsGiven() {
    // An e and a combining accent, which NTFS and ext4 tell from the composed letter.
    Path odd = folder.resolve("Rene\u0301's saves #1 100%25");
    Saves saves = played(odd);
    saves.copy("w", "copy");
    saves.care("w").restore(2);
    assertThat(saves.list()).extracting(Slot::state).containsExactly(Slot.State.OK, Slot.State.OK);
    assertThat(revision(saves, "w")).isEqualTo(2);
    assertThat(folder.toFile().list()).hasSize(1);
  }
}
