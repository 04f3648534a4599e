package dev.worldstore.internal.util;

import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Recurring work on a shared pool. It runs on one thread at a time, and holds none between runs.
 *
 * <p>At most one run is pending. However many requests arrive during a run, they become one more.
 */
public final class Task {
  private final Pool pool;
  private final Runnable work;
  private @Nullable Deadline due;
  private @Nullable Future<?> timer;
  private @Nullable Thread runner;
  private boolean queued;
  private long lastRunNanos;
  private volatile boolean stopped;

  public Task(Pool pool, Runnable work) {
    this.pool = pool;
    this.work = work;
  }

  /** Runs the work as soon as a thread is free. */
  public void runNow() {
    runWithin(Duration.ZERO);
  }

  /** Runs the work after a delay, or earlier if an earlier run is pending. It never blocks. */
  public synchronized void runWithin(Duration delay) {
    Deadline wanted = Deadline.after(delay);
    if (!stopped && !queued && (due == null || wanted.nanosLeft() < due.nanosLeft())) {
      due = wanted;
      dispatch();
    }
  }

  private synchronized void dispatch() {
    cancelTimer();
    if (due == null || runner != null) {
      return;
    }
    if (due.hasPassed()) {
      pool.execute(this::run, lastRunNanos);
      due = null;
      queued = true;
    } else {
      timer = Threads.schedule(this::dispatch, due.nanosLeft());
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  private void run() {
    synchronized (this) {
      queued = false;
      runner = Thread.currentThread();
    }
    long start = System.nanoTime();
    try {
      if (!stopped) {
        work.run();
      }
    } finally {
      synchronized (this) {
        lastRunNanos = System.nanoTime() - start;
        runner = null;
        notifyAll();
        dispatch();
      }
    }
  }

  /** Cancels the pending run, unless it already waits for a thread. */
  public synchronized void cancel() {
    due = null;
    cancelTimer();
  }

  /** Returns whether {@link #stop} was called. Long work asks this, so that it ends soon. */
  public boolean isStopped() {
    return stopped;
  }

  /** Cancels the pending run and all later ones. A run that is under way goes on. */
  public synchronized void stop() {
    stopped = true;
    cancel();
  }

  /** As {@link #stop()}, and waits until a run that is under way has ended. */
  public void stop(Deadline deadline) {
    stop();
    deadline.await(this, () -> runner == null || runner == Thread.currentThread());
  }
}
