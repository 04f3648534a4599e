package dev.worldstore.internal.change;

import dev.worldstore.WorldStatus;
import dev.worldstore.internal.engine.Background;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A world's status. For listeners it is looked at ten times a second, but only while not saved. */
public final class StatusMonitor {
  private static final Duration BEHIND = Duration.ofSeconds(2);
  private static final long LOOK_MILLIS = 100;

  private final Engine engine;
  private final StatusFilter filter = new StatusFilter();
  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile long lastBatchNanos = System.nanoTime() - StatusFilter.HOLD_NANOS;
  private volatile boolean loading = true;

  public StatusMonitor(Engine engine) {
    this.engine = engine;
    WorldState world = engine.state();
    world.notifier().publish(listener -> listener.onStatus(WorldStatus.LOADING));
    if (world.writable()) {
      engine.writer().afterEachBatch(head -> lastBatchNanos = System.nanoTime());
      world.queue().onNewBatch(this::watch);
    }
  }

  /** Ends the loading. */
  public void opened() {
    loading = false;
    status();
  }

  public synchronized WorldStatus status() {
    WorldStatus before = filter.shown();
    long now = System.nanoTime();
    WorldStatus status = filter.next(actual(now), now);
    if (status != before) {
      engine.state().notifier().publish(listener -> listener.onStatus(status));
    }
    return status;
  }

  private WorldStatus actual(long nowNanos) {
    WriteQueue queue = engine.state().queue();
    if (loading || !engine.state().writable()) {
      return loading ? WorldStatus.LOADING : WorldStatus.SAVED;
    }
    if (engine.writer().durability().failure() != null
        || (engine.isClosed() && queue.bytes() > 0)) {
      return WorldStatus.FAILED;
    }
    if (queue.lag().compareTo(BEHIND) >= 0 || queue.bytes() >= queue.limitBytes() / 4 * 3) {
      return WorldStatus.FALLING_BEHIND;
    }
    return queue.bytes() > 0 || nowNanos - lastBatchNanos < StatusFilter.HOLD_NANOS
        ? WorldStatus.SAVING
        : WorldStatus.SAVED;
  }

  /** Looks at the status until all is saved, if anyone listens. */
  public void watch() {
    if (engine.state().notifier().hasListeners() && watching.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(LOOK_MILLIS, TimeUnit.MILLISECONDS, Background::run)
          .execute(this::look);
    }
  }

  private void look() {
    // Cleared first, so that a batch that begins now is either seen or starts another look.
    watching.set(false);
    WorldStatus status = status();
    if (status != WorldStatus.SAVED
        && !(engine.isClosed() && (loading || status == WorldStatus.FAILED))) {
      watch();
    }
  }
}
