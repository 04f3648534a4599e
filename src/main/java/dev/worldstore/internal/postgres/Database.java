package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lends connections to one database, each for one transaction or less, so that a small pool does.
 *
 * <p>A game's own data source is used as it is. For a URL there are {@link Pools} while a world is
 * open, and no connection or thread once the last one has closed.
 */
final class Database {
  /** The state that {@code worldstore.enter} and {@code worldstore.renew} fail with. */
  static final String FENCED = "WS001";

  /** The state of a migration that finds a world open in an older release. */
  static final String OLDER_WRITER = "WS002";

  /** The state of {@code worldstore.enter} once a newer release has upgraded the schema. */
  private static final String UPGRADED = "WS003";

  private final DataSource source;
  private final String name;
  private final boolean needsPools;
  private @Nullable Pools pools;
  private int users;

  private Database(DataSource source, String name, boolean needsPools) {
    this.source = source;
    this.name = name;
    this.needsPools = needsPools;
  }

  static Database of(DataSource gamesOwn) {
    return new Database(gamesOwn, "PostgreSQL", false);
  }

  /** {@code name} is for messages, and holds no secret. */
  static Database pooling(DataSource driver, String name) {
    return new Database(driver, name, true);
  }

  /** Returns the game's data source, or the driver's. */
  DataSource source() {
    return source;
  }

  /** Keeps connections pooled until the matching {@link #release}. */
  synchronized void retain() {
    if (needsPools && pools == null) {
      pools = Pools.over(source);
    }
    users++;
  }

  void release() {
    Pools unused = null;
    synchronized (this) {
      if (--users == 0) {
        unused = pools;
        pools = null;
      }
    }
    if (unused != null) {
      unused.close();
    }
  }

  /** After a failure, the other writing connections may lead to the same failed server. */
  synchronized void replaceWriters() {
    if (pools != null) {
      pools.writers().getHikariPoolMXBean().softEvictConnections();
    }
  }

  /** Runs statements that each commit by themselves. */
  <R extends @Nullable Object> R call(Function<Session, R> work) {
    try (PostgresSession session = forReading(this::error)) {
      return work.apply(session);
    }
  }

  PostgresSession forReading(Function<SQLException, WorldStoreException> errors) {
    return borrow(Pools::readers, errors);
  }

  PostgresSession forLongReading(Function<SQLException, WorldStoreException> errors) {
    return borrow(Pools::longReaders, errors);
  }

  PostgresSession forWriting(Function<SQLException, WorldStoreException> errors) {
    return borrow(Pools::writers, errors);
  }

  /** Returns a connection that is to be kept, and so takes no place in this database's pools. */
  PostgresSession forKeeping() {
    return connect(source, this::error, () -> {});
  }

  /** The loan counts as a user, so that no pool closes under it. */
  private PostgresSession borrow(
      Function<Pools, DataSource> pool, Function<SQLException, WorldStoreException> errors) {
    DataSource from;
    synchronized (this) {
      users++;
      from = pools == null ? source : pool.apply(pools);
    }
    try {
      return connect(from, errors, this::release);
    } catch (RuntimeException | Error e) {
      release();
      throw e;
    }
  }

  private PostgresSession connect(
      DataSource from, Function<SQLException, WorldStoreException> errors, Runnable returned) {
    try {
      Connection connection = connectUninterruptibly(from);
      try {
        return new PostgresSession(connection, errors, returned);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw error(e);
    }
  }

  /** A pool refuses an interrupted thread, and a game's call must not fail for that. */
  private static Connection connectUninterruptibly(DataSource from) throws SQLException {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return from.getConnection();
        } catch (SQLException | RuntimeException e) {
          if (!Thread.interrupted()) {
            throw e;
          }
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  WorldStoreException error(SQLException e) {
    // A pool that has timed out has the driver's reason as its cause.
    SQLException reason =
        e instanceof SQLTransientConnectionException && e.getCause() instanceof SQLException cause
            ? cause
            : e;
    String state = String.valueOf(reason.getSQLState());
    if (state.equals("XX001") || state.equals("XX002")) {
      return new WorldStoreException.Damaged(name + " is damaged: " + sentence(reason), e);
    }
    if (state.equals(UPGRADED)) {
      return new WorldStoreException.UnsupportedFormat(name + " refused: " + sentence(reason));
    }
    String what =
        state.startsWith("08") || state.startsWith("57P") ? " cannot be reached: " : " failed: ";
    return new WorldStoreException(name + what + sentence(reason), e);
  }

  WorldStoreException noWorld(String slot) {
    return new WorldStoreException.NotFound("There is no world '" + slot + "' in " + name);
  }

  /** The driver adds lines about the server's insides, and about SQL that the user never saw. */
  static String sentence(SQLException e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }

  @Override
  public String toString() {
    return name;
  }
}
