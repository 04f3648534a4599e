package dev.worldstore.internal.sqlite;

import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.QueryText;
import dev.worldstore.internal.storage.BlockHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the definition of {@code block_history} that suits one query, over the functions of {@link
 * HistoryView}.
 *
 * <p>A call into Java costs more than all else that SQLite does with a row. So for a query that
 * reads only columns with few values, edits that are alike come as one run, which SQLite repeats.
 */
final class HistoryViewSql {
  private static final Set<String> NUMBERS = Set.of("revision", "dimension", "x", "y", "z");

  /** The ways to read a column without naming it. */
  private static final Pattern WHOLE_ROWS =
      Pattern.compile("(?i)(select|distinct|all|[,.])\\s*\\*|natural|\\bin\\b(?!\\s*\\()");

  private static final Pattern GROUP_BY = Pattern.compile("(?is)\\bgroup\\s+by\\b(.*)");
  private static final Pattern NESTED = Pattern.compile("(?is)\\bselect\\b.*\\bselect\\b");
  private static final Pattern REGROUPED = Pattern.compile("(?i)\\b(group|over)\\b");
  private static final Pattern NOT_JOINED =
      Pattern.compile(
          "(?i)\\bfrom\\s+block_history(\\s+as)?(\\s+\\w+)??\\s*(\\b(where|order|limit)\\b|;|$)");

  /** SQLite tests a condition that names no column once for a whole run or segment. */
  private static final Pattern RANDOM = Pattern.compile("(?i)\\brandom");

  private static final String RUNS =
      "json_each(history_segments()) segment CROSS JOIN json_each(history_runs(segment.value)) run";
  private static final String STEPS =
      " CROSS JOIN main.numbers high ON high.n <= (run.value - 1) / 256"
          + " CROSS JOIN main.numbers low ON low.n < run.value - high.n * 256";

  /** Keeps SQLite from flattening a subquery, so it asks for each of its values once, in order. */
  private static final String UNFLATTENED = " LIMIT -1 OFFSET 0";

  private final String outline;
  private final Set<String> columns;

  HistoryViewSql(String query, HistoryHints hints) {
    outline = QueryText.outline(query);
    List<String> mentions = new ArrayList<>(columnsNamed(query).toList());
    // Every edit that is shown meets the bounds, so any one of a run can stand for all.
    hints.boundedColumns().forEach(mentions::remove);
    columns = Set.copyOf(has(WHOLE_ROWS) || has(RANDOM) ? BlockHistory.COLUMNS : mentions);
  }

  /** Returns the columns that the query may read, other than to compare them with their bounds. */
  Set<String> columnsRead() {
    return columns;
  }

  String definition() {
    return "CREATE TEMP VIEW block_history AS "
        + (BlockHistory.FEW_VALUED.containsAll(columns) ? merged() : editByEdit());
  }

  private String merged() {
    String runs = "SELECT " + values("0") + ", run.value FROM " + RUNS + order() + UNFLATTENED;
    return "SELECT " + String.join(", ", BlockHistory.COLUMNS) + " FROM (" + runs + ") run" + STEPS;
  }

  /** Sorts the runs as the query groups them, which spares SQLite from sorting every edit. */
  private String order() {
    Matcher grouping = GROUP_BY.matcher(outline);
    // In a correlated subquery, SQLite would sort again for each outer row instead of indexing.
    if (columns.isEmpty() || !grouping.find() || has(NESTED)) {
      return "";
    }
    return Stream.concat(columnsNamed(grouping.group(1)), columns.stream().sorted())
        .filter(columns::contains)
        .distinct()
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  /**
   * A flattened view is asked only for the values of the edits that pass a query's conditions. But
   * SQLite asks for them in the order of its groups, or again for each row of another table, and
   * each time a segment would be decoded anew. So only a plain scan is flattened.
   */
  private String editByEdit() {
    String edits = "SELECT " + values("high.n * 256 + low.n") + " FROM " + RUNS + STEPS;
    boolean plainScan = has(NOT_JOINED) && !has(NESTED) && !has(REGROUPED) && !has(RANDOM);
    return plainScan ? edits : edits + UNFLATTENED;
  }

  private boolean has(Pattern pattern) {
    return pattern.matcher(outline).find();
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

  private static Stream<String> columnsNamed(String sql) {
    return Pattern.compile("\\W+")
        .splitAsStream(sql.toLowerCase(Locale.ROOT))
        .filter(BlockHistory.COLUMNS::contains);
  }
}
