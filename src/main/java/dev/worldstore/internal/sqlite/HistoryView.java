package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.QueryText;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.BlockHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/**
 * Gives one query the view {@code block_history}. The driver has no virtual tables, so the view
 * walks the journal through functions, which decode a row only when the query gets to it. They read
 * on the query's own connection, so it sees one revision.
 *
 * <p>A call into Java costs more than all else that SQLite does with a row. So for a query that
 * reads only columns with few values, edits that are alike come as one run, which SQLite repeats.
 */
final class HistoryView {
  private static final Set<String> NUMBERS = Set.of("revision", "dimension", "x", "y", "z");

  /** The ways to read a column without naming it. */
  private static final Pattern WHOLE_ROWS =
      Pattern.compile("(?i)(select|distinct|all|[,.])\\s*\\*|natural|\\bin\\b(?!\\s*\\()");

  private static final Pattern GROUP_BY = Pattern.compile("(?is)\\bgroup\\s+by\\b(.*)");

  private static final String RUNS =
      "json_each(history_segments()) segment CROSS JOIN json_each(history_runs(segment.value)) run";
  private static final String STEPS =
      " CROSS JOIN main.numbers high ON high.n <= (run.value - 1) / 256"
          + " CROSS JOIN main.numbers low ON low.n < run.value - high.n * 256";

  private @Nullable WorldStoreException failure;

  /** Adds the view if the query names it. */
  void addIfNamed(Session session, String sql, BlockHistory.Source source) throws SQLException {
    if (!HistoryHints.namesView(sql)) {
      return;
    }
    Set<String> columns = columnsRead(sql);
    String view =
        BlockHistory.FEW_VALUED.containsAll(columns) ? merged(sql, columns) : editByEdit();
    Connection connection = session.connection();
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "PRAGMA query_only = OFF;CREATE TEMP VIEW block_history AS "
              + view
              + ";PRAGMA query_only = ON;BEGIN");
    }
    BlockHistory table = HistoryHints.of(sql).open(source, session, columns);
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

  /** Returns the columns that a query may read. */
  private static Set<String> columnsRead(String sql) {
    return WHOLE_ROWS.matcher(QueryText.outline(sql)).find()
        ? Set.copyOf(BlockHistory.COLUMNS)
        : columnsNamed(sql).collect(Collectors.toSet());
  }

  private static Stream<String> columnsNamed(String sql) {
    return Pattern.compile("\\W+")
        .splitAsStream(sql.toLowerCase(Locale.ROOT))
        .filter(BlockHistory.COLUMNS::contains);
  }

  private static String editByEdit() {
    return "SELECT " + values("high.n * 256 + low.n") + " FROM " + RUNS + STEPS;
  }

  private static String merged(String sql, Set<String> columns) {
    // OFFSET keeps SQLite from flattening the subquery, and so from asking again for each edit.
    return "SELECT %s FROM (SELECT %s, run.value FROM %s%s LIMIT -1 OFFSET 0) run%s"
        .formatted(
            String.join(", ", BlockHistory.COLUMNS), values("0"), RUNS, order(sql, columns), STEPS);
  }

  /** Sorts the runs as a query groups them, which spares SQLite from sorting every edit. */
  private static String order(String sql, Set<String> columns) {
    Matcher grouping = GROUP_BY.matcher(QueryText.outline(sql));
    if (columns.isEmpty() || !grouping.find()) {
      return "";
    }
    return Stream.concat(columnsNamed(grouping.group(1)), columns.stream().sorted())
        .filter(columns::contains)
        .distinct()
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  private static String values(String step) {
    List<String> columns = BlockHistory.COLUMNS;
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String type = NUMBERS.contains(columns.get(i)) ? "INTEGER" : "TEXT";
      values.add(
          "CAST(history_value(segment.value, run.key, %s, %s) AS %s) AS %s"
              .formatted(step, i, type, columns.get(i)));
    }
    return values.toString();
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
