package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An admin's connection beside the running game. */
class OtherProgramTest {
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);

  @TempDir Path saves;
  private final Heard heard = new Heard();

  @Test
  void savingWaitsOutAWriteLockAndReportsTheWrite() throws SQLException {
    try (World world = Worlds.open(saves, heard.options());
        Connection admin = Worlds.connect(Worlds.database(saves));
        Statement sql = admin.createStatement()) {
      int stone = world.blockId("stone");
      world.change("a").setBlock(0, 0, 0, stone).commit();
      world.flush();
      sql.execute("BEGIN IMMEDIATE");
      sql.execute("CREATE TABLE notes (text)");
      long revision = world.change("a").setBlock(99, 0, 0, stone).commit();

      assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("Another program holds a lock");
      Worlds.eventually(() -> world.stats().failedBatches() >= 2);
      assertThat(world.getBlock(99, 0, 0)).isEqualTo(stone);
      assertThat(world.getBlock(500, 0, 0)).isEqualTo(World.NO_BLOCK);
      assertThat(world.stats().durableRevision()).isEqualTo(revision - 1);

      sql.execute("COMMIT");
      world.whenDurable(revision).join();
      assertThat(heard.await(Warning.Kind.FOREIGN_WRITE)).contains("changed by hand");
      assertThat(heard.kinds()).containsOnlyOnce(Warning.Kind.SAVE_FAILED);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void closingUnderAWriteLockSaysWhatIsUnsavedAndWhy() throws SQLException {
    World world = Worlds.open(saves, heard.options());
    try (Connection admin = Worlds.connect(Worlds.database(saves));
        Statement sql = admin.createStatement()) {
      sql.execute("PRAGMA busy_timeout = 60000");
      sql.execute("BEGIN IMMEDIATE");
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      Worlds.eventually(() -> world.stats().failedBatches() >= 2);
      assertThatThrownBy(() -> world.close(Duration.ofMillis(10)))
          .isInstanceOf(WorldStoreException.Unsaved.class)
          .hasMessageContaining("revisions 1 to 1")
          .hasMessageContaining("holds a lock");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void aLongReadIsReportedAndTheLogShrinksOnceItEnds(boolean busy) throws SQLException {
    Path wal = saves.resolve("w/world.db-wal");
    try (World world = Worlds.open(saves, heard.options());
        Connection admin = Worlds.connect(Worlds.database(saves));
        Statement sql = admin.createStatement()) {
      sql.execute("BEGIN");
      sql.executeQuery("SELECT count(*) FROM records").close();
      Random random = new Random(1);
      while (wal.toFile().length() <= 64 << 20) {
        byte[] noise = new byte[3 << 20];
        random.nextBytes(noise);
        world.change("a").put(BLOBS, "b", noise).commit();
        world.flush();
      }
      assertThat(heard.await(Warning.Kind.WAL_GROWING)).contains("MiB", "a long read");
      Worlds.eventually(() -> world.stats().walBytes() > 64 << 20);

      sql.execute("COMMIT");
      Worlds.eventually(
          () -> {
            if (busy) {
              world.change("a").put(BLOBS, "c", new byte[] {(byte) world.revision()}).commit();
            }
            return world.stats().walBytes() < 1 << 20;
          });
      assertThat(wal.toFile().length()).isLessThan(32 << 20);
      world.change("a").delete(BLOBS, "b").commit();
      world.flush();
    }
    assertThat(heard.kinds()).doesNotContain(Warning.Kind.FOREIGN_WRITE, Warning.Kind.SAVE_FAILED);
  }

  @Test
  void aCachedRecordThatIsDeletedByHandComesBackWithTheGamesNextValue() throws SQLException {
    try (World world = Worlds.open(saves, heard.options())) {
      world.change("a").put(BLOBS, "b", new byte[] {1}).commit();
      world.flush();
      Worlds.byHand(Worlds.database(saves), "DELETE FROM record_rows");
      world.change("a").put(BLOBS, "b", new byte[] {2}).commit();
      world.flush();
      heard.await(Warning.Kind.FOREIGN_WRITE);
      assertThat(Worlds.rows(world, "SELECT id, bytes FROM records")).containsExactly("b|02");
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void aRecordChangedByHandIsReportedAndTheGamesNextValueReplacesIt() throws SQLException {
    try (World world = Worlds.open(saves, heard.options().withCacheBytes(0))) {
      world.change("a").put(BLOBS, "b", new byte[] {1}).commit();
      world.flush();
      Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET bytes = x'02'");
      assertThatThrownBy(() -> world.get(BLOBS, "b"))
          .isInstanceOf(WorldStoreException.Damaged.class)
          .hasMessageContaining("changed by hand");

      // The very value that the admin wrote, so only the checksum tells the rows apart.
      world.change("a").put(BLOBS, "b", new byte[] {2}).commit();
      world.flush();
      assertThat(heard.await(Warning.Kind.DAMAGE_FOUND)).contains("blob", "changed by hand");
      heard.await(Warning.Kind.FOREIGN_WRITE);
      assertThat(world.get(BLOBS, "b").orElseThrow()).containsExactly(2);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void withoutRepairEditsToAChunkChangedByHandWaitUntilItIsPutBack() throws SQLException {
    try (World world =
        Worlds.open(saves, heard.options().withCacheBytes(0).withAutoRepair(false))) {
      int stone = world.blockId("stone");
      world.change("a").setBlock(0, 0, 0, stone).commit();
      world.flush();
      Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET data = x'03001001'");
      long revision = world.change("a").setBlock(5, 0, 0, stone).commit();
      assertThat(heard.await(Warning.Kind.DAMAGE_FOUND)).contains("changed by hand");
      assertThat(world.stats().durableRevision()).isLessThan(revision);

      Worlds.byHand(Worlds.database(saves), "UPDATE edit_rows SET data = x'03000001'");
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void aTriggerAddedWhileTheGameRunsPausesSavingAndNeverFires() throws SQLException {
    try (World world = Worlds.open(saves, heard.options())) {
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.flush();
      Worlds.byHand(
          Worlds.database(saves),
          "CREATE TABLE fired (n);"
              + "CREATE TRIGGER spy AFTER UPDATE ON head BEGIN INSERT INTO fired VALUES (1); END");
      world.change("a").setBlock(1, 0, 0, world.blockId("stone")).commit();
      assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("'spy'", "DROP TRIGGER");

      Worlds.byHand(Worlds.database(saves), "DROP TRIGGER spy");
      assertThat(Worlds.rows(world, "SELECT count(*) FROM fired")).containsExactly("0");
      assertThat(world.stats().durableRevision()).isEqualTo(2);
    }
  }
}
