package dev.worldstore.internal.postgres;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.QueryRows;
import dev.worldstore.internal.jdbc.QueryText;
import dev.worldstore.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Runs a user's SQL against one world's views, in a read-only transaction that is then undone. */
final class PostgresQuery {
  private static final int ROWS_A_FETCH = 1000;

  private PostgresQuery() {}

  static void run(
      Database database,
      String enter,
      Function<SQLException, WorldStoreException> errors,
      String sql,
      Duration timeLimit,
      World.Rows rows) {
    QueryText.requireOneQuery(sql);
    String query = sql.replaceFirst("[;\\s]+$", "");
    // PostgreSQL has more ways to quote than SQLite, so no semicolon is trusted to be quoted.
    if (query.contains(";")) {
      throw new WorldStoreException.Invalid(
          "On PostgreSQL a query holds no semicolon; write chr(59) for one");
    }
    long deadline = System.nanoTime() + Limits.nanos(timeLimit);
    Session db = database.borrow(errors);
    try {
      db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; " + enter);
      if (HistoryHints.namesView(query)) {
        HistoryRows.fill(
            db,
            query,
            () -> {
              if (System.nanoTime() - deadline > 0) {
                throw QueryText.tooSlow(timeLimit);
              }
            });
      }
      db.execute(
          "SET TRANSACTION READ ONLY; SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on; SET LOCAL enable_material = on");
      try (Statement statement = db.connection().createStatement()) {
        statement.setEscapeProcessing(false);
        fetchPatiently(statement, query, deadline, rows);
      }
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (state.equals("57014")) {
        throw QueryText.tooSlow(timeLimit);
      }
      throw state.matches("(0A|21|22|25|42|54).*")
          ? new WorldStoreException.Invalid("The query is wrong: " + Database.sentence(e), e)
          : errors.apply(e);
    } finally {
      db.rollback();
      database.giveBack(db);
    }
  }

  /** The server is silent while it works, which the connection would take for an outage. */
  private static void fetchPatiently(
      Statement statement, String query, long deadline, World.Rows rows) throws SQLException {
    Connection connection = statement.getConnection();
    int usual = connection.getNetworkTimeout();
    long patience = usual + Math.max(0, millisUntil(deadline));
    connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, patience));
    try {
      fetch(statement, query, deadline, rows);
    } finally {
      if (!connection.isClosed()) {
        connection.setNetworkTimeout(Runnable::run, usual);
      }
    }
  }

  /** Reads through a cursor, so that a large answer takes little memory. */
  private static void fetch(Statement statement, String query, long deadline, World.Rows rows)
      throws SQLException {
    boolean explain = QueryText.isExplain(query);
    limit(statement, deadline);
    if (!explain) {
      statement.execute("DECLARE answer NO SCROLL CURSOR FOR " + query);
    }
    for (boolean first = true, more = true; more; first = false) {
      limit(statement, deadline);
      try (ResultSet result =
          statement.executeQuery(explain ? query : "FETCH " + ROWS_A_FETCH + " FROM answer")) {
        more = QueryRows.hand(result, rows, first) == ROWS_A_FETCH && !explain;
      }
    }
  }

  private static void limit(Statement statement, long deadline) throws SQLException {
    long millis = millisUntil(deadline);
    if (millis <= 0) {
      throw new SQLException("out of time", "57014");
    }
    statement.execute("SET LOCAL statement_timeout = " + Math.min(Integer.MAX_VALUE, millis));
  }

  private static long millisUntil(long deadline) {
    return TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
  }
}
