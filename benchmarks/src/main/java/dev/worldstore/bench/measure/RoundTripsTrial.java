package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.EntityStore.Mob;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.SocketFactory;

/** Takes a database's URL, and counts the requests that the driver sends to it. */
public final class RoundTripsTrial implements Trial {
  private static final AtomicLong REQUESTS = new AtomicLong();

  @Override
  public void run(Fork fork) {
    Saves saves =
        Saves.inDatabase(
            fork.text(0) + "&sslmode=disable&socketFactory=" + Counting.class.getName());
    SplittableRandom random = new SplittableRandom(3);
    try (World world = saves.create("trips", WorldSpec.of(Seed.of(1), "flat", 1))) {
      world.flush();
      long before = REQUESTS.get();
      for (int tick = 0; tick < 10; tick++) {
        put(world, random, 1000 * tick);
      }
      world.flush();
      fork.report("writes", (double) (REQUESTS.get() - before));

      Fork.check("Mobs", 10_000L, world.repository(Mob.TYPE).count());
      put(world, random, 10_000);
      before = REQUESTS.get();
      Fork.check("Mobs", 11_000L, world.repository(Mob.TYPE).count());
      fork.report("count", (double) (REQUESTS.get() - before));
    }
  }

  private static void put(World world, SplittableRandom random, int first) {
    Change change = world.change("world");
    for (int i = first; i < first + 1000; i++) {
      change.put(Mob.TYPE, "mob" + i, Mob.spawn(random));
    }
    change.commit();
  }

  /** The driver flushes once for each request whose answer it then waits for. */
  public static final class Counting extends SocketFactory {
    @Override
    public Socket createSocket() {
      return new Socket() {
        @Override
        public OutputStream getOutputStream() throws IOException {
          return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              out.write(bytes, offset, length);
            }

            @Override
            public void flush() throws IOException {
              REQUESTS.incrementAndGet();
              out.flush();
            }
          };
        }
      };
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw unused();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw unused();
    }

    private static UnsupportedOperationException unused() {
      return new UnsupportedOperationException("The driver connects its sockets itself");
    }
  }
}
