package dev.worldstore.testkit;

import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.sqlite.SQLiteConfig;

/** Makes saves fail for real, as another program does that holds the database's write lock. */
final class WriteLock {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Connection connection;
  private volatile boolean released;

  WriteLock(Path database) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(60_000);
    try {
      connection = config.createConnection("jdbc:sqlite:" + database.toUri());
      try (Statement statement = connection.createStatement()) {
        statement.execute("BEGIN IMMEDIATE");
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw new WorldStoreException(database + " could not be locked: " + e.getMessage(), e);
    }
  }

  void releaseWhen(BooleanSupplier condition) {
    Thread watcher =
        new Thread(
            () -> {
              while (!released && !condition.getAsBoolean()) {
                LockSupport.parkNanos(POLL_NANOS);
              }
              release();
            },
            "worldstore-test-fault");
    watcher.setDaemon(true);
    watcher.start();
  }

  synchronized void release() {
    released = true;
    try {
      connection.close();
    } catch (SQLException e) {
      throw new WorldStoreException("A lock could not be released: " + e.getMessage(), e);
    }
  }
}
