package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.BlockHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/**
 * Gives one query the view {@code block_history}. The driver has no virtual tables, so the view
 * walks the journal through functions, which decode a row only when the query gets to it. They read
 * on the query's own connection, so it sees one revision.
 */
final class HistoryView {
  private @Nullable WorldStoreException failure;

  /** Adds the view if the query names it. */
  void addIfNamed(Session session, String sql, BlockHistory.Source source) throws SQLException {
    if (!HistoryHints.namesView(sql)) {
      return;
    }
    HistoryHints hints = HistoryHints.of(sql);
    HistoryViewSql view = new HistoryViewSql(sql, hints);
    Connection connection = session.connection();
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "PRAGMA query_only = OFF;" + view.definition() + ";PRAGMA query_only = ON;BEGIN");
    }
    BlockHistory table = hints.open(source, session, view.columnsRead());
    String segments = table.segments().toString();
    define(connection, "history_segments", 0, args -> segments);
    define(connection, "history_runs", 1, args -> Arrays.toString(table.runLengths(args[0])));
    define(
        connection,
        "history_value",
        4,
        args -> table.value(args[0], (int) args[1], (int) args[2], (int) args[3]));
  }

  /** Returns what made a function fail, which SQLite passes on only as text. */
  @Nullable WorldStoreException failure() {
    return failure;
  }

  private interface Body {
    @Nullable Object apply(long[] args);
  }

  private void define(Connection connection, String name, int arity, Body body)
      throws SQLException {
    Function function =
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            long[] args = new long[arity];
            for (int i = 0; i < arity; i++) {
              args[i] = value_long(i);
            }
            try {
              Object value = body.apply(args);
              if (value instanceof Long number) {
                result(number.longValue());
              } else if (value instanceof String text) {
                result(text);
              } else {
                result();
              }
            } catch (WorldStoreException e) {
              failure = e;
              error(String.valueOf(e.getMessage()));
            }
          }
        };
    Function.create(connection, name, function, arity, Function.FLAG_DETERMINISTIC);
  }
}
