package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which revision is durable, and those who wait for one. */
public final class Durability {
  private final String slot;
  private final WriteQueue queue;
  private final NavigableMap<Long, CompletableFuture<Void>> futures = new TreeMap<>();
  private final Executor callbacks;
  private volatile long durable;
  private volatile @Nullable Throwable failure;
  private boolean stopped;

  Durability(String slot, WriteQueue queue) {
    this.slot = slot;
    this.queue = queue;
    durable = queue.revision();
    // The game's callbacks run here, so that a slow one holds up other callbacks and not saving.
    callbacks = Background.pool("worldstore-durable-" + slot, 1, Integer.MAX_VALUE);
  }

  public long durableRevision() {
    return durable;
  }

  /** Returns why the last attempt to save failed, or null if it did not. */
  public @Nullable Throwable failure() {
    return failure;
  }

  public synchronized CompletableFuture<Void> when(long revision) {
    Limits.range("The revision", revision, 0, queue.revision());
    if (revision <= durable) {
      return CompletableFuture.completedFuture(null);
    }
    if (stopped) {
      return CompletableFuture.failedFuture(unsaved("the writer has stopped"));
    }
    return futures.computeIfAbsent(revision, unused -> new CompletableFuture<>()).copy();
  }

  /**
   * Waits for a revision, whether or not the thread is interrupted.
   *
   * @param patience how long to wait while nothing gets saved
   * @param deadline how long to wait in all
   */
  public void await(long revision, Duration patience, Duration deadline) {
    if (revision <= durable) {
      return;
    }
    queue.hurry(revision);
    long start = System.nanoTime();
    boolean interrupted = false;
    synchronized (this) {
      try {
        for (long seen = durable, since = start; durable < revision; ) {
          long now = System.nanoTime();
          since = durable == seen ? since : now;
          seen = durable;
          long left =
              Math.min(
                  Limits.nanos(patience) - (now - since), Limits.nanos(deadline) - (now - start));
          if (stopped || left <= 0) {
            throw unsaved(
                stopped
                    ? "the writer has stopped"
                    : "gave up after " + (now - start) / 1_000_000 + " ms");
          }
          try {
            TimeUnit.NANOSECONDS.timedWait(this, left);
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  synchronized void reached(long revision) {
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
      Map<Long, CompletableFuture<Void>> due, Consumer<CompletableFuture<Void>> action) {
    if (!due.isEmpty()) {
      List<CompletableFuture<Void>> all = List.copyOf(due.values());
      due.clear();
      callbacks.execute(() -> all.forEach(action));
    }
  }

  /** Returns a failure in words; the store's own messages need no class name. */
  static String reason(Throwable cause) {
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
            + slot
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
