package dev.worldstore.internal.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a journal, in a database or in a copy outside it. */
public interface JournalRows {
  /**
   * Returns up to {@code limit} segments with ids from {@code fromId} to {@code toId}, in order.
   */
  List<Segment> segments(Log log, long fromId, long toId, int limit);

  /** Returns the last segment whose id is at most {@code id}. */
  @Nullable Segment segmentAtOrBefore(Log log, long id);
}
