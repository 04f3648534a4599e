package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.storage.StorageWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes to a world. It saves batches in order, and runs tasks between them.
 *
 * <p>After a failure the batch's outcome is unknown. The next attempt reconnects and reads the
 * head: if that is the one it tried to write, the batch is done; if it is the one before, the batch
 * is written again; any other means that someone else has written, and the writer stops.
 */
public final class Writer {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long LONGEST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final int CAUSES_REPORTED = 8;

  /** Counts since the world was opened. */
  public record Totals(long batches, long lastChanges, long largestChanges, long failures) {}

  private record Task(Runnable run, CompletableFuture<?> result) {}

  private final WorldState world;
  private final Durability durability;
  private final Upkeep upkeep;
  private final Thread thread;
  private final Deque<Task> tasks = new ArrayDeque<>();
  private final List<Consumer<Head>> afterBatch = new CopyOnWriteArrayList<>();
  private final Set<String> reported = new HashSet<>();
  private final long openedAt;
  private final long earlierPlayTime;
  private volatile Totals totals = new Totals(0, 0, 0, 0);
  private volatile boolean stopping;
  private volatile @Nullable RuntimeException aborted;
  private boolean ended;
  private @Nullable BatchSaver inDoubt;
  private long retryNanos;

  public Writer(WorldState world) {
    this.world = world;
    durability = new Durability(world.slot(), world.queue());
    upkeep = new Upkeep(world, this::execute);
    thread = Background.daemon("worldstore-writer-" + world.slot(), this::run);
    openedAt = world.settings().clock().millis();
    earlierPlayTime = world.head().usage().playTime();
  }

  public void start() {
    thread.start();
  }

  public Durability durability() {
    return durability;
  }

  public Totals totals() {
    return totals;
  }

  public long walBytes() {
    return upkeep.walBytes();
  }

  /** Has a quick {@code hook} called on the writer's thread with the head after each batch. */
  public void afterEachBatch(Consumer<Head> hook) {
    afterBatch.add(hook);
  }

  /** Runs a task on the writer's thread, between two batches. Nothing is saved while it runs. */
  public <R> CompletableFuture<R> submit(Supplier<R> task) {
    CompletableFuture<R> result = new CompletableFuture<>();
    synchronized (tasks) {
      if (ended) {
        return CompletableFuture.failedFuture(stoppedError());
      }
      tasks.add(new Task(() -> result.complete(task.get()), result));
    }
    world.queue().wake();
    return result;
  }

  private void execute(Runnable task) {
    var unused =
        submit(
            () -> {
              task.run();
              return true;
            });
  }

  /** Runs a task in a transaction of its own, and commits the head that it returns. */
  public CompletableFuture<Head> update(BiFunction<StorageWriter, Head, Head> task) {
    return submit(
        () -> {
          Head updated = new Update(world, () -> stopping).run(task);
          world.saved(updated);
          upkeep.afterCommit();
          return updated;
        });
  }

  /** Makes memory agree with a head whose state an {@link #update} has replaced whole. */
  public CompletableFuture<Head> startFromNewBase() {
    return submit(
        () -> {
          Head head = world.head();
          // At an unchanged revision, a read of the old state cannot be told from one of the new.
          world.cache().clear(Math.max(head.revision(), world.queue().revision() + 1));
          world.queue().skipTo(head.revision());
          durability.reached(head.revision());
          upkeep(head);
          return head;
        });
  }

  /** Saves that the world has been played up to now, which takes no revision. */
  public CompletableFuture<Head> notePlayed() {
    return update((db, head) -> head.withUsage(usage(head.usage().lastSaved())));
  }

  /** Returns the times and the last id as they are now. */
  public Head.Usage usage(long lastSaved) {
    long now = world.settings().clock().millis();
    return new Head.Usage(
        lastSaved, now, earlierPlayTime + Math.max(0, now - openedAt), world.lastId().get());
  }

  /**
   * Has the thread run its waiting tasks and end, and waits for that at most {@code patience}. The
   * thread then runs {@code atEnd}, so a save that is stuck keeps the world's lock until it ends.
   */
  public void stop(Duration patience, Runnable atEnd) {
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    stopping = true;
    world.queue().wake();
    Background.run(
        () -> {
          try {
            thread.join();
            atEnd.run();
            closed.complete(true);
          } catch (InterruptedException | RuntimeException | Error e) {
            closed.completeExceptionally(e);
          }
        });
    try {
      closed.completeOnTimeout(false, Limits.nanos(patience), TimeUnit.NANOSECONDS).join();
    } catch (CompletionException e) {
      throw new WorldStoreException(
          "World '" + world.slot() + "' could not be closed: " + e.getCause(), e.getCause());
    }
  }

  /** Stops saving for good and tells the game why, as when another writer has taken the world. */
  public void abort(RuntimeException reason) {
    aborted = reason;
    world.queue().wake();
  }

  private void run() {
    try {
      upkeep.whenIdle();
      long notBeforeNanos = System.nanoTime();
      while (!stopping) {
        Batch batch = take(notBeforeNanos);
        RuntimeException reason = aborted;
        if (reason != null) {
          throw reason;
        }
        if (batch != null) {
          attempt(batch);
          // The wait for the next one may be long, and must not keep this one in memory.
          batch = null;
          notBeforeNanos = System.nanoTime() + retryNanos;
        }
        runTasks();
      }
      runTasks();
    } catch (Throwable e) {
      durability.failed(e);
      world.queue().stop(this::stoppedError);
      warn("Saving has stopped for good: ", e);
    } finally {
      durability.stop();
      synchronized (tasks) {
        ended = true;
        tasks.forEach(task -> task.result.completeExceptionally(stoppedError()));
      }
    }
  }

  /** A host that interrupts all its threads at shutdown still closes the world afterwards. */
  private @Nullable Batch take(long notBeforeNanos) {
    try {
      return world.queue().take(notBeforeNanos);
    } catch (InterruptedException ignored) {
      return null;
    }
  }

  private void attempt(Batch batch) {
    BatchSaver saved;
    try {
      saved = save(batch);
    } catch (WorldStoreException.InUse e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      reportFailure(e);
      retryNanos = Math.min(LONGEST_RETRY_NANOS, Math.max(FIRST_RETRY_NANOS, retryNanos * 2));
      totals =
          new Totals(
              totals.batches, totals.lastChanges, totals.largestChanges, totals.failures + 1);
      durability.failed(e);
      world.storage().reset();
      return;
    }
    if (retryNanos > 0) {
      LOG.info("World {}: saving has resumed", world.slot());
    }
    inDoubt = null;
    retryNanos = 0;
    reported.clear();
    saved.publish();
    totals =
        new Totals(
            totals.batches + 1,
            saved.changes(),
            Math.max(totals.largestChanges, saved.changes()),
            totals.failures);
    durability.reached(saved.after().revision());
    upkeep(saved.after());
  }

  /** Tells the game of each cause once, however many attempts it spoils. */
  private void reportFailure(Throwable cause) {
    if (reported.size() < CAUSES_REPORTED && reported.add(Durability.reason(cause))) {
      warn("Saving failed, and will be tried again: ", cause);
      if (cause instanceof WorldStoreException.Damaged) {
        world
            .notifier()
            .warn(new Warning(Warning.Kind.DAMAGE_FOUND, Durability.reason(cause), cause));
      }
    }
  }

  private BatchSaver save(Batch batch) {
    try (StorageWriter db = world.storage().write()) {
      Head stored = db.head();
      BatchSaver saver = inDoubt;
      if (saver != null && stored.mark().equals(saver.after().mark())) {
        // It is there, but its sync may be what failed: commit something that syncs it.
        db.putHead(stored.withUsage(usage(stored.usage().lastSaved() + 1)));
      } else if (stored.mark().equals(world.head().mark())) {
        saver =
            new BatchSaver(
                world, db, batch, stored, () -> usage(world.settings().clock().millis()));
        inDoubt = saver;
      } else {
        throw new WorldStoreException.InUse(
            "Another writer has changed world '"
                + world.slot()
                + "': it is at revision "
                + stored.revision()
                + ", and this one last saved revision "
                + world.head().revision());
      }
      db.commit();
      return saver;
    }
  }

  private void upkeep(Head head) {
    upkeep.afterCommit();
    for (Consumer<Head> hook : afterBatch) {
      try {
        hook.accept(head);
      } catch (RuntimeException e) {
        LOG.warn("World {}: the upkeep after revision {} failed", world.slot(), head.revision(), e);
      }
    }
  }

  /** Runs those that wait now; one that they submit waits until a due batch is saved. */
  private void runTasks() {
    List<Task> due;
    synchronized (tasks) {
      due = List.copyOf(tasks);
    }
    for (Task task : due) {
      try {
        task.run.run();
      } catch (RuntimeException | OutOfMemoryError e) {
        task.result.completeExceptionally(e);
      }
      synchronized (tasks) {
        tasks.removeFirst();
      }
    }
  }

  private void warn(String what, Throwable cause) {
    world
        .notifier()
        .warn(new Warning(Warning.Kind.SAVE_FAILED, what + Durability.reason(cause), cause));
  }

  private RuntimeException stoppedError() {
    Throwable cause = durability.failure();
    return new WorldStoreException(
        "The writer of world '"
            + world.slot()
            + "' has stopped"
            + (cause == null ? "" : ": " + Durability.reason(cause)),
        cause);
  }
}
