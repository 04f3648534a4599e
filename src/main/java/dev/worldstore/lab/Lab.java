package dev.worldstore.lab;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A page for looking into a folder of saves, served on loopback. It writes to no world there. */
public final class Lab implements AutoCloseable {
  private static final int THREADS = 8;
  private static final int CLOSE_WAIT_SECONDS = 10;

  private final HttpServer server;
  private final TimeLimit timeLimit = new TimeLimit(Duration.ofSeconds(20));
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** Starts serving, on any free port for 0, with the archives of some slots. */
  public Lab(Path folder, int port, Map<String, URI> archives) throws IOException {
    // Without this each small answer waits 40 ms for an acknowledgement.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    // Otherwise a few clients that stop halfway through a request would hold every thread for good.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "60");
    Router router =
        new Router(new Routes(new SavesFolder(folder), Map.copyOf(archives), timeLimit));
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, port), 0);
    server.createContext("/", router);
    server.setExecutor(threads);
    server.start();
  }

  /** Returns the address of the page. */
  public URI uri() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  /** Stops serving, and waits a little so that a drill can remove its copy. */
  @Override
  public void close() {
    server.stop(0);
    timeLimit.expire();
    threads.shutdownNow();
    try {
      threads.awaitTermination(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
