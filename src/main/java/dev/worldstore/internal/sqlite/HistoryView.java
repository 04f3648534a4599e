package dev.worldstore.internal.sqlite;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.BlockHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/**
 * Gives one query the view {@code block_history}. The driver has no virtual tables, so the view
 * walks the journal through functions, which decode a row only when the query gets to it. They read
 * on the query's own connection, so it sees one revision.
 *
 * <p>A call into Java costs far more than a row does, so one call returns a page of rows as JSON.
 * Each element is a line of blocks along x: the first block's columns, and then the length.
 */
final class HistoryView {
  private static final Set<String> NUMBERS = Set.of("revision", "dimension", "x", "y", "z");

  /** With the longest names, a page still fits SQLite's limit on a value. */
  private static final int LINES_A_PAGE = 512;

  private static final int X = BlockHistory.COLUMNS.indexOf("x");

  private @Nullable WorldStoreException failure;

  /** Adds the view if the query names it. */
  void addIfNamed(Session session, String sql, BlockHistory.Source source) throws SQLException {
    if (!HistoryHints.namesView(sql)) {
      return;
    }
    Connection connection = session.connection();
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "PRAGMA query_only = OFF;" + definition() + ";PRAGMA query_only = ON;BEGIN");
    }
    BlockHistory table = HistoryHints.of(sql).open(source, session);
    String segments = table.segments().toString();
    define(connection, "history_segments", 0, args -> segments);
    define(connection, "history_pages", 1, args -> pages(table.runLengths(args[0])));
    define(
        connection,
        "history_lines",
        3,
        args -> lines(table, args[0], (int) args[1], (int) args[2]));
  }

  /** Returns the first run of each page, and the run after its last. */
  private static String pages(int[] lengths) {
    StringJoiner pages = new StringJoiner(",", "[", "]");
    for (int start = 0, lines = 0, run = 0; run < lengths.length; run++) {
      lines += 1 + (lengths[run] + 14) / ChunkPos.SIZE;
      if (lines >= LINES_A_PAGE || run == lengths.length - 1) {
        pages.add("[" + start + "," + (run + 1) + "]");
        start = run + 1;
        lines = 0;
      }
    }
    return pages.toString();
  }

  private static String lines(BlockHistory table, long segment, int fromRun, int toRun) {
    int[] lengths = table.runLengths(segment);
    Limits.range("The first run of a page of history", fromRun, 0, toRun);
    Limits.range("The end of a page of history", toRun, 0, lengths.length);
    StringBuilder json = new StringBuilder("[");
    for (int run = fromRun; run < toRun; run++) {
      for (int step = 0, length; step < lengths[run]; step += length) {
        long x = (Long) Objects.requireNonNull(table.value(segment, run, step, X));
        length = Math.min(lengths[run] - step, ChunkPos.SIZE - Math.floorMod(x, ChunkPos.SIZE));
        json.append(json.length() == 1 ? "[" : ",[");
        for (int column = 0; column < BlockHistory.COLUMNS.size(); column++) {
          append(json, table.value(segment, run, step, column));
        }
        json.append(length).append(']');
      }
    }
    return json.append(']').toString();
  }

  private static void append(StringBuilder json, @Nullable Object value) {
    if (value instanceof String text) {
      JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
      json.append("\",");
    } else if (value instanceof Long number) {
      json.append(number.longValue()).append(',');
    } else {
      json.append("null,");
    }
  }

  /** Returns what made a function fail, which SQLite passes on only as text. */
  @Nullable WorldStoreException failure() {
    return failure;
  }

  private static String definition() {
    List<String> columns = BlockHistory.COLUMNS;
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      values.add(
          "CAST((line.value ->> %s)%s AS %s) AS %s"
              .formatted(
                  i,
                  i == X ? " + step.n" : "",
                  NUMBERS.contains(columns.get(i)) ? "INTEGER" : "TEXT",
                  columns.get(i)));
    }
    return """
        CREATE TEMP VIEW block_history AS SELECT %s
        FROM json_each(history_segments()) segment
        CROSS JOIN json_each(history_pages(segment.value)) page
        CROSS JOIN json_each(history_lines(segment.value, page.value ->> 0, page.value ->> 1)) line
        CROSS JOIN main.numbers step ON step.n < line.value ->> %s"""
        .formatted(values, columns.size());
  }

  private interface Body {
    String apply(long[] args);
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
              result(body.apply(args));
            } catch (WorldStoreException e) {
              failure = e;
              error(String.valueOf(e.getMessage()));
            }
          }
        };
    Function.create(connection, name, function, arity, Function.FLAG_DETERMINISTIC);
  }
}
