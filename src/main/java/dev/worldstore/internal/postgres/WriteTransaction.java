package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A transaction of a world's writer. A small batch is merged into the last row of each log, and
 * reading that back would cost a round trip. So the writer remembers those rows.
 *
 * <p>The fence lets nobody else write them. They are forgotten unless the commit is confirmed.
 */
final class WriteTransaction extends SqlTransaction {
  /** A larger row is seldom merged into, and is not worth its memory. */
  private static final int LARGEST_TAIL_BYTES = 32 << 10;

  private final Map<Log, Segment> tails;
  private boolean confirmed;

  /** {@code tails} passes from each of the writer's transactions to the next. */
  WriteTransaction(PostgresSession session, Map<Log, Segment> tails) {
    super(session, session::close);
    this.tails = tails;
  }

  @Override
  public @Nullable Segment segmentAtOrBefore(Log log, long id) {
    Segment tail = tails.get(log);
    if (tail != null && tail.id() <= id) {
      return tail;
    }
    Segment found = super.segmentAtOrBefore(log, id);
    if (found != null && id == Long.MAX_VALUE) {
      remember(log, found);
    }
    return found;
  }

  @Override
  public void putSegment(Log log, Segment segment) {
    super.putSegment(log, segment);
    Segment tail = tails.get(log);
    if (tail != null && tail.id() <= segment.id()) {
      remember(log, segment);
    }
  }

  private void remember(Log log, Segment tail) {
    if (tail.data().length <= LARGEST_TAIL_BYTES) {
      tails.put(log, tail);
    } else {
      tails.remove(log);
    }
  }

  @Override
  public void deleteSegment(Log log, long id) {
    tails.remove(log);
    super.deleteSegment(log, id);
  }

  @Override
  public void clearAllButChunks() {
    tails.clear();
    super.clearAllButChunks();
  }

  @Override
  public void commit() {
    super.commit();
    confirmed = true;
  }

  @Override
  public void close() {
    if (!confirmed) {
      tails.clear();
    }
    super.close();
  }
}
