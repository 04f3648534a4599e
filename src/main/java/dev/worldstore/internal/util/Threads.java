package dev.worldstore.internal.util;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Every thread of the library: one scheduler and a few pools, shared by all worlds. The threads are
 * daemons, start when they are first needed, and end when the last world closes.
 */
public final class Threads {
  private static final Duration QUICK = Duration.ofMillis(50);

  /** Saves batches, and does the other short jobs that durability depends on. */
  public static final Pool WRITERS = new Pool("worldstore-writer", 8, 512, QUICK);

  /** Runs the game's code: listeners, the callbacks of futures, and asynchronous reads. */
  public static final Pool CALLBACKS = new Pool("worldstore-callback", 6, 512, QUICK);

  /** Calls the game's terrain and clock for a writer, which can give up waiting for them. */
  public static final Pool HELPERS = new Pool("worldstore-helper", 4, 512, QUICK);

  /** Does long work: backups, checks and trimming. */
  public static final Pool MAINTENANCE =
      new Pool("worldstore-maintenance", 3, 16, Duration.ofSeconds(5));

  /** Works ahead of a writer, which does itself whatever these threads have not reached. */
  public static final Pool ENCODERS = new Pool("worldstore-encoder", 2, 2, Duration.ofSeconds(1));

  /** Renews the leases of worlds in PostgreSQL, which must not wait behind any other work. */
  public static final Pool LEASES = new Pool("worldstore-lease", 1, 16, QUICK);

  /** Sends files to archives, which may be slow or silent. */
  public static final Pool ARCHIVERS = new Pool("worldstore-archive", 6, 16, Duration.ofSeconds(1));

  private static final List<Pool> POOLS =
      List.of(WRITERS, HELPERS, CALLBACKS, MAINTENANCE, ENCODERS, LEASES, ARCHIVERS);

  /** Reading a thread's stack pauses the JVM, so only a few are read. */
  private static final int STACKS_READ = 16;

  /** A thread that loads classes for longer than this is taken to be stuck. */
  private static final Duration LONGEST_LOADING = Duration.ofSeconds(10);

  static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

  private static final Duration LONGEST_JOIN = Duration.ofMillis(100);
  private static final AtomicInteger USERS = new AtomicInteger();
  private static final ScheduledThreadPoolExecutor SCHEDULER = newScheduler();
  private static volatile @Nullable Thread schedulerThread;

  private Threads() {}

  private static ScheduledThreadPoolExecutor newScheduler() {
    ScheduledThreadPoolExecutor scheduler =
        new ScheduledThreadPoolExecutor(
            1, work -> schedulerThread = daemon("worldstore-scheduler", work));
    scheduler.setRemoveOnCancelPolicy(true);
    scheduler.setKeepAliveTime(10, TimeUnit.MILLISECONDS);
    scheduler.allowCoreThreadTimeOut(true);
    return scheduler;
  }

  /** Returns the scheduler, for a library that asks for one. What it runs must never block. */
  public static ScheduledExecutorService scheduler() {
    return SCHEDULER;
  }

  /** Runs a quick action on the scheduler's thread. Work that may block needs a {@link Task}. */
  public static Future<?> schedule(Runnable action, long delayNanos) {
    return SCHEDULER.schedule(action, delayNanos, TimeUnit.NANOSECONDS);
  }

  /** Does the slow part of something's first use in the background. */
  public static void warm(Runnable warming) {
    MAINTENANCE.execute(
        () -> {
          try {
            warming.run();
          } catch (RuntimeException | LinkageError e) {
            // A host may have closed the library's class loader meanwhile.
            LoggerFactory.getLogger("dev.worldstore")
                .debug("Warming up failed; the first real use will say why", e);
          }
        });
  }

  /** Keeps idle threads alive, until the matching {@link #release}. */
  public static synchronized void retain() {
    USERS.incrementAndGet();
    SCHEDULER.setKeepAliveTime(KEEP_ALIVE.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Ends the threads if this was their last user. One that is busy ends after its job. */
  public static void release() {
    List<Thread> ending = new ArrayList<>();
    synchronized (Threads.class) {
      if (USERS.decrementAndGet() > 0) {
        return;
      }
      SCHEDULER.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
      POOLS.forEach(pool -> ending.addAll(pool.wakeAll()));
      Stream.ofNullable(schedulerThread).forEach(ending::add);
    }
    ZstdContexts.closeSpares();
    ending.remove(Thread.currentThread());
    Deadline soon = Deadline.after(LONGEST_JOIN);
    for (Thread thread : ending) {
      soon.await(
          nanos -> {
            TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
            return !thread.isAlive();
          });
    }
  }

  /** Returns whether a busy thread is loading a class, or waits for one that is being loaded. */
  static boolean areLoadingClasses() {
    return POOLS.stream()
        .flatMap(pool -> pool.busyForLessThan(LONGEST_LOADING).stream())
        .filter(
            thread ->
                thread.getState() == Thread.State.RUNNABLE
                    || thread.getState() == Thread.State.BLOCKED)
        .limit(STACKS_READ)
        .flatMap(thread -> Stream.of(thread.getStackTrace()))
        .anyMatch(frame -> frame.getMethodName().matches("loadClass|defineClass"));
  }

  static boolean isInUse() {
    return USERS.get() > 0;
  }

  /** Returns a thread that keeps neither the caller's class loader nor its thread locals alive. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  /** Waits for a future, and throws the exception that it failed with. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw unchecked(requireNonNullElse(e.getCause(), e));
    }
  }

  /** Returns what another thread threw, for this one to throw. An error is thrown at once. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException same ? same : new CompletionException(thrown);
  }
}
