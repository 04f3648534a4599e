package dev.worldstore.postgres;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.util.Threads;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Passes bytes on between loopback ports. It counts the answers that the client waits for, and can
 * keep the answer to one commit from arriving.
 */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  final AtomicReference<Runnable> beforeCut = new AtomicReference<>();
  private final AtomicLong roundTrips = new AtomicLong();
  private final AtomicBoolean asked = new AtomicBoolean();
  private final int target;

  Relay(int target) throws IOException {
    this.target = target;
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicBoolean deaf = new AtomicBoolean();
            inBackground(() -> pass(client, server, deaf, true));
            inBackground(() -> pass(server, client, deaf, false));
          }
          return null;
        });
  }

  World create(String url, WorldOptions options) {
    return Saves.inDatabase(url.replace(":" + target, ":" + listener.getLocalPort()))
        .create("w", Worlds.SPEC, options.withLease(Duration.ofHours(1)));
  }

  long roundTripsOf(Runnable work) {
    long before = roundTrips.get();
    work.run();
    return roundTrips.get() - before;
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
        if (asked.getAndSet(toServer) && !toServer) {
          roundTrips.incrementAndGet();
        }
        boolean commit =
            toServer && new String(buffer, 0, n, StandardCharsets.ISO_8859_1).contains("COMMIT\0");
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
