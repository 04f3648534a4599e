package dev.worldstore.internal.folder;

import dev.worldstore.internal.engine.Background;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Work that runs in the background, one run at a time, until the world closes. */
final class Errand {
  private final Runnable work;
  private final Semaphore running = new Semaphore(1);
  private final AtomicBoolean waiting = new AtomicBoolean();
  private volatile boolean stopped;
  private @Nullable CompletableFuture<Boolean> timer;

  Errand(Runnable work) {
    this.work = work;
  }

  /** Runs it after a delay, in place of any run that has yet to start. */
  synchronized void schedule(long delayMillis) {
    cancelTimer();
    if (!stopped) {
      timer = new CompletableFuture<>();
      var unused =
          timer.completeOnTimeout(true, delayMillis, TimeUnit.MILLISECONDS).thenRun(this::fallDue);
    }
  }

  private synchronized void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** A run that waits for the one under way holds a thread, so only one may. */
  private void fallDue() {
    if (waiting.compareAndSet(false, true)) {
      Background.run(this::run);
    }
  }

  private void run() {
    running.acquireUninterruptibly();
    waiting.set(false);
    try {
      if (!stopped) {
        work.run();
      }
    } finally {
      running.release();
    }
  }

  boolean isStopped() {
    return stopped;
  }

  /** Returns once no run is under way; the work watches {@link #isStopped} to end soon. */
  void stop() {
    stopped = true;
    cancelTimer();
    running.acquireUninterruptibly();
    running.release();
  }
}
