package dev.worldstore.internal.engine;

import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands steps from a helper thread to the writer, which alone touches the transaction. The writer
 * runs them in order, and a helper that is far ahead waits. A step from the writer itself runs at
 * once, so the same work can be done with no helper.
 */
final class Handoff implements Executor, AutoCloseable {
  private static final int MOST_WAITING = 8;
  private static final Duration WAIT_FOR_A_HELPER = Duration.ofMillis(25);

  private final Executor helpers;
  private final Thread writer = Thread.currentThread();
  private final Queue<Runnable> steps = new ArrayDeque<>();
  private final AtomicReference<@Nullable Runnable> unclaimed = new AtomicReference<>();
  private final CompletableFuture<Void> helper = new CompletableFuture<>();
  private volatile boolean closed;
  private @Nullable Throwable failure;

  /** The calling thread is the writer. */
  Handoff(Executor helpers) {
    this.helpers = helpers;
  }

  /** Does work that cannot block: on a helper if one is free, and otherwise on the writer. */
  void run(Runnable work) {
    var unused = start(work);
    if (runStepsUntil(Deadline.after(WAIT_FOR_A_HELPER))) {
      return;
    }
    if (unclaimed.getAndSet(null) != null) {
      work.run();
    } else {
      runStepsUntil(Deadline.NEVER);
    }
  }

  /** Asks for a helper. The future completes when that ends, which may be after {@link #close}. */
  CompletableFuture<Void> start(Runnable work) {
    unclaimed.set(work);
    helpers.execute(this::help);
    return helper;
  }

  private void help() {
    try {
      Runnable work = unclaimed.getAndSet(null);
      if (work != null) {
        work.run();
      }
    } catch (Throwable e) {
      fail(e);
    } finally {
      synchronized (this) {
        helper.complete(null);
        notifyAll();
      }
    }
  }

  /** Has the writer work something out, and returns what waits for the answer. */
  <T> Supplier<T> submit(Supplier<T> work) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    execute(() -> answer.complete(work.get()));
    return () -> {
      Deadline.NEVER.await(this, () -> closed || answer.isDone());
      requireOpen();
      return answer.join();
    };
  }

  @Override
  public void execute(Runnable step) {
    if (Thread.currentThread().equals(writer)) {
      step.run();
      return;
    }
    synchronized (this) {
      Deadline.NEVER.await(this, () -> closed || steps.size() < MOST_WAITING);
      requireOpen();
      steps.add(step);
      notifyAll();
    }
  }

  /** Ends the helper's work, by throwing, if it is no longer wanted. */
  void requireOpen() {
    if (closed) {
      throw new CancellationException("The writer has given up this attempt");
    }
  }

  /**
   * Runs steps as they come. Returns true once the helper has ended and all have run, or false if
   * the time is up first. If the helper or a step failed, it throws that once the helper has ended.
   */
  boolean runStepsUntil(Deadline deadline) {
    while (!hasFinished()) {
      if (deadline.hasPassed()) {
        return false;
      }
      Runnable step = awaitStep(deadline);
      if (step != null) {
        runStep(step);
      }
    }
    return true;
  }

  private synchronized boolean hasFinished() {
    if (failure != null && helper.isDone()) {
      throw Threads.unchecked(failure);
    }
    return helper.isDone() && steps.isEmpty();
  }

  private synchronized @Nullable Runnable awaitStep(Deadline deadline) {
    deadline.await(this, () -> !steps.isEmpty() || helper.isDone());
    return steps.peek();
  }

  private void runStep(Runnable step) {
    try {
      step.run();
      synchronized (this) {
        steps.poll();
        notifyAll();
      }
    } catch (Throwable e) {
      fail(e);
    }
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
    steps.clear();
    notifyAll();
  }
}
