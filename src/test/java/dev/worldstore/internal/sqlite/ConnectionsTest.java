package dev.worldstore.internal.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The kinds of connection. Each is named here, since the tests may run as root, who can write
 * anywhere.
 */
class ConnectionsTest {
  @TempDir Path saves;

  private static void build(World world) {
    world.change("a").setBlock(16 * (int) world.revision(), 0, 0, world.blockId("stone")).commit();
    world.flush();
  }

  private void play() {
    try (World world = Worlds.open(saves)) {
      build(world);
    }
  }

  private static long revision(ReaderPool pool) {
    try (StorageReader db = pool.begin()) {
      return db.head().revision();
    }
  }

  @Test
  void aReaderThatMayNotWriteFollowsAWorldThatWasClosedWhenItBegan() {
    play();
    SqliteFile file = new SqliteFile(Worlds.database(saves));
    try (ReaderPool pool =
        new ReaderPool(file, SqliteFile.Access.READ_UNPRIVILEGED, damage -> {})) {
      StorageReader overtaken = pool.begin();
      assertThat(overtaken.head().revision()).isEqualTo(1);
      try (World world = Worlds.open(saves)) {
        build(world);
        assertThat(revision(pool)).isEqualTo(2);
        world.care().holdWrites(Duration.ofSeconds(1)).close();
        assertThatThrownBy(overtaken::close)
            .isExactlyInstanceOf(WorldStoreException.class)
            .hasMessageContaining("read it again");
      }
      play();
      assertThat(revision(pool)).isEqualTo(3);
    }
  }

  /** An older SQLite can corrupt the log if two connections write or checkpoint at once. */
  @Test
  void nothingButTheWriterWritesOrCheckpoints() {
    SqliteFile file = new SqliteFile(Worlds.database(saves));
    try (World world = Worlds.open(saves)) {
      build(world);
      long checkpointed = file.path().toFile().length();
      world.change("a").put(RecordType.bytes("noise", 1), "n", new byte[1 << 20]).commit();
      world.flush();
      build(world);
      for (SqliteFile.Access access :
          EnumSet.complementOf(EnumSet.of(SqliteFile.Access.CREATE, SqliteFile.Access.WRITE))) {
        Session session = file.open(access);
        assertThatThrownBy(() -> session.execute("DELETE FROM head"), "%s", access)
            .isInstanceOf(WorldStoreException.class);
        SqliteFile.close(session);
      }
      for (String sql : List.of("PRAGMA wal_checkpoint", "SELECT * FROM pragma_wal_checkpoint")) {
        assertThatThrownBy(() -> world.query(sql, Duration.ofSeconds(5), row -> true))
            .isInstanceOf(WorldStoreException.Invalid.class);
      }
      Saves.in(saves).care(world.slot()).verify();
      assertThat(file.path())
          .as("the database, while the record is in the log")
          .hasSize(checkpointed);
    }
    assertThat(file.path().toFile().length()).isGreaterThan(1 << 20);
  }

  @Test
  void everyKindOfConnectionAsksForFullSyncs() {
    play();
    SqliteFile file = new SqliteFile(Worlds.database(saves));
    for (SqliteFile.Access access : SqliteFile.Access.values()) {
      Session session = file.open(access);
      assertThat(session.number("PRAGMA fullfsync")).as("%s", access).isOne();
      SqliteFile.close(session);
    }
  }
}
