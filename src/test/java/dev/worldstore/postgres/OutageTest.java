package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.util.Threads;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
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

  /**
   * Passes bytes on between loopback ports, and can keep the answer to one commit from arriving.
   */
  private static final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final AtomicReference<Runnable> beforeCut = new AtomicReference<>();
    private final int target;

    Relay(int target) throws IOException {
      this.target = target;
      inBackground(
          () -> {
            while (!listener.isClosed()) {
              Socket client = listener.accept();
              Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
              AtomicBoolean deaf = new AtomicBoolean();
              inBackground(() -> pass(client, server, deaf, true));
              inBackground(() -> pass(server, client, deaf, false));
            }
            return null;
          });
    }

    World create(String url, WorldOptions options) {
      return Saves.inDatabase(
              url.replace(":" + target, ":" + listener.getLocalPort()) + "&prepareThreshold=0")
          .create("w", Worlds.SPEC, options.withLease(Duration.ofHours(1)));
    }

    /** Cuts the next commit's connection, when the server is at a revision. */
    void cutOnceCommitted(String url, long revision) {
      beforeCut.set(
          () ->
              Worlds.eventually(
                  () ->
                      Postgres.query(url, "SELECT revision FROM worldstore.head")
                          .contains("" + revision)));
    }

    private Void pass(Socket from, Socket to, AtomicBoolean deaf, boolean toServer)
        throws IOException {
      try (from;
          to) {
        byte[] buffer = new byte[1 << 16];
        for (int n = from.getInputStream().read(buffer);
            n > 0;
            n = from.getInputStream().read(buffer)) {
          boolean commit =
              toServer
                  && new String(buffer, 0, n, StandardCharsets.ISO_8859_1).contains("COMMIT\0");
          Runnable cut = commit ? beforeCut.getAndSet(null) : null;
          deaf.compareAndSet(false, cut != null);
          if (toServer || !deaf.get()) {
            to.getOutputStream().write(buffer, 0, n);
          }
          if (cut != null) {
            cut.run();
            break;
          }
        }
      }
      return null;
    }

    private static void inBackground(Callable<Void> work) {
      Threads.daemon("relay", new FutureTask<>(work)).start();
    }

    @Override
    public void close() throws IOException {
      listener.close();
    }
  }
}
