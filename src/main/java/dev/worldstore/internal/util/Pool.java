package dev.worldstore.internal.util;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded pool of threads that all worlds share.
 *
 * <p>It starts a thread only when none is idle, and normally has at most its size of them. A job
 * that blocks must not delay other worlds, so the pool replaces a thread that is stalled, up to a
 * hard limit. The extra threads end as soon as they are not needed.
 *
 * <p>Jobs start in order, except that one which is expected to take long lets quick ones go first,
 * for as long as it is expected to take.
 */
public final class Pool implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");

  /** A thread counts as stalled after this many patience periods on one job. */
  private static final int PERIODS_TO_STALL = 20;

  private record Job(Runnable work, long due, long number) {}

  private final String name;
  private final int size;
  private final int limit;
  private final long patienceNanos;
  private final Queue<Job> jobs =
      new PriorityQueue<>(Comparator.comparingLong(Job::due).thenComparingLong(Job::number));
  private final Set<Thread> threads = new HashSet<>();
  private final Map<Thread, Long> busySince = new HashMap<>();
  private @Nullable Future<?> nextCheck;
  private final long origin = System.nanoTime();
  private Deadline noGrowth = Deadline.after(Duration.ZERO);
  private long submitted;
  private long lastProgress = System.nanoTime();

  /** A thread is added whenever all are blocked and no job has ended for {@code patience}. */
  Pool(String name, int size, int limit, Duration patience) {
    this.name = name;
    this.size = size;
    this.limit = limit;
    patienceNanos = patience.toNanos();
  }

  /** Queues a job. Each caller bounds the number that it has waiting. A failure is logged. */
  @Override
  public void execute(Runnable work) {
    execute(work, 0);
  }

  synchronized void execute(Runnable work, long expectedNanos) {
    jobs.add(new Job(work, System.nanoTime() - origin + expectedNanos, submitted++));
    if (isShortOfThreads()) {
      growTo(size);
    } else {
      notify();
    }
  }

  /** Queues a job that its caller can do without, unless many are already waiting. */
  public synchronized void offer(Runnable work) {
    if (jobs.size() < 16) {
      execute(work);
    }
  }

  /** Returns whether the calling thread is one of this pool's. */
  public synchronized boolean isCurrent() {
    return threads.contains(Thread.currentThread());
  }

  private boolean isShortOfThreads() {
    return jobs.size() > threads.size() - busySince.size();
  }

  private void growTo(int wanted) {
    try {
      while (isShortOfThreads() && threads.size() < Math.min(wanted, limit)) {
        Thread thread = Threads.daemon(name, this::work);
        thread.start();
        threads.add(thread);
      }
    } catch (OutOfMemoryError e) {
      LOG.debug("The system has no thread to give; the next check tries again", e);
    }
    if (isShortOfThreads() && nextCheck == null) {
      nextCheck = Threads.schedule(this::check, patienceNanos);
    }
  }

  private synchronized void check() {
    nextCheck = null;
    // Threads that are only short of processor time would gain nothing from one more.
    boolean standstill =
        System.nanoTime() - lastProgress >= patienceNanos
            && busySince.size() == threads.size()
            && busySince.entrySet().stream()
                .allMatch(
                    busy ->
                        isStalled(busy.getValue())
                            || busy.getKey().getState() != Thread.State.RUNNABLE);
    int wanted = Math.max(size + stalledThreads(), standstill ? threads.size() + 1 : 0);
    if (Math.min(wanted, limit) > threads.size() && Threads.areLoadingClasses()) {
      // In a new JVM all threads wait for the same classes, and so would any that were added.
      noGrowth = Deadline.after(Duration.ofNanos(PERIODS_TO_STALL / 2 * patienceNanos));
    }
    growTo(noGrowth.hasPassed() ? wanted : size);
  }

  private int stalledThreads() {
    return (int) busySince.values().stream().filter(this::isStalled).count();
  }

  private boolean isStalled(long busySince) {
    return System.nanoTime() - busySince >= PERIODS_TO_STALL * patienceNanos;
  }

  private void work() {
    while (runNext()) {
      // The job is out of reach now, so an idle thread keeps no closed world alive.
    }
  }

  private boolean runNext() {
    Job job = next();
    if (job != null) {
      try {
        job.work.run();
      } catch (Throwable e) {
        // Uncaught, it would reach the game's handler, which often ends the process.
        LOG.warn("A job on thread {} failed", name, e);
      }
    }
    return job != null;
  }

  /** Returns this thread's next job, or null if the thread is to end. */
  private synchronized @Nullable Job next() {
    Thread self = Thread.currentThread();
    boolean extra = false;
    if (busySince.remove(self) != null) {
      lastProgress = System.nanoTime();
      extra = threads.size() > size && threads.size() > size + stalledThreads();
    }
    if (!extra) {
      Deadline.after(Threads.KEEP_ALIVE).await(this, () -> !jobs.isEmpty() || !Threads.isInUse());
    }
    Job job = extra ? null : jobs.poll();
    if (job == null) {
      threads.remove(self);
      growTo(size);
    } else {
      busySince.put(self, System.nanoTime());
      // An interrupt was meant for the last job, or came from a host that interrupts all threads.
      Thread.interrupted();
    }
    if (jobs.isEmpty() && nextCheck != null) {
      nextCheck.cancel(false);
      nextCheck = null;
    }
    return job;
  }

  /** Returns the threads that began their jobs less than some time ago. */
  synchronized List<Thread> busyForLessThan(Duration time) {
    long now = System.nanoTime();
    return busySince.entrySet().stream()
        .filter(busy -> now - busy.getValue() < time.toNanos())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Wakes the idle threads, so that they end if no world is open. Returns all threads. */
  synchronized List<Thread> wakeAll() {
    notifyAll();
    return List.copyOf(threads);
  }
}
