package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves a world's batches in order, and runs jobs between them.
 *
 * <p>It has no thread of its own. Each turn borrows one from the shared pool, saves one batch and
 * runs the jobs that wait, so that a busy world lets the others have their turns. A batch that
 * fails stays in the queue and is tried again.
 */
public final class Writer {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final long FIRST_RETRY_MILLIS = 10;
  private static final long LONGEST_RETRY_MILLIS = 500;
  private static final int CAUSES_REPORTED = 8;

  /** What the writer tells the world's owner, during its turn. */
  public interface Events {
    /** A transaction is durable, and nobody has been told yet. */
    void committed(Head head);

    /** A transaction is durable, and all who waited for it have been told. */
    void saved(Head head);

    /** The transaction that has just been committed was a batch, of this size in the queue. */
    void batchSaved(long bytes);

    /** A save met a damaged row. */
    void damageFound(String message, Throwable cause);

    /** The game should know of this. */
    void warn(Warning warning);
  }

  /** Counts since the world was opened. */
  public record Totals(
      long batches,
      long lastChanges,
      long largestChanges,
      long failures,
      Duration lastLatency,
      Duration allLatency) {
    Totals plusBatch(long changes, Duration latency) {
      long largest = Math.max(largestChanges, changes);
      return new Totals(batches + 1, changes, largest, failures, latency, allLatency.plus(latency));
    }

    Totals plusFailure() {
      return new Totals(
          batches, lastChanges, largestChanges, failures + 1, lastLatency, allLatency);
    }
  }

  private record Job(Runnable work, CompletableFuture<?> result) {}

  private final Access access;
  private final WriteQueue queue;
  private final Transactions transactions;
  private final Durability durability;
  private final Events events;
  private final Task turns = new Task(Threads.WRITERS, this::takeTurn);
  private final Queue<Job> jobs = new ArrayDeque<>();
  private final Set<String> reportedCauses = new HashSet<>();
  private final CompletableFuture<Void> storageClosed = new CompletableFuture<>();
  private volatile Totals totals = new Totals(0, 0, 0, 0, Duration.ZERO, Duration.ZERO);
  private volatile @Nullable RuntimeException aborted;
  private volatile boolean closing;
  private boolean stopped;
  private long retryMillis;
  private Deadline nextAttempt = Deadline.after(Duration.ZERO);

  public Writer(
      Access access,
      WriteQueue queue,
      Transactions transactions,
      Durability durability,
      Events events) {
    this.access = access;
    this.queue = queue;
    this.transactions = transactions;
    this.durability = durability;
    this.events = events;
  }

  public Totals totals() {
    return totals;
  }

  /** Has the writer look at the queue after this delay at the latest. */
  public void wakeWithin(Duration delay) {
    turns.runWithin(delay);
  }

  /** Runs a job between two batches. Nothing is saved while it runs. */
  public <R> CompletableFuture<R> submit(Supplier<R> work) {
    access.requireWritable();
    CompletableFuture<R> result = new CompletableFuture<>();
    synchronized (jobs) {
      if (stopped) {
        return CompletableFuture.failedFuture(stoppedError());
      }
      jobs.add(new Job(() -> result.complete(work.get()), result));
    }
    turns.runNow();
    return result;
  }

  /** Runs a job in a transaction of its own, and commits the head that it returns. */
  public CompletableFuture<Head> update(BiFunction<StorageWriter, Head, Head> work) {
    return submit(
        () -> {
          Head head = transactions.update(work);
          events.committed(head);
          events.saved(head);
          return head;
        });
  }

  /** Stops saving for good and tells the game why, as when another writer has taken the world. */
  public void abort(RuntimeException reason) {
    aborted = reason;
    turns.runNow();
  }

  /**
   * Runs the jobs that wait, and then closes the storage. That happens in the writer's turn, so a
   * save that is stuck keeps the world's lock until it ends.
   */
  public CompletableFuture<Void> close() {
    closing = true;
    turns.runNow();
    return storageClosed;
  }

  /** Saves what is left in the queue into a copy of the world. The writer must be closed. */
  public void saveQueueInto(Storage copy) {
    transactions.saveInto(copy, queue.pending().batches());
  }

  private void takeTurn() {
    boolean last = closing;
    try {
      RuntimeException reason = aborted;
      if (reason != null) {
        throw reason;
      }
      if (!last && !stopped) {
        saveNextBatch();
      }
      runJobs();
    } catch (Throwable e) {
      if (!stopped) {
        durability.failed(e);
        queue.stop(this::stoppedError);
        warn("Saving has stopped for good: ", e);
        stop();
      }
    }
    if (last) {
      closeStorage();
    }
  }

  private void saveNextBatch() {
    if (!nextAttempt.hasPassed()) {
      turns.runWithin(Duration.ofNanos(nextAttempt.nanosLeft()));
      return;
    }
    Batch batch = queue.takeDue();
    if (batch == null) {
      return;
    }
    // The next turn finds out whether another batch is due, or this one again.
    turns.runNow();
    BatchSaver.Written written;
    try {
      written = transactions.save(batch);
    } catch (WorldStoreException.InUse e) {
      throw e;
    } catch (TerrainGuard.Blocked e) {
      // The next turn saves the batch without the terrain.
      return;
    } catch (Throwable e) {
      failed(e);
      return;
    }
    succeeded(written);
  }

  private void succeeded(BatchSaver.Written written) {
    if (retryMillis > 0) {
      LOG.info("World {}: saving has resumed", access.slot());
    }
    retryMillis = 0;
    reportedCauses.clear();
    totals = totals.plusBatch(written.changes(), queue.lag());
    events.committed(written.head());
    events.batchSaved(queue.oldestBatchBytes());
    queue.retire(written.recordWork());
    List<WorldStoreException.Damaged> bad = written.records().overwritten();
    if (!bad.isEmpty()) {
      String others = bad.size() > 1 ? ", as do " + (bad.size() - 1) + " more" : "";
      events.damageFound(
          bad.get(0).getMessage() + others + ". The game's newer value has replaced it",
          bad.get(0));
    }
    durability.reached(written.head().revision());
    try {
      events.saved(written.head());
    } catch (Throwable e) {
      LOG.warn("World {}: the upkeep after a save failed", access.slot(), e);
    }
  }

  /** Tells the game of each cause once, however many attempts it spoils. */
  private void failed(Throwable cause) {
    retryMillis = Math.min(LONGEST_RETRY_MILLIS, Math.max(FIRST_RETRY_MILLIS, 2 * retryMillis));
    nextAttempt = Deadline.after(Duration.ofMillis(retryMillis));
    totals = totals.plusFailure();
    durability.failed(cause);
    if (reportedCauses.size() < CAUSES_REPORTED && reportedCauses.add(Durability.reason(cause))) {
      warn("Saving failed, and will be tried again: ", cause);
      if (cause instanceof WorldStoreException.Damaged) {
        events.damageFound(Durability.reason(cause), cause);
      }
    }
  }

  /** Runs the jobs that wait now. A job that they submit waits until a due batch is saved. */
  private void runJobs() {
    for (Job job : takeJobs()) {
      try {
        job.work.run();
      } catch (Throwable e) {
        job.result.completeExceptionally(e);
      }
    }
  }

  private List<Job> takeJobs() {
    synchronized (jobs) {
      List<Job> due = List.copyOf(jobs);
      jobs.clear();
      return due;
    }
  }

  private void stop() {
    synchronized (jobs) {
      stopped = true;
    }
    durability.stop();
    takeJobs().forEach(job -> job.result.completeExceptionally(stoppedError()));
  }

  private void closeStorage() {
    stop();
    turns.stop();
    try {
      transactions.close();
      storageClosed.complete(null);
    } catch (Throwable e) {
      storageClosed.completeExceptionally(
          new WorldStoreException("World '" + access.slot() + "' could not be closed: " + e, e));
    }
  }

  private void warn(String what, Throwable cause) {
    events.warn(new Warning(Warning.Kind.SAVE_FAILED, what + Durability.reason(cause), cause));
  }

  private RuntimeException stoppedError() {
    Throwable cause = durability.failure();
    return new WorldStoreException(
        "The writer of world '"
            + access.slot()
            + "' has stopped"
            + (cause == null ? "" : ": " + Durability.reason(cause)),
        cause);
  }
}
