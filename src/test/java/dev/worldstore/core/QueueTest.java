package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStats;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class QueueTest {
  private static final WorldOptions SMALL =
      WorldOptions.defaults().withBlocks(List.of("stone")).withQueueBytes(64 << 10);

  @TempDir Path saves;

  private static Change scattered(World world, int number) {
    Change change = world.change("a");
    for (int i = 0; i < 100; i++) {
      change.setBlock(number, i * 16, 0, 0);
    }
    return change;
  }

  @Test
  void aFullQueue_pushesBackAndDropsNothing() {
    try (World world = Worlds.open(saves, SMALL)) {
      Runnable resume = Worlds.stall(world);
      int count = 0;
      Change refused = scattered(world, 0);
      while (refused.tryCommit().isPresent()) {
        refused = scattered(world, ++count);
      }
      WorldStats full = world.stats();
      Change waiter = scattered(world, count + 1);
      CompletableFuture<Long> waiting =
          CompletableFuture.supplyAsync(waiter::commit, task -> new Thread(task).start());
      CompletableFuture<Void> durable = world.whenDurable(count);
      Worlds.eventually(() -> world.stats().fullQueueCommits() == 2);
      boolean anyDone = waiting.isDone() || durable.isDone();
      resume.run();

      assertThat(anyDone).isFalse();
      assertThat(full.queuedChanges()).isEqualTo(count);
      assertThat(full.queuedBytes()).isBetween(full.queueLimitBytes() / 2, full.queueLimitBytes());
      assertThat(full.lag()).isPositive();
      assertThat(waiting.join()).isEqualTo(count + 1);
      durable.join();
      assertThat(refused.commit()).isEqualTo(count + 2);
      world.flush();
      assertThat(world.info().edits()).isEqualTo(100L * (count + 2));
      assertThat(world.stats().queuedBytes()).isZero();
      assertThat(world.stats().largestBatchChanges()).isGreaterThan(1);
    }
  }

  @Test
  void aChange_isSavedWithoutAFlushAndOnlyOnceCommitted() {
    try (World world = Worlds.open(saves, SMALL)) {
      scattered(world, 1);
      assertThat(world.change("a").commit()).isZero();
      world.whenDurable(scattered(world, 2).commit()).join();
      assertThat(world.getBlock(1, 0, 0)).isEqualTo(World.NO_BLOCK);
      assertThat(Sqlite3.query(Worlds.database(saves), "SELECT DISTINCT x FROM block_edits"))
          .containsExactly("2");
      assertThatThrownBy(() -> world.whenDurable(2).join())
          .isInstanceOf(WorldStoreException.Invalid.class);
    }
  }

  @Test
  void aSlowCallback_doesNotHoldUpSaving() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    try (World world = Worlds.open(saves, SMALL)) {
      Runnable resume = Worlds.stall(world);
      CompletableFuture<Void> callback =
          world.whenDurable(scattered(world, 1).commit()).thenRun(released::join);
      resume.run();
      world.flush();
      scattered(world, 2).commit();
      world.flush();
      assertThat(callback).isNotDone();
    } finally {
      released.complete(null);
    }
  }

  @Test
  void closePastItsDeadline_saysWhatIsUnsaved() throws SQLException {
    World world = Worlds.open(saves, SMALL.withSaveTimeout(Duration.ofMillis(50)));
    world.whenDurable(scattered(world, 1).commit()).join();
    try (Connection other = Worlds.connect(Worlds.database(saves));
        Statement sql = other.createStatement()) {
      sql.execute("BEGIN IMMEDIATE");
      scattered(world, 2).commit();
      CompletableFuture<Void> durable = world.whenDurable(scattered(world, 3).commit());
      Worlds.eventually(() -> world.stats().failedBatches() > 0);
      assertThatThrownBy(world::flush)
          .isInstanceOf(WorldStoreException.Unsaved.class)
          .hasMessageContaining("holds a lock");
      assertThatThrownBy(() -> world.close(Duration.ofMillis(10)))
          .isInstanceOfSatisfying(
              WorldStoreException.Unsaved.class,
              e -> assertThat(List.of(e.durableRevision(), e.revision())).containsExactly(1L, 3L))
          .hasMessageContaining("revisions 2 to 3");
      assertThatThrownBy(durable::join).hasCauseInstanceOf(WorldStoreException.Unsaved.class);
    }
    world.close();
    assertThatThrownBy(() -> world.getBlock(0, 0, 0)).isInstanceOf(IllegalStateException.class);
    // The writer lets go of the folder in the background.
    Worlds.eventually(
        () -> {
          try (World again = Worlds.open(saves)) {
            return again.revision() == 1;
          } catch (WorldStoreException.InUse e) {
            return false;
          }
        });
  }

  @Test
  void aUsersQuery_canOnlyRead() {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      for (String sql :
          List.of(
              "DELETE FROM meta",
              "SELECT 1; DELETE FROM meta",
              "/* SELECT */ PRAGMA query_only = 0",
              "EXPLAIN QUERY PLAN pragma query_only = 0",
              "; PRAGMA query_only = 0",
              "selec 1; PRAGMA query_only = 0",
              "WITH a AS (SELECT 1) DELETE FROM meta",
              "ATTACH '" + saves.resolve("x") + "' AS x",
              "VACUUM INTO '" + saves.resolve("x") + "'")) {
        assertThatThrownBy(() -> Worlds.rows(world, sql))
            .as(sql)
            .isInstanceOf(WorldStoreException.Invalid.class)
            .hasMessageContaining("read-only");
      }
      assertThat(Worlds.rows(world, "-- a; b\nselect ';' /* ; */ ; ")).containsExactly(";");
      for (String typo : List.of("selec 1", "/* a */ selec * FROM players;", "EXPLAIN selec 1")) {
        assertThatThrownBy(() -> Worlds.rows(world, typo))
            .hasMessage("The query is wrong: near \"selec\": syntax error");
      }
      assertThatThrownBy(() -> Worlds.rows(world, "SELECT nope"))
          .hasMessage("The query is wrong: no such column: nope");
      assertThatThrownBy(
              () ->
                  world.query(
                      "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
                      Duration.ofMillis(20),
                      row -> true))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
      assertThat(saves.toFile().list()).containsExactly("w");
    }
  }
}
