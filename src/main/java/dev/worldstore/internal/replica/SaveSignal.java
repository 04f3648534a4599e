package dev.worldstore.internal.replica;

import dev.worldstore.internal.engine.Engine;
import java.util.concurrent.TimeUnit;

/** Wakes the feeds that wait. It is all that the writer ever does for them. */
final class SaveSignal {
  /** How soon a wait notices another process's saves. */
  private static final long FOLLOWING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** How soon it notices that the world was closed. */
  private static final long WRITING_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long longestWait;
  private long count;

  private SaveSignal(long longestWait) {
    this.longestWait = longestWait;
  }

  static SaveSignal of(Engine engine) {
    if (!engine.state().writable()) {
      return new SaveSignal(FOLLOWING_NANOS);
    }
    SaveSignal saves = new SaveSignal(WRITING_NANOS);
    engine.writer().afterEachBatch(head -> saves.signal());
    return saves;
  }

  synchronized long count() {
    return count;
  }

  synchronized void signal() {
    count++;
    notifyAll();
  }

  /** Waits a while for a signal after those counted; returns false if the thread is interrupted. */
  synchronized boolean await(long seen, long nanos) {
    try {
      if (count == seen) {
        TimeUnit.NANOSECONDS.timedWait(this, Math.min(nanos, longestWait));
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
