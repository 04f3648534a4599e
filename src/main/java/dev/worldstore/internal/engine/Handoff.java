package dev.worldstore.internal.engine;

import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands steps from a helper thread to the writer, which alone touches the transaction. The writer
 * runs them in order, and a helper that is far ahead waits. A step from the writer itself runs at
 * once, so the same work can be done with no helper.
 */
final class Handoff implements Executor, AutoCloseable {
  private static final int MOST_WAITING = 8;

  private record Step(Runnable work, CompletableFuture<?> result) {}

  private final Thread writer = Thread.currentThread();
  private final Queue<Step> steps = new ArrayDeque<>();
  private final AtomicLong progress = new AtomicLong();
  private final CompletableFuture<Void> helper = new CompletableFuture<>();
  private volatile boolean closed;
  private @Nullable Throwable failure;

  /** Starts the helper. The future completes when it ends, which may be after {@link #close}. */
  CompletableFuture<Void> start(Runnable work) {
    Threads.HELPERS.execute(
        () -> {
          try {
            work.run();
          } catch (Throwable e) {
            fail(e);
          } finally {
            end();
          }
        });
    return helper;
  }

  /** Has a helper do work that cannot block, and runs its steps. */
  void run(Runnable work) {
    var unused = start(work);
    while (!hasFinished()) {
      runNextStep(Duration.ofSeconds(1));
    }
  }

  private synchronized void end() {
    helper.complete(null);
    notifyAll();
  }

  @Override
  public void execute(Runnable step) {
    add(new Step(step, new CompletableFuture<>()));
  }

  /** Has the writer work something out. */
  <T> CompletableFuture<T> submit(Supplier<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    add(new Step(() -> result.complete(work.get()), result));
    return result;
  }

  private void add(Step step) {
    if (Thread.currentThread().equals(writer)) {
      step.work.run();
      return;
    }
    synchronized (this) {
      Deadline.NEVER.await(this, () -> steps.size() < MOST_WAITING);
      requireOpen();
      steps.add(step);
      notifyAll();
    }
  }

  /** Notes that the helper has got further, and ends its work if the handoff is closed. */
  void madeProgress() {
    requireOpen();
    progress.setRelease(progress.getPlain() + 1);
  }

  private void requireOpen() {
    if (closed) {
      throw new CancellationException("The writer has given up this attempt");
    }
  }

  /** Returns a count that rises while the helper gets further. */
  long progress() {
    return progress.get();
  }

  /** Runs the next step if one comes within some time, and returns how long it waited for that. */
  Duration runNextStep(Duration patience) {
    Deadline deadline = Deadline.after(patience);
    Step step = awaitStep(deadline);
    Duration waited = patience.minusNanos(deadline.nanosLeft());
    if (step != null) {
      try {
        step.work.run();
        removeFirst();
      } catch (Throwable e) {
        fail(e);
      }
    }
    return waited;
  }

  /** The step stays in the queue while it runs, so that its result is cancelled if it fails. */
  private synchronized @Nullable Step awaitStep(Deadline deadline) {
    deadline.await(this, () -> !steps.isEmpty() || helper.isDone());
    return steps.peek();
  }

  private synchronized void removeFirst() {
    steps.poll();
    notifyAll();
  }

  /** The first failure is the cause. Whatever the helper throws after it is its cancellation. */
  private synchronized void fail(Throwable cause) {
    if (!closed) {
      failure = cause;
      close();
    }
  }

  /** Runs no more steps, and has the helper end as soon as it can. */
  @Override
  public synchronized void close() {
    closed = true;
    steps.forEach(step -> step.result.cancel(false));
    steps.clear();
    notifyAll();
  }

  /** Returns whether the helper has ended and its steps have run, or throws what made it end. */
  synchronized boolean hasFinished() {
    if (failure != null && helper.isDone()) {
      Threads.join(CompletableFuture.failedFuture(failure));
    }
    return helper.isDone() && steps.isEmpty();
  }
}
