package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.BlockHistory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Gives one query {@code block_history}, as a temporary table of the rows that may matter to it.
 */
final class HistoryRows {
  /** A bound on a time is found by comparing bytes, so the server must compare them too. */
  static final String TIME_TYPE = "text COLLATE \"C\"";

  private static final int ROWS_AN_INSERT = 4096;
  private static final List<String> TYPES =
      List.of("bigint", "text", "text", "integer", "integer", "integer", "integer", "text", "text");

  private HistoryRows() {}

  /** Fills the table in the session's transaction. {@code onTime} throws once the time is up. */
  static void fill(Session db, BlockHistory table, Runnable onTime) {
    StringJoiner columns = new StringJoiner(", ", "CREATE TEMPORARY TABLE block_history (", ")");
    StringJoiner arrays =
        new StringJoiner(", ", "INSERT INTO pg_temp.block_history SELECT * FROM unnest(", ")");
    for (int i = 0; i < TYPES.size(); i++) {
      String name = BlockHistory.COLUMNS.get(i);
      columns.add(name + " " + (name.equals("time") ? TIME_TYPE : TYPES.get(i)));
      arrays.add("?::text[]::" + TYPES.get(i) + "[]");
    }
    db.execute(columns.toString());
    List<int[]> runAndStep = new ArrayList<>();
    for (long segment : table.segments()) {
      int[] lengths = table.runLengths(segment);
      for (int run = 0; run < lengths.length; run++) {
        for (int step = 0; step < lengths[run]; step++) {
          runAndStep.add(new int[] {run, step});
        }
        if (runAndStep.size() >= ROWS_AN_INSERT || run == lengths.length - 1) {
          onTime.run();
          Object[] values = new Object[TYPES.size()];
          Arrays.setAll(
              values,
              column ->
                  runAndStep.stream()
                      .map(at -> Objects.toString(table.value(segment, at[0], at[1], column), null))
                      .toArray(String[]::new));
          db.update(arrays.toString(), values);
          runAndStep.clear();
        }
      }
    }
  }
}
