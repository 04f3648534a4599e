package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Archive;
import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.RecordType;
import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.engine.Retention;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups, repair and restore of a world that began as another's state. */
class ReplicaCareTest {
  record Chest(int coins) {}

  private static final RecordType<Chest> CHEST = RecordType.json("chest", 1, Chest.class);
  private static final BlockPos HERE = BlockPos.of(1, 2, 3);
  private static final WorldOptions MANUAL = WorldOptions.defaults().withBackups(false);

  @TempDir Path folder;
  private Saves saves;
  private World source;

  @BeforeEach
  void joinByTheStateAndBackUp() {
    saves = Saves.in(folder);
    source = saves.create("source", Worlds.SPEC, MANUAL);
    source
        .change("alice")
        .setBlock(0, 1, 2, 3, source.blockId("chest"))
        .attach(CHEST, HERE, new Chest(90))
        .commit();
    Feeds.dropJournal(source);
    try (World replica = Worlds.open(folder, MANUAL.asReplica())) {
      assertThat(Feeds.join(source, replica, Replication.Request.FOLLOW))
          .contains(Replication.Result.STATE);
      replica.care().backup();
      source.change("eve").setBlock(0, 1, 2, 3, source.blockId("air")).commit();
      Feeds.join(source, replica, Replication.Request.FOLLOW);
    }
  }

  @AfterEach
  void closeSource() {
    source.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReplicaStaysOneAndGoesOn(boolean damaged) throws SQLException {
    rebuild(damaged);
    source.change("bob").setBlock(0, 50, 2, 3, source.blockId("stone")).commit();

    try (World replica = Worlds.open(folder, MANUAL)) {
      assertThat(Feeds.join(source, replica, Replication.Request.FOLLOW))
          .doesNotContain(Replication.Result.STATE);
      assertThat(replica.contentHash()).isEqualTo(source.contentHash());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPromotionOutlastsTheBackupsFromBeforeIt(boolean damaged) throws SQLException {
    promote();
    rebuild(damaged);

    try (World world = Worlds.open(folder, MANUAL)) {
      assertThat(world.replication().isReplica()).isFalse();
      assertThat(world.change("bob").setBlock(0, 50, 2, 3, world.blockId("stone")).commit())
          .isEqualTo(damaged ? 3 : 2);
    }
  }

  @Test
  void aPromotionAndANewRetentionOutlastTheFileAndTheMachine() throws IOException {
    URI archive = folder.resolve("archive").toUri();
    Path killed = folder.resolve("killed");
    try (World replica =
        Worlds.open(
            folder,
            WorldOptions.defaults()
                .withArchive(archive)
                .withHistory(Duration.ofDays(2), 1 << 20))) {
      Inside.of(replica).care().catchUp(Deadline.NEVER);
      replica.replication().replica().promote();
      Harm.copyAtRest(replica, folder.resolve("w"), killed.resolve("w"));
      Archive.at(archive).restore(folder.resolve("new/w"));
    }
    for (String name : List.of("world.db", "world.db-wal", "world.db-wal.link")) {
      Files.deleteIfExists(killed.resolve("w").resolve(name));
    }
    for (Path rebuilt : List.of(folder.resolve("new"), killed)) {
      try (World world = Worlds.open(rebuilt, MANUAL)) {
        assertThat(world.replication().isReplica()).isFalse();
        try (StorageReader db = Inside.of(world).reader().begin()) {
          assertThat(db.meta()).containsEntry(Retention.KEY, "PT48H 1048576");
        }
      }
    }
  }

  @Test
  void aChestComesBackFromHistoryThatWasReplicatedAndReplayed() throws SQLException {
    rebuild(true);
    promote();

    try (World world = Worlds.open(folder, MANUAL)) {
      world.history().rollback(History.Filter.all().by("eve"), "admin");
      assertThat(world.change("").getAttached(CHEST, HERE)).contains(new Chest(90));
    }
  }

  private void promote() {
    try (World replica = Worlds.open(folder, MANUAL)) {
      replica.replication().replica().promote();
    }
  }

  private void rebuild(boolean damaged) throws SQLException {
    if (damaged) {
      Worlds.byHand(Worlds.database(folder), "DELETE FROM edit_rows");
      assertThat(saves.care("w").repair().summary()).contains("No change was lost", "from backup");
    } else {
      saves.care("w").restore(1);
    }
  }
}
