package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("postgres")
class OutageTest {
  private static final WorldOptions PATIENT =
      WorldOptions.defaults().withSaveTimeout(Duration.ofMinutes(2));

  /** Plays until told to stop, and returns the last revision. */
  private static CompletableFuture<Long> play(World world, AtomicBoolean stop) {
    return world.readAsync(
        same -> {
          while (!stop.get()) {
            Counter.step(world, "a");
            LockSupport.parkNanos(200_000);
          }
          return world.revision();
        });
  }

  private static void awaitProgress(World world) {
    long batches = world.stats().batches();
    Worlds.eventually(() -> world.stats().batches() > batches + 3);
  }

  @Test
  void aRestartInMidWrite_isRetriedBehindTheQueue() {
    AtomicBoolean stop = new AtomicBoolean();
    try (Postgres server = Postgres.start();
        World world = Saves.inDatabase(server.url("postgres")).create("w", Worlds.SPEC, PATIENT)) {
      CompletableFuture<Long> game = play(world, stop);
      for (int restart = 0; restart < 3; restart++) {
        awaitProgress(world);
        long failures = world.stats().failedBatches();
        server.crash();
        Worlds.eventually(() -> world.stats().failedBatches() > failures);
        server.resume();
      }
      awaitProgress(world);
      stop.set(true);
      assertThat(game.join()).isEqualTo(world.revision());
      Counter.assertWhole(world);
    }
  }

  @Test
  void aPromotedSynchronousStandby_hasEveryDurableRevision() {
    AtomicBoolean stop = new AtomicBoolean();
    try (Postgres primary = Postgres.start();
        Postgres standby = primary.startSynchronousStandby()) {
      String both =
          "jdbc:postgresql://127.0.0.1:"
              + primary.port()
              + ",127.0.0.1:"
              + standby.port()
              + "/postgres?user=postgres&targetServerType=primary&hostRecheckSeconds=0";
      try (World world = Saves.inDatabase(both).create("w", Worlds.SPEC, PATIENT)) {
        CompletableFuture<Long> game = play(world, stop);
        awaitProgress(world);
        primary.crash();
        long durable = world.stats().durableRevision();
        standby.promote();
        assertThat(
                Long.valueOf(
                    Postgres.query(standby.url("postgres"), "SELECT revision FROM worldstore.head")
                        .get(0)))
            .isGreaterThanOrEqualTo(durable);
        awaitProgress(world);
        stop.set(true);
        assertThat(game.join()).isGreaterThan(durable);
        Counter.assertWhole(world);
      }
    }
  }

  @Test
  void aCommitThatTheStandbyDidNotConfirm_isNotDurableUntilItHasIt() {
    try (Postgres primary = Postgres.start();
        Postgres standby = primary.startSynchronousStandby()) {
      String url = primary.url("postgres");
      try (World world =
          Saves.inDatabase(url).create("w", Worlds.SPEC, PATIENT.withLease(Duration.ofHours(1)))) {
        Counter.step(world, "a");
        world.flush();
        standby.crash();
        try {
          Counter.step(world, "a");
          String cancel =
              "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
          Worlds.eventually(
              () -> {
                Postgres.query(url, cancel);
                return world.stats().failedBatches() > 1 || world.stats().durableRevision() > 1;
              });
          assertThat(Postgres.query(url, "SELECT revision FROM worldstore.head"))
              .containsExactly("2");
          assertThat(world.stats().durableRevision()).isOne();
        } finally {
          standby.resume();
        }
        world.flush();
        Counter.assertWhole(world);
      }
    }
  }

  @Test
  void aCommitWhoseAnswerIsLost_isAppliedExactlyOnce() throws IOException {
    Postgres server = Postgres.shared();
    String url = server.newDatabase();
    try (Relay relay = new Relay(server.port());
        World world = relay.create(url, PATIENT)) {
      for (int round = 1; round <= 3; round++) {
        Runnable resume = Worlds.stall(world);
        long revision = Counter.step(world, "block" + round);
        relay.cutOnceCommitted(url, revision);
        resume.run();
        world.flush();
        assertThat(world.stats().failedBatches()).isEqualTo(round);
      }
      Counter.assertWhole(world);
      assertThat(Postgres.query(url, "SELECT sum(items) FROM worldstore.journal_edits"))
          .containsExactly("3");
    }
  }

  @Test
  void aBatchThatFailsAtItsLastRow_isJournalledExactlyOnce() {
    String url = Postgres.shared().newDatabase();
    try (World world = Saves.inDatabase(url).create("w", Worlds.SPEC, PATIENT)) {
      for (int batch = 0; batch < 2; batch++) {
        Counter.step(world, "a");
        world.flush();
      }
      Postgres.query(url, "ALTER TABLE worldstore.head ADD CONSTRAINT jam CHECK (revision < 3)");
      Counter.step(world, "a");
      Worlds.eventually(() -> world.stats().failedBatches() > 1);
      Postgres.query(url, "ALTER TABLE worldstore.head DROP CONSTRAINT jam");

      Counter.assertWhole(world);
      assertThat(world.care().verify().problems()).isEmpty();
      assertThat(Postgres.query(url, "SELECT sum(items) FROM worldstore.journal_edits"))
          .containsExactly("3");
    }
  }

  @Test
  void aSnapshotWhoseAnswerIsLost_isInstalledAndTheReplicaGoesOn(@TempDir Path folder)
      throws IOException {
    Postgres server = Postgres.shared();
    String url = server.newDatabase();
    try (Relay relay = new Relay(server.port());
        World source = Saves.in(folder).create("w", Worlds.SPEC, PATIENT);
        World replica = relay.create(url, PATIENT.asReplica())) {
      Feeds.join(source, replica, Replication.Request.FOLLOW);
      long revision = Counter.step(source, "a");
      Feeds.dropJournal(source);
      Replication.Replica side = replica.replication().replica();
      try (Replication.Feed feed = source.replication().subscribe(side.hello())) {
        List<byte[]> frames = Feeds.drain(feed);
        relay.cutOnceCommitted(url, revision);
        assertThat(frames.stream().map(side::apply).toList()).endsWith(Replication.Result.STATE);
        assertThat(relay.beforeCut).hasNullValue();
        Counter.step(source, "b");
        source.flush();
        Feeds.drain(feed).forEach(side::apply);
      }
      assertThat(replica.revision()).isEqualTo(source.revision());
      Counter.assertWhole(replica);
    }
  }
}
