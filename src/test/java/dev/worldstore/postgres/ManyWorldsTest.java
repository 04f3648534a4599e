package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.worldstore.Player;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("postgres")
class ManyWorldsTest {
  /**
   * The busy worlds wait for their terrain in mid-transaction, with every connection they can get.
   */
  @ParameterizedTest(name = "a pool of its own: {0}")
  @ValueSource(booleans = {false, true})
  void busyWorlds_costNoWorldItsLease(boolean ownPool) {
    String url = Postgres.shared().newDatabase();
    CompletableFuture<Integer> terrain = new CompletableFuture<>();
    WorldOptions slow = Counter.SHORT_LEASE.withTerrain((dimension, x, y, z) -> terrain.join());
    List<World> worlds = new ArrayList<>();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(3);
      try {
        for (int i = 0; i < 10; i++) {
          worlds.add(
              (ownPool ? Saves.inDatabase(pool) : Saves.inDatabase(url))
                  .create("w" + i, Worlds.SPEC, slow));
        }
        worlds.subList(1, 10).forEach(world -> Counter.step(world, "a"));
        String busy =
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'";
        Worlds.eventually(() -> Postgres.query(url, busy).size() >= (ownPool ? 2 : 8));
        Postgres.query(url, "SELECT pg_sleep(3)");
        assertThat(
                Postgres.query(url, "SELECT slot FROM worldstore.worlds WHERE lease_until < now()"))
            .isEmpty();
        if (!ownPool) {
          assertThat(worlds.get(0).get(Player.TYPE, "alice")).isEmpty();
        }
      } finally {
        terrain.complete(-1);
        worlds.forEach(World::close);
      }
      assertThat(
              pool.getHikariPoolMXBean() == null
                  ? 0
                  : pool.getHikariPoolMXBean().getActiveConnections())
          .isZero();
    }
  }

  @Test
  void worlds_shareTheirThreadsAndLeaveNoneBehind() {
    ChildJvm.run(Server.class, Postgres.shared().newDatabase()).successfulOutput();
  }

  /** Runs alone in a JVM, so that every new thread is the library's. */
  static final class Server {
    public static void main(String[] args) {
      // The driver starts a java.lang.ref.Cleaner, whose thread lasts as long as its classes.
      Postgres.query(args[0], "SELECT 1");
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      Saves saves = Saves.inDatabase(args[0]);
      List<World> worlds =
          IntStream.range(0, 60).mapToObj(i -> saves.create("w" + i, Worlds.SPEC)).toList();
      for (int step = 0; step < 5; step++) {
        worlds.forEach(world -> Counter.step(world, "a"));
        worlds.forEach(World::flush);
      }
      assertThat(Thread.getAllStackTraces().size() - before.size()).isLessThanOrEqualTo(40);
      worlds.forEach(World::close);
      assertThat(saves.list()).hasSize(60);
      assertThat(saves.care("w0").verify().problems()).isEmpty();
      Worlds.eventually(() -> before.containsAll(Thread.getAllStackTraces().keySet()));
      Worlds.eventually(
          () ->
              Postgres.query(
                          args[0],
                          "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'")
                      .size()
                  == 1);
    }
  }
}
