package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Lends connections to one database, each for one transaction or less, so that a small pool does.
 */
final class Database {
  /** The state that {@code worldstore.enter} and {@code worldstore.renew} fail with. */
  static final String FENCED = "WS001";

  private static final int NETWORK_TIMEOUT_MILLIS = 120_000;

  private final DataSource source;
  private final String name;

  /** {@code name} is for messages, and holds no secret. */
  Database(DataSource source, String name) {
    this.source = source;
    this.name = name;
  }

  DataSource source() {
    return source;
  }

  /** Runs statements that each commit by themselves. */
  <R extends @Nullable Object> R call(Function<Session, R> work) {
    Session session = borrow(this::error);
    try {
      return work.apply(session);
    } finally {
      giveBack(session);
    }
  }

  /** Begins a transaction with the statements given, which go to the server in one trip. */
  SqlTransaction begin(
      String begin,
      @Nullable String beforeCommit,
      Function<SQLException, WorldStoreException> errors) {
    Session session = borrow(new PostgresDialect(beforeCommit), errors);
    SqlTransaction transaction = new SqlTransaction(session, () -> giveBack(session));
    try {
      session.execute(begin);
      return transaction;
    } catch (RuntimeException e) {
      transaction.close();
      throw e;
    }
  }

  /** The caller gives it back. */
  Session borrow(Function<SQLException, WorldStoreException> errors) {
    return borrow(new PostgresDialect(null), errors);
  }

  private Session borrow(
      Session.Dialect dialect, Function<SQLException, WorldStoreException> errors) {
    // A pool refuses an interrupted thread, and the work is too short to be worth stopping.
    boolean interrupted = Thread.interrupted();
    Connection connection = null;
    try {
      connection = source.getConnection();
      connection.setAutoCommit(true);
      if (connection.getNetworkTimeout() == 0) {
        connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
      }
      Connection lent = connection;
      return new Session(lent, failure -> errors.apply(dropIfStandby(lent, failure)), dialect);
    } catch (SQLException e) {
      if (connection != null) {
        giveBack(new Session(connection, errors, dialect));
      }
      throw error(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** After a failover, a pool would go on lending connections to a server that only reads. */
  private static SQLException dropIfStandby(Connection connection, SQLException failure) {
    if ("25006".equals(failure.getSQLState())) {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        failure.addSuppressed(e);
      }
    }
    return failure;
  }

  void giveBack(Session session) {
    session.forgetStatements();
    try {
      session.connection().close();
    } catch (SQLException e) {
      LoggerFactory.getLogger("dev.worldstore").debug("A broken connection was given back", e);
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
