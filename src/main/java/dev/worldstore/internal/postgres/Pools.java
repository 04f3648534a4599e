package dev.worldstore.internal.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.worldstore.internal.util.Threads;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/**
 * The connections to a database that the game named by its URL. Writers have a pool of their own,
 * and so have exports and queries, so that neither holds up the game's reads.
 */
record Pools(HikariDataSource readers, HikariDataSource longReaders, HikariDataSource writers)
    implements AutoCloseable {
  private static final int CONNECTIONS = 8;

  /** Starts the pools, empty. */
  static Pools over(DataSource driver) {
    return new Pools(
        pool("worldstore-postgresql-readers", driver),
        pool("worldstore-postgresql-long-readers", driver),
        pool("worldstore-postgresql-writers", driver));
  }

  private static HikariDataSource pool(String name, DataSource driver) {
    HikariConfig config = new HikariConfig();
    config.setPoolName(name);
    config.setDataSource(driver);
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setIdleTimeout(TimeUnit.SECONDS.toMillis(30));
    config.setConnectionTimeout(TimeUnit.SECONDS.toMillis(10));
    config.setThreadFactory(work -> Threads.daemon(name, work));
    config.setScheduledExecutor(Threads.scheduler());
    // Keeping connections alive would block the shared scheduler on the network.
    config.setKeepaliveTime(0);
    return new HikariDataSource(config);
  }

  @Override
  public void close() {
    readers.close();
    longReaders.close();
    writers.close();
  }
}
