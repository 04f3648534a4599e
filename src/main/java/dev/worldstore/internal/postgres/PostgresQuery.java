package dev.worldstore.internal.postgres;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.ItemHistoryRows;
import dev.worldstore.internal.jdbc.QueryRows;
import dev.worldstore.internal.jdbc.QueryText;
import dev.worldstore.internal.storage.BlockHistory;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a user's SQL against one world's views, in a read-only transaction that is then undone. */
final class PostgresQuery {
  private static final int ROWS_A_FETCH = 1000;

  /** Shows the world's views in place of the tables, and frees the planner again. */
  private static final String FOR_USERS =
      """
      SET TRANSACTION READ ONLY; SET LOCAL search_path = worldstore_world, pg_temp;
      SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on;
      SET LOCAL enable_mergejoin = on; SET LOCAL enable_material = on""";

  private PostgresQuery() {}

  /** {@code begin} begins a transaction in the world. */
  static void run(
      Supplier<PostgresSession> begin,
      Function<SQLException, WorldStoreException> errors,
      String sql,
      Duration timeLimit,
      BlockHistory.Source history,
      World.Rows rows) {
    QueryText.requireOneQuery(sql);
    // PostgreSQL has more ways to quote than SQLite, so no semicolon is trusted to be quoted.
    if (sql.chars()
        .dropWhile(c -> c != ';')
        .anyMatch(c -> c != ';' && !Character.isWhitespace(c))) {
      throw new WorldStoreException.Invalid(
          "On PostgreSQL a query holds no semicolon; write chr(59) for one");
    }
    long deadline = System.nanoTime() + Limits.nanos(timeLimit);
    Runnable onTime = () -> QueryText.requireInTime(deadline, timeLimit);
    try (PostgresSession db = begin.get()) {
      if (HistoryHints.namesView(sql)) {
        Set<String> columns = Set.copyOf(BlockHistory.COLUMNS);
        HistoryRows.fill(db, HistoryHints.of(sql).open(history, db, columns), onTime);
      }
      if (ItemHistoryRows.isNamedIn(sql)) {
        ItemHistoryRows.fill(db, "pg_temp", HistoryRows.TIME_TYPE, sql, history, onTime);
      }
      db.execute(FOR_USERS);
      // The server is silent while it works, which the connection would take for an outage.
      db.setTimeout(db.connection().getNetworkTimeout() + Math.max(0, millisUntil(deadline)));
      try (Statement statement = db.connection().createStatement()) {
        statement.setEscapeProcessing(false);
        fetch(statement, sql, deadline, rows);
      }
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (state.equals("57014")) {
        throw QueryText.tooSlow(timeLimit);
      }
      throw state.matches("(0A|21|22|25|42|54).*")
          ? new WorldStoreException.Invalid("The query is wrong: " + Database.sentence(e), e)
          : errors.apply(e);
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
