package dev.worldstore.internal.change;

import dev.worldstore.WorldStatus;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;

/** A world's status. For listeners it is looked at ten times a second, but only while not saved. */
public final class StatusMonitor {
  private static final Duration BEHIND = Duration.ofSeconds(2);
  private static final Duration CHECK_GAP = Duration.ofMillis(100);

  private final Access access;
  private final WriteQueue queue;
  private final Durability durability;
  private final Notifier notifier;
  private final StatusFilter filter = new StatusFilter();
  private final Task checks = new Task(Threads.CALLBACKS, this::check);
  private volatile long lastBatchNanos = System.nanoTime() - StatusFilter.HOLD_NANOS;
  private volatile boolean loading = true;

  public StatusMonitor(Access access, WriteQueue queue, Durability durability, Notifier notifier) {
    this.access = access;
    this.queue = queue;
    this.durability = durability;
    this.notifier = notifier;
    notifier.publish(listener -> listener.onStatus(WorldStatus.LOADING));
  }

  public void batchSaved() {
    lastBatchNanos = System.nanoTime();
  }

  /** Ends the loading. */
  public void opened() {
    loading = false;
    status();
  }

  public synchronized WorldStatus status() {
    WorldStatus before = filter.shown();
    long now = System.nanoTime();
    if (access.isClosed()) {
      // Nothing is checked after this, so the last status cannot wait for its turn.
      filter.show(actual(now));
    }
    WorldStatus status = filter.next(actual(now), now);
    if (status != before) {
      notifier.publish(listener -> listener.onStatus(status));
    }
    return status;
  }

  private WorldStatus actual(long nowNanos) {
    if (loading || !access.isWritable()) {
      return loading ? WorldStatus.LOADING : WorldStatus.SAVED;
    }
    if (access.isClosed()) {
      return queue.bytes() > 0 ? WorldStatus.FAILED : WorldStatus.SAVED;
    }
    if (durability.failure() != null) {
      return WorldStatus.FAILED;
    }
    if (queue.lag().compareTo(BEHIND) >= 0 || queue.bytes() >= queue.limitBytes() / 4 * 3) {
      return WorldStatus.FALLING_BEHIND;
    }
    return queue.bytes() > 0 || nowNanos - lastBatchNanos < StatusFilter.HOLD_NANOS
        ? WorldStatus.SAVING
        : WorldStatus.SAVED;
  }

  /** Checks the status until all is saved, if anyone listens. */
  public void watch() {
    if (notifier.hasListeners()) {
      checks.runWithin(CHECK_GAP);
    }
  }

  private void check() {
    if (status() != WorldStatus.SAVED) {
      watch();
    }
  }

  /** Tells the listeners how the world ended. */
  public void close() {
    checks.stop();
    status();
  }
}
