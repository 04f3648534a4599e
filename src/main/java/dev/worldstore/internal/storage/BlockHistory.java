package dev.worldstore.internal.storage;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code block_history} within one transaction. They are decoded from the journal, and
 * a database walks them as it likes: by segment, by run, and by step along the run.
 */
public interface BlockHistory {
  List<String> COLUMNS =
      List.of("revision", "time", "actor", "dimension", "x", "y", "z", "old_block", "new_block");

  /** The columns that have few different values, so that many edits are alike in them. */
  Set<String> FEW_VALUED = Set.of("actor", "dimension", "old_block", "new_block");

  /** The most edits in a run. */
  int LONGEST_RUN = 1 << 16;

  /** What a query needs of a view. The rows that it does not need may be left out. */
  interface Needs {
    /** Returns the least value of a column that can matter; a time is in milliseconds. */
    long min(String column);

    /** Returns the greatest value of a column that can matter. */
    long max(String column);

    /** Returns the text that a column must have to matter, by column. */
    Map<String, String> texts();

    /** Returns the actors that matter, or none if any does. */
    Set<String> actors();
  }

  /** Decodes the history for a query. */
  interface Source {
    /**
     * Opens {@code block_history} for a query that reads only some columns. If those are all {@link
     * #FEW_VALUED}, a run is the edits that are alike in them, wherever they lie, and the other
     * columns are those of one of these edits. That is safe because no edit outside {@link
     * Needs#min} and {@link Needs#max} is ever shown.
     */
    BlockHistory open(StorageReader db, Needs needs, Set<String> columns);

    /** Returns the rows of {@code item_history}. */
    Iterator<List<Object>> itemRows(StorageReader db, Needs needs);
  }

  List<Long> segments();

  /** Returns the length of each run of a segment. */
  int[] runLengths(long segment);

  /** Returns a Long, a String or null; {@code column} counts in {@link #COLUMNS}. */
  @Nullable Object value(long segment, int run, int step, int column);
}
