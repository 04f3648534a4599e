package dev.worldstore.internal.engine;

import dev.worldstore.internal.util.Threads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the game's callbacks one after another on the shared pool. If one blocks, those behind it go
 * on without it on another thread.
 */
final class CallbackQueue {
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Queue<Runnable> waiting = new ArrayDeque<>();

  /** Identifies the job that takes the callbacks now. Null if there is none. */
  private @Nullable Object taker;

  private @Nullable Future<?> nextCheck;
  private boolean running;
  private long startedAt;

  synchronized void add(Runnable callback) {
    waiting.add(callback);
    if (taker == null) {
      startTaker();
    }
    checkLater();
  }

  private void startTaker() {
    Object self = new Object();
    taker = self;
    running = false;
    Threads.CALLBACKS.execute(
        () -> {
          for (Runnable callback = next(self); callback != null; callback = next(self)) {
            callback.run();
          }
        });
  }

  private synchronized @Nullable Runnable next(Object self) {
    if (taker != self) {
      return null;
    }
    running = true;
    startedAt = System.nanoTime();
    Runnable callback = waiting.poll();
    if (callback == null) {
      taker = null;
    }
    if (waiting.isEmpty() && nextCheck != null) {
      nextCheck.cancel(false);
      nextCheck = null;
    }
    return callback;
  }

  private void checkLater() {
    if (nextCheck == null && !waiting.isEmpty()) {
      nextCheck = Threads.schedule(this::check, PATIENCE_NANOS);
    }
  }

  private synchronized void check() {
    nextCheck = null;
    if (!waiting.isEmpty() && running && System.nanoTime() - startedAt >= PATIENCE_NANOS) {
      startTaker();
    }
    checkLater();
  }
}
