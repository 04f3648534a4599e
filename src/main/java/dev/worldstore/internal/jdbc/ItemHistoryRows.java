package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.BlockHistory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** Gives one query {@code item_history}, as a temporary table of the rows that may matter to it. */
public final class ItemHistoryRows {
  private static final String VIEW = "item_history";
  private static final String ROW = "(?, ?, ?, ?, ?, ?, ?)";
  private static final int COLUMNS = 7;
  private static final int ROWS_AN_INSERT = 128;

  private ItemHistoryRows() {}

  /** Returns false if the query is sure not to use the view. */
  public static boolean isNamedIn(String sql) {
    return sql.toLowerCase(Locale.ROOT).contains(VIEW);
  }

  /**
   * Fills the table in the session's transaction.
   *
   * @param schema the database's name for the schema of temporary tables
   * @param timeType its type of text that is compared byte by byte, as the hints compare times
   * @param onTime throws once the time is up
   */
  public static void fill(
      Session db,
      String schema,
      String timeType,
      String sql,
      BlockHistory.Source source,
      Runnable onTime) {
    db.execute(
        "CREATE TEMPORARY TABLE item_history (revision bigint, time "
            + timeType
            + ", actor text, type text, id text, item text, delta bigint)");
    Iterator<List<Object>> rows =
        source.itemRows(new SqlTransaction(db, () -> {}), HistoryHints.of(VIEW, sql));
    List<Object> values = new ArrayList<>();
    while (rows.hasNext()) {
      values.addAll(rows.next());
      if (values.size() == COLUMNS * ROWS_AN_INSERT || !rows.hasNext()) {
        onTime.run();
        String marks = String.join(", ", Collections.nCopies(values.size() / COLUMNS, ROW));
        db.update("INSERT INTO " + schema + "." + VIEW + " VALUES " + marks, values.toArray());
        values.clear();
      }
    }
  }
}
