package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.util.CallbackQueue;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which revision is durable, and those who wait for one. */
public final class Durability {
  private final Access access;
  private final WriteQueue queue;
  private final Duration saveTimeout;
  private final NavigableMap<Long, List<CompletableFuture<Void>>> futures = new TreeMap<>();
  private final CallbackQueue callbacks = new CallbackQueue(1);
  private volatile long durable;
  private volatile @Nullable Throwable failure;
  private volatile boolean stopped;

  public Durability(Access access, WriteQueue queue, Duration saveTimeout) {
    this.access = access;
    this.queue = queue;
    this.saveTimeout = saveTimeout;
    durable = queue.revision();
  }

  public long durableRevision() {
    return durable;
  }

  /** Returns why the last attempt to save failed, or null if it did not. */
  public @Nullable Throwable failure() {
    return failure;
  }

  public synchronized CompletableFuture<Void> when(long revision) {
    access.requireWritable();
    Limits.range("The revision", revision, 0, queue.revision());
    if (revision <= durable) {
      return CompletableFuture.completedFuture(null);
    }
    if (stopped) {
      return CompletableFuture.failedFuture(unsaved("the writer has stopped"));
    }
    // Each caller gets its own, so that one caller's callbacks cannot hold up another's.
    CompletableFuture<Void> future = new CompletableFuture<>();
    futures.computeIfAbsent(revision, unused -> new ArrayList<>(1)).add(future);
    return future;
  }

  /** Waits until every change committed so far is durable, for as long as saving makes progress. */
  public void flush() {
    access.requireOpen();
    flush(saveTimeout, Deadline.NEVER);
  }

  /**
   * Waits until every change committed so far is durable, even if the thread is interrupted.
   *
   * @param patience how long to wait while nothing gets saved
   */
  public void flush(Duration patience, Deadline deadline) {
    long revision = queue.revision();
    long start = System.nanoTime();
    if (revision > durable) {
      queue.hurry(revision);
    }
    for (Duration wait = patience; durable < revision; ) {
      long seen = durable;
      deadline.atMost(wait).await(this, () -> durable != seen || stopped);
      wait = durable == seen ? patienceLeft(patience) : patience;
      boolean over = stopped || deadline.hasPassed() || wait.isNegative() || wait.isZero();
      if (over && durable == seen && seen < revision) {
        throw unsaved(
            stopped
                ? "the writer has stopped"
                : "gave up after " + (System.nanoTime() - start) / 1_000_000 + " ms");
      }
    }
  }

  /**
   * A small fill can remove millions of records, so work on one batch counts as progress too,
   * unless that batch keeps failing.
   */
  private Duration patienceLeft(Duration patience) {
    List<Batch> batches = queue.pending().batches();
    return failure != null || batches.isEmpty()
        ? Duration.ZERO
        : patience.minus(batches.get(0).sinceProgress());
  }

  public synchronized void reached(long revision) {
    durable = revision;
    failure = null;
    notifyAll();
    settle(futures.headMap(revision, true), future -> future.complete(null));
  }

  void failed(Throwable cause) {
    failure = cause;
  }

  /** Tells everyone who waits that nothing more will be saved. */
  synchronized void stop() {
    stopped = true;
    notifyAll();
    settle(futures, future -> future.completeExceptionally(unsaved("the writer has stopped")));
  }

  private void settle(
      Map<Long, List<CompletableFuture<Void>>> due, Consumer<CompletableFuture<Void>> action) {
    for (List<CompletableFuture<Void>> waiting : due.values()) {
      waiting.forEach(future -> callbacks.execute(() -> action.accept(future)));
    }
    due.clear();
  }

  /** Returns a failure in words; the store's own messages need no class name. */
  public static String reason(Throwable cause) {
    return cause instanceof WorldStoreException
        ? String.valueOf(cause.getMessage())
        : cause.toString();
  }

  private WorldStoreException.Unsaved unsaved(String why) {
    Throwable cause = failure;
    long saved = durable;
    long last = queue.revision();
    return new WorldStoreException.Unsaved(
        "World '"
            + access.slot()
            + "' has "
            + (last - saved)
            + " unsaved changes, revisions "
            + (saved + 1)
            + " to "
            + last
            + ": "
            + why
            + (cause == null ? "" : ". " + reason(cause)),
        saved,
        last,
        cause);
  }
}
