package dev.worldstore.internal.storage;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code block_history} within one transaction. They are decoded from the journal, and
 * a database walks them as it likes: by segment, by run, and by step along the run.
 */
public interface BlockHistory {
  List<String> COLUMNS =
      List.of("revision", "time", "actor", "dimension", "x", "y", "z", "old_block", "new_block");

  /** Decodes the history for a query. */
  interface Source {
    /** It may leave out the rows that lie outside the bounds given for a column. */
    BlockHistory open(StorageReader db, ToLongFunction<String> min, ToLongFunction<String> max);

    /**
     * Returns the rows of {@code item_history} in a range of revisions. It may leave out those that
     * lack the text that {@code equal} gives for a column.
     */
    Iterator<List<Object>> itemRows(
        StorageReader db, long first, long last, Map<String, String> equal);
  }

  List<Long> segments();

  /** Returns the length of each run of a segment. */
  int[] runLengths(long segment);

  /** Returns a Long, a String or null; {@code column} counts in {@link #COLUMNS}. */
  @Nullable Object value(long segment, int run, int step, int column);
}
