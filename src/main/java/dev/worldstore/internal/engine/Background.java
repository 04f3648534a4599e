package dev.worldstore.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Daemon threads that all worlds share, for work that must not hold up a writer. Idle ones end. */
public final class Background {
  private static final int IDLE_SECONDS = 5;
  private static final Executor POOL =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> daemon("worldstore-background", task));

  private Background() {}

  /** Runs a task at once. Each caller bounds the number of tasks that it has running. */
  public static void run(Runnable task) {
    POOL.execute(task);
  }

  /** Returns a pool of at most {@code threads}, with at most {@code waiting} tasks queued. */
  public static ExecutorService pool(String name, int threads, int waiting) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(waiting),
            task -> daemon(name, task));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /**
   * Returns one thread for work that its caller can do without. What it cannot take is dropped, and
   * so is work that fails.
   */
  public static Executor helper(String name, int waiting) {
    Executor pool = pool(name, 1, waiting);
    return task -> {
      try {
        pool.execute(() -> attempt(task));
      } catch (RejectedExecutionException | OutOfMemoryError e) {
        // It is busy, or the system has no thread to give.
      }
    };
  }

  private static void attempt(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      // The caller does the work itself and reports what fails. Uncaught, it might end the game.
    }
  }

  public static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.setContextClassLoader(Background.class.getClassLoader());
    return thread;
  }

  /** Waits for a task, and throws what it threw. */
  public static <T> T join(CompletableFuture<T> task) {
    try {
      return task.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
