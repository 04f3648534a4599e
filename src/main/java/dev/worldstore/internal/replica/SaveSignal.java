package dev.worldstore.internal.replica;

import java.util.concurrent.TimeUnit;

/** Wakes the feeds that wait. The writer does nothing else for a feed. */
final class SaveSignal {
  /** How soon a wait notices another process's saves. */
  private static final long FOLLOWING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** How soon it notices that the world was closed. */
  private static final long WRITING_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long longestWait;
  private long count;

  SaveSignal(boolean writable) {
    longestWait = writable ? WRITING_NANOS : FOLLOWING_NANOS;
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
