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
  private static final Pattern GROUPS_OR_WINDOWS = Pattern.compile("(?i)\\b(group|over)\\b");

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
    columns = Set.copyOf(WHOLE_ROWS.matcher(outline).find() ? BlockHistory.COLUMNS : mentions);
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
    if (columns.isEmpty() || !grouping.find()) {
      return "";
    }
    return Stream.concat(columnsNamed(grouping.group(1)), columns.stream().sorted())
        .filter(columns::contains)
        .distinct()
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  private String editByEdit() {
    String edits = "SELECT " + values("high.n * 256 + low.n") + " FROM " + RUNS + STEPS;
    // Left alone, SQLite sorts the rows into groups first and asks for their values afterwards.
    // In that order nearly every edit would have a segment decoded again.
    return GROUPS_OR_WINDOWS.matcher(outline).find() ? edits + UNFLATTENED : edits;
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
