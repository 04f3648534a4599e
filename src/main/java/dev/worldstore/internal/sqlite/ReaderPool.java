package dev.worldstore.internal.sqlite;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.util.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The reading connections of one world. The pool starts at the first read, not at open. */
final class ReaderPool implements AutoCloseable {
  private static final int CONNECTIONS = 8;
  private static final long CLOSE_WAIT_SECONDS = 5;

  private final SqliteFile file;
  private final SqliteFile.Access access;
  private final Map<Connection, Session> sessions = new ConcurrentHashMap<>();
  private final Semaphore inUse = new Semaphore(Integer.MAX_VALUE);
  private volatile @Nullable HikariDataSource pool;
  private volatile boolean closed;
  private @Nullable String unlockedState;
  private final Consumer<WorldStoreException.Damaged> damageFound;

  ReaderPool(
      SqliteFile file,
      SqliteFile.Access access,
      Consumer<WorldStoreException.Damaged> damageFound) {
    this.file = file;
    this.damageFound = damageFound;
    this.access = access;
  }

  SqlTransaction begin() {
    if (closed || !inUse.tryAcquire()) {
      throw closedError();
    }
    Connection lent = null;
    try {
      String unlocked = evictIfOutdated();
      lent = borrow();
      Session session = session(lent.unwrap(Connection.class));
      session.update("BEGIN");
      Connection toReturn = lent;
      return new SqlTransaction(session, () -> end(toReturn, unlocked));
    } catch (SQLException | RuntimeException e) {
      giveBack(lent);
      throw e instanceof SQLException failure ? file.error(failure) : (RuntimeException) e;
    }
  }

  /** A connection without locks notices no change, so it is replaced once a game has run. */
  private @Nullable String evictIfOutdated() {
    if (access != SqliteFile.Access.READ_UNPRIVILEGED) {
      return null;
    }
    synchronized (this) {
      String now = file.unlockedState(access);
      if (pool != null && !Objects.equals(now, unlockedState)) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
      unlockedState = now;
      return now;
    }
  }

  private void end(Connection lent, @Nullable String unlocked) {
    giveBack(lent);
    if (file.hasChangedSince(unlocked)) {
      throw new WorldStoreException("A game began to write to " + file.path() + "; read it again");
    }
  }

  /** HikariCP refuses an interrupted thread, and a read is too short to be worth stopping. */
  private Connection borrow() throws SQLException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return pool().getConnection();
        } catch (SQLException e) {
          if (!(e.getCause() instanceof InterruptedException)) {
            throw e;
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Statements are prepared on the driver's own connection, so that they outlive a loan. */
  private Session session(Connection connection) throws SQLException {
    Session session = sessions.get(connection);
    if (session == null) {
      for (Connection other : List.copyOf(sessions.keySet())) {
        if (other.isClosed()) {
          sessions.remove(other);
        }
      }
      session = new Session(connection, file::error, SqliteDialect.INSTANCE);
      session.whenDamaged(damageFound);
      sessions.put(connection, session);
    }
    return session;
  }

  private void giveBack(@Nullable Connection lent) {
    try {
      if (lent != null) {
        lent.close();
      }
    } catch (SQLException e) {
      throw file.error(e);
    } finally {
      inUse.release();
    }
  }

  private HikariDataSource pool() {
    HikariDataSource started = pool;
    return started != null ? started : start();
  }

  private synchronized HikariDataSource start() {
    if (closed) {
      throw closedError();
    }
    HikariDataSource started = pool;
    if (started == null) {
      HikariConfig config = new HikariConfig();
      config.setPoolName("worldstore-readers");
      config.setDataSource(new Connections(file, access));
      config.setReadOnly(access.isReadOnly());
      config.setMaximumPoolSize(CONNECTIONS);
      config.setMinimumIdle(1);
      config.setIdleTimeout(TimeUnit.MINUTES.toMillis(1));
      config.setMaxLifetime(0);
      config.setScheduledExecutor(Threads.scheduler());
      config.setKeepaliveTime(0);
      try {
        started = new HikariDataSource(config);
      } catch (HikariPool.PoolInitializationException e) {
        throw file.error(e.getCause() instanceof SQLException cause ? cause : new SQLException(e));
      }
      pool = started;
    }
    return started;
  }

  private IllegalStateException closedError() {
    return new IllegalStateException("The world in " + file.path() + " is closed");
  }

  /** Waits a little for the reads under way, so that the file is left with no connection. */
  @Override
  public void close() {
    closed = true;
    boolean interrupted = Thread.interrupted();
    try {
      if (!inUse.tryAcquire(Integer.MAX_VALUE, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)) {
        LoggerFactory.getLogger("dev.worldstore")
            .warn("{} is being closed during a read", file.path());
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    synchronized (this) {
      if (pool != null) {
        pool.close();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
