package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLWarning;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection. Closing it undoes what was not committed, and gives it back. */
final class PostgresSession extends PipelinedSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final int NETWORK_TIMEOUT_MILLIS = 120_000;
  private static final int USES_BEFORE_NAMING = 3;
  private static final String READ_ONLY_SERVER = "25006";

  /** Whether each connection leads to one process of the server for all its life. */
  private static final Map<PGConnection, Boolean> DIRECT =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final PGConnection driver;
  private final int usualPrepareThreshold;
  private final int usualTimeoutMillis;
  private final Runnable returned;
  private PostgresDialect dialect = PostgresDialect.INSTANCE;
  private String beforeCommit = "";
  private boolean closed;

  /** {@code returned} runs once the connection has been given back. */
  PostgresSession(
      Connection connection, Function<SQLException, WorldStoreException> errors, Runnable returned)
      throws SQLException {
    super(connection, failure -> errors.apply(dropIfStandby(connection, failure)));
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

  /** Takes a transaction's first steps. If they fail, the session is closed. */
  PostgresSession begin(Consumer<PostgresSession> steps) {
    try {
      call(
          () -> {
            connection().setAutoCommit(false);
            return true;
          });
      steps.accept(this);
      return this;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Has the transaction read format 1, unless the database has been upgraded by now. */
  void allowForFormat1() {
    if (PostgresSchema.version(this) == 1) {
      dialect = PostgresDialect.FORMAT_1;
      speak(dialect);
    }
  }

  PostgresDialect dialect() {
    return dialect;
  }

  /**
   * Lets the server keep the statements that are repeated, if no pooler stands between. Parsing and
   * planning cost it more than a small batch does.
   */
  void keepPlans() {
    Boolean direct = DIRECT.get(driver);
    if (direct == null) {
      // A pooler makes up the process id that it tells a new connection.
      direct = number("SELECT pg_backend_pid()") == driver.getBackendPID();
      DIRECT.put(driver, direct);
    }
    if (direct) {
      driver.setPrepareThreshold(USES_BEFORE_NAMING);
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
    sendWaiting();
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
    dropWaiting();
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
