package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.faults.Heard;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of a running world that is too large to be verified at each opening. */
class SlowCopyTest {
  private static final RecordType<byte[]> PURSES = RecordType.bytes("purse", 1);
  private static final RecordType<byte[]> BALLAST = RecordType.bytes("ballast", 1);
  private static final WorldOptions NO_BACKUPS = WorldOptions.defaults().withBackups(false);

  @TempDir Path saves;

  /** Alice's purse and Bob's lie on different pages. */
  private World largeWorld() {
    World world = Worlds.open(saves, NO_BACKUPS);
    world.change("a").put(PURSES, "alice", new byte[] {9}).commit();
    world.flush();
    Random random = new Random(1);
    for (int i = 0; i < 25; i++) {
      byte[] noise = new byte[100_000];
      random.nextBytes(noise);
      world.change("a").put(BALLAST, "b" + i, noise).commit();
    }
    world.flush();
    world.change("a").put(PURSES, "bob", new byte[] {1}).commit();
    checkpoint(world);
    return world;
  }

  private static void checkpoint(World world) {
    world.care().holdWrites(Duration.ofSeconds(1)).close();
  }

  private void copy(String... names) throws IOException {
    Path target = Files.createDirectories(saves.resolve("copy"));
    for (String name : names) {
      Files.copy(
          saves.resolve("w").resolve(name),
          target.resolve(name),
          StandardCopyOption.COPY_ATTRIBUTES);
    }
  }

  private static int coins(World world) {
    return world.get(PURSES, "alice").orElseThrow()[0] + world.get(PURSES, "bob").orElseThrow()[0];
  }

  @Test
  void aCopyThatMixesRevisionsIsRefusedToReadersAndRepairedForAWriter() throws IOException {
    try (World world = largeWorld()) {
      copy("world.db");
      world
          .change("a")
          .put(PURSES, "alice", new byte[] {2})
          .put(PURSES, "bob", new byte[] {7})
          .commit();
      checkpoint(world);
      world.change("a").put(PURSES, "bob", new byte[] {8}).commit();
      world.flush();
      copy("world.db-wal", "world.mark", "world.notes", "world.stamp");
    }
    Saves all = Saves.in(saves);
    List<Runnable> refused =
        List.of(
            () -> all.openReadOnly("copy"),
            () -> all.copy("copy", "second"),
            () -> all.open("copy", NO_BACKUPS.withAutoRepair(false)));
    for (Runnable use : refused) {
      assertThatThrownBy(use::run).isInstanceOf(WorldStoreException.Damaged.class);
    }
    Heard heard = new Heard();
    try (World world = all.open("copy", heard.options(NO_BACKUPS))) {
      heard.await(Warning.Kind.REPAIRED);
      assertThat(coins(world)).isIn(9, 10);
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  /** The file's first pages are copied before a checkpoint, and the rest after it. */
  @Test
  void aTornFileIsNotCopiedOn_norReadBesideTheMarkOfAnEarlierClosing() throws IOException {
    largeWorld().close();
    copy("world.mark");
    byte[] torn = Files.readAllBytes(Worlds.database(saves));
    try (World world = Worlds.open(saves, NO_BACKUPS)) {
      world.change("a").put(PURSES, "bob", new byte[] {7}).commit();
      checkpoint(world);
      copy("world.stamp");
      int cut = torn.length / 4 / Harm.PAGE * Harm.PAGE;
      byte[] later = Files.readAllBytes(Worlds.database(saves));
      System.arraycopy(later, cut, torn, cut, torn.length - cut);
    }
    Files.write(saves.resolve("copy/world.db"), torn);
    Files.write(Files.createDirectory(saves.resolve("lone")).resolve("world.db"), torn);

    assertThatThrownBy(() -> Saves.in(saves).openReadOnly("copy"))
        .isInstanceOf(WorldStoreException.Damaged.class);
    assertThatThrownBy(() -> Saves.in(saves).copy("lone", "second"))
        .isInstanceOf(WorldStoreException.Damaged.class);
  }

  /** Damage that only a scan would meet shows whether an opening has scanned the world. */
  @Test
  void aWorldThatWasClosedOrLeftOpenInPlaceIsNotScanned() throws Exception {
    Path mark = saves.resolve("w/world.mark");
    Saves all = Saves.in(saves);
    World game = largeWorld();
    Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET checksum = 1 WHERE id = 'b3'");
    // With a reader in the way the closing leaves the log and the mark as a crash would.
    try (World reader = all.openReadOnly("w")) {
      assertThat(coins(reader)).isEqualTo(10);
      game.close();
    }
    assertThat(saves.resolve("w/world.db-wal")).isNotEmptyFile();
    byte[] leftOpen = Files.readAllBytes(mark);
    WorldOptions strict = NO_BACKUPS.withAutoRepair(false);
    all.openReadOnly("w").close();
    all.open("w", strict).close();
    assertThat(Files.readAllBytes(mark)).isNotEqualTo(leftOpen);

    Harm.copy(saves.resolve("w"), saves.resolve("moved"));
    all.open("moved", strict).close();
    assertThat(all.care("moved").verify().isSound()).isFalse();
  }
}
