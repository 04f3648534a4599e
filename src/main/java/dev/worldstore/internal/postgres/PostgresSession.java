package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLWarning;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection. Closing it undoes what was not committed, and gives it back. */
final class PostgresSession extends Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final int NETWORK_TIMEOUT_MILLIS = 120_000;
  private static final String READ_ONLY_SERVER = "25006";

  private final PGConnection driver;
  private final int usualPrepareThreshold;
  private final int usualTimeoutMillis;
  private final Runnable returned;
  private String beforeCommit = "";
  private boolean closed;

  /** {@code returned} runs once the connection has been given back. */
  PostgresSession(
      Connection connection, Function<SQLException, WorldStoreException> errors, Runnable returned)
      throws SQLException {
    super(
        connection,
        failure -> errors.apply(dropIfStandby(connection, failure)),
        PostgresDialect.INSTANCE);
    this.returned = returned;
    driver = connection.unwrap(PGConnection.class);
    usualPrepareThreshold = driver.getPrepareThreshold();
    usualTimeoutMillis = connection.getNetworkTimeout();
    // Behind PgBouncer each transaction may get another connection, which lacks named statements.
    driver.setPrepareThreshold(0);
    connection.setAutoCommit(true);
    if (usualTimeoutMillis == 0) {
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
    }
  }

  /** After a failover, a pool would go on lending connections to a server that only reads. */
  private static SQLException dropIfStandby(Connection connection, SQLException failure) {
    if (READ_ONLY_SERVER.equals(failure.getSQLState())) {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        failure.addSuppressed(e);
      }
    }
    return failure;
  }

  /**
   * Begins a transaction with some statements, which go to the server in one trip. If that fails,
   * the session is closed.
   */
  PostgresSession begin(String statements) {
    try {
      call(
          () -> {
            connection().setAutoCommit(false);
            return true;
          });
      execute(statements);
      return this;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Names the last statement of the transaction, which {@link #commit} runs. */
  void beforeCommit(String statement) {
    beforeCommit = statement + "; ";
  }

  /** Sets how long the server may stay silent before the connection is given up. */
  void setTimeout(long millis) {
    call(
        () -> {
          connection().setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, millis));
          return true;
        });
  }

  @Override
  public void commit() {
    call(
        () -> {
          try (Statement statement = connection().createStatement()) {
            // They go in one message, so that a process that is paused cannot stop between them.
            statement.execute(beforeCommit + "SET LOCAL client_min_messages = warning; COMMIT");
            requireReplicated(statement.getWarnings());
            return true;
          }
        });
  }

  /**
   * If its wait for a synchronous standby is cancelled, a commit succeeds with only a warning. A
   * failover could still lose it, so its outcome counts as unknown until a later one is confirmed.
   */
  private static void requireReplicated(@Nullable SQLWarning first) throws SQLException {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      if (warning instanceof PSQLWarning notice
          && notice.getServerErrorMessage() != null
          && "SyncRepWaitForLSN".equals(notice.getServerErrorMessage().getRoutine())) {
        throw new SQLException("the synchronous standby did not confirm a commit", warning);
      }
    }
  }

  @Override
  public void rollback() {
    try {
      if (!connection().getAutoCommit()) {
        connection().rollback();
      }
    } catch (SQLException e) {
      LOG.debug("A broken connection's transaction is left to the server", e);
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    rollback();
    forgetStatements();
    driver.setPrepareThreshold(usualPrepareThreshold);
    try (Connection lent = connection()) {
      lent.setNetworkTimeout(Runnable::run, usualTimeoutMillis);
    } catch (SQLException e) {
      LOG.debug("A broken connection was given back", e);
    } finally {
      returned.run();
    }
  }
}
