package dev.worldstore.internal.engine.queue;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bounded queue between the game's threads and the one writer.
 *
 * <p><b>Order.</b> A commit takes the lock, checks its preconditions, and appends its change to the
 * open batch, which gives it the next revision. That is all its work: no I/O, and no encoding.
 *
 * <p><b>States.</b> A batch is open, then sealed, then retired. It is sealed when the writer takes
 * it, or when it reaches half the bound, so that committers fill one while the writer saves the
 * other. It is retired only once it is durable and the cache knows of it. Until then readers lay it
 * over the database, so a change is visible at every moment after its commit.
 *
 * <p><b>Locks.</b> The queue's lock, then a batch's monitor; neither is ever held during I/O.
 * Readers take only the monitors, and find the batches through a volatile list.
 *
 * <p><b>Failure.</b> A batch that fails stays at the front and is tried again, while the bound
 * pushes back. Nothing is dropped. If the writer stops for good, everyone who waits is told.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock; volatile for the readers.
public final class WriteQueue {
  /** What {@link #commit} returns when the queue is full and it may not wait. */
  public static final long FULL = -1;

  private static final long MAX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long MAX_BATCH_BYTES = 16 << 20;

  private record Unsaved(long durableRevision, List<Batch> batches) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition space = lock.newCondition();
  private final Condition work = lock.newCondition();
  private final Watches watches = new Watches(lock);
  private final long limitBytes;
  private final Consumer<Effect.Meta> onMeta;
  private volatile Unsaved unsaved;
  private volatile long revision;
  private volatile long bytes;
  private volatile long fullCommits;
  private volatile @Nullable String refusal;
  private @Nullable Supplier<RuntimeException> stopped;
  private volatile Runnable onNewBatch = () -> {};
  private @Nullable Batch open;
  private long hurryUpTo;
  private boolean woken;
  private boolean closing;

  /** Starts after {@code revision}. {@code onMeta} hears of each write of metadata, in order. */
  public WriteQueue(long revision, long limitBytes, Consumer<Effect.Meta> onMeta) {
    this.revision = revision;
    this.limitBytes = limitBytes;
    this.onMeta = onMeta;
    unsaved = new Unsaved(revision, List.of());
  }

  /** Commits a change, and returns its revision or {@link #FULL}. */
  public long commit(
      Mutation mutation, @Nullable ReadSet reads, long time, String actor, boolean wait) {
    long need = roomFor(mutation, actor);
    boolean hasWrites = mutation.resolved() || !mutation.isEmpty();
    lock.lock();
    try {
      for (boolean first = true; ; first = false) {
        admit(mutation, reads);
        boolean fits = bytes == 0 || bytes + need <= limitBytes;
        if (!hasWrites || fits || (closing && mutation.isAutosave())) {
          break;
        }
        fullCommits += first ? 1 : 0;
        hurry(revision);
        if (!wait) {
          return FULL;
        }
        space.await();
      }
      if (reads != null) {
        watches.release(reads);
      }
      if (hasWrites) {
        append(List.of(new Part(mutation, time, actor)));
      }
      return revision;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorldStoreException(
          "Interrupted while the queue was full; the change is not committed", e);
    } finally {
      lock.unlock();
    }
  }

  /** Commits the game's changes into one batch, and returns the last revision or {@link #FULL}. */
  public long commitTogether(List<Part> parts) {
    long need = parts.stream().mapToLong(part -> roomFor(part.mutation(), part.actor())).sum();
    List<Part> writing = parts.stream().filter(part -> !part.mutation().isEmpty()).toList();
    lock.lock();
    try {
      parts.forEach(part -> admit(part.mutation(), null));
      if (!writing.isEmpty() && bytes != 0 && bytes + need > limitBytes) {
        fullCommits++;
        hurry(revision);
        return FULL;
      }
      if (!writing.isEmpty()) {
        append(writing);
      }
      return revision;
    } finally {
      lock.unlock();
    }
  }

  /** A change is admitted as if its actor and chunks were new to the batch, so the bound holds. */
  private static long roomFor(Mutation mutation, String actor) {
    return mutation.bytes()
        + Stamps.weight(actor)
        + (long) mutation.blocks().chunkSwitches() * EditIndex.CHUNK_BYTES;
  }

  private void admit(Mutation mutation, @Nullable ReadSet reads) {
    if (stopped != null) {
      throw stopped.get();
    }
    String why = refusal;
    if (why != null && !mutation.resolved()) {
      throw new WorldStoreException.ReadOnly(why);
    }
    if (reads != null) {
      watches.check(reads);
    }
  }

  private void append(List<Part> parts) {
    Unsaved before = unsaved;
    Batch openBefore = open;
    try {
      Batch batch = batchFor(parts.get(0).mutation());
      for (int i = 0; i < parts.size(); i++) {
        watches.signal(parts.get(i).mutation());
      }
      bytes += batch.append(parts);
    } catch (OutOfMemoryError e) {
      // The writer must never meet a batch with no change in it.
      unsaved = before;
      open = openBefore;
      throw e;
    }
    try {
      for (int i = 0; i < parts.size(); i++) {
        appended(parts.get(i).mutation());
      }
    } finally {
      revision += parts.size();
    }
    sealIfFull();
  }

  private void appended(Mutation mutation) {
    for (int i = 0; i < mutation.effects().size(); i++) {
      if (mutation.effects().get(i) instanceof Effect.Meta meta) {
        onMeta.accept(meta);
      }
    }
    mutation.blocks().release();
  }

  private Batch batchFor(Mutation mutation) {
    Batch batch = open;
    // A batch holds one kind of change, so that the writer asks only once which it is.
    if (batch == null || batch.hasResolvedChanges() != mutation.resolved()) {
      batch = new Batch(revision + 1, System.nanoTime(), mutation.resolved());
      open = batch;
      List<Batch> batches = new ArrayList<>(unsaved.batches);
      batches.add(batch);
      unsaved = new Unsaved(unsaved.durableRevision, batches);
      work.signal();
      onNewBatch.run();
    }
    return batch;
  }

  private void sealIfFull() {
    if (open != null && open.bytes() >= Math.min(limitBytes / 2, MAX_BATCH_BYTES)) {
      open = null;
      work.signal();
    }
  }

  /** Returns the unsaved changes as they are now. */
  public Pending pending() {
    Unsaved now = unsaved;
    List<Batch> batches = now.batches;
    return new Pending(
        batches.isEmpty() ? now.durableRevision : batches.get(batches.size() - 1).lastRevision(),
        batches);
  }

  /** Returns the stored id that the newest unsaved write gave a block, 0 for a removal, or -1. */
  public int newestBlock(int dimension, int x, int y, int z) {
    List<Batch> batches = unsaved.batches;
    int block = -1;
    for (int i = batches.size() - 1; block < 0 && i >= 0; i--) {
      block = batches.get(i).newestBlock(dimension, x, y, z);
    }
    return block;
  }

  /**
   * Waits for the oldest batch to be due, and seals it; only the writer calls this. Returns null if
   * it is woken first.
   *
   * @param notBeforeNanos the time of the next attempt, after a failure
   */
  public @Nullable Batch take(long notBeforeNanos) throws InterruptedException {
    lock.lock();
    try {
      while (true) {
        long wait = Long.MAX_VALUE;
        if (!unsaved.batches.isEmpty()) {
          Batch oldest = unsaved.batches.get(0);
          long now = System.nanoTime();
          boolean due = oldest != open || hurryUpTo >= oldest.firstRevision();
          wait =
              Math.max(notBeforeNanos - now, due ? 0 : oldest.startNanos() + MAX_DELAY_NANOS - now);
          // A due batch goes before a wake-up, or an endless row of tasks would starve it.
          if (wait <= 0) {
            open = oldest == open ? null : open;
            return oldest;
          }
        }
        if (woken) {
          woken = false;
          return null;
        }
        work.awaitNanos(wait);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Drops the oldest batch, which is durable now. */
  public void retire() {
    locked(
        () -> {
          List<Batch> batches = unsaved.batches;
          bytes -= batches.get(0).bytes();
          unsaved =
              new Unsaved(
                  batches.get(0).lastRevision(),
                  new ArrayList<>(batches.subList(1, batches.size())));
          space.signalAll();
        });
  }

  /** Goes on from a revision that was saved by other means. Nothing may be unsaved. */
  public void skipTo(long saved) {
    locked(
        () -> {
          if (!unsaved.batches.isEmpty()) {
            throw new IllegalStateException("There are unsaved changes");
          }
          unsaved = new Unsaved(saved, List.of());
          revision = saved;
        });
  }

  /** Has the changes up to a revision saved now, not after the usual delay. */
  public void hurry(long upTo) {
    locked(
        () -> {
          hurryUpTo = Math.max(hurryUpTo, upTo);
          work.signal();
        });
  }

  /** Makes {@link #take} return. */
  public void wake() {
    locked(
        () -> {
          woken = true;
          work.signal();
        });
  }

  /** Refuses the game's commits with a reason, or takes them again for null. Replay goes on. */
  public void refuse(@Nullable String reason) {
    locked(
        () -> {
          refusal = reason;
          space.signalAll();
        });
  }

  /** Returns why the game's commits are refused, if they are. */
  public @Nullable String refusal() {
    return refusal;
  }

  /**
   * Lets autosaves past the bound from now on. Were the last one to wait for a failing disk,
   * closing could neither keep its deadline nor count that save among what is unsaved.
   */
  public void beginClosing() {
    locked(
        () -> {
          closing = true;
          space.signalAll();
        });
  }

  /** Fails every commit from now on, also those that wait. */
  public void stop(Supplier<RuntimeException> failure) {
    locked(
        () -> {
          stopped = failure;
          space.signalAll();
        });
  }

  /** Has a quick hook called, under the lock, whenever a change begins a batch. */
  public void onNewBatch(Runnable hook) {
    onNewBatch = hook;
  }

  public Watches watches() {
    return watches;
  }

  public long revision() {
    return revision;
  }

  public long bytes() {
    return bytes;
  }

  public long limitBytes() {
    return limitBytes;
  }

  /** Returns the most that one change may weigh. */
  public long changeCapBytes() {
    return Math.min(limitBytes / 4, Limits.CHANGE_BYTES);
  }

  public long fullCommits() {
    return fullCommits;
  }

  /** Returns the age of the oldest unsaved change. */
  public Duration lag() {
    List<Batch> batches = unsaved.batches;
    return Duration.ofNanos(
        batches.isEmpty() ? 0 : System.nanoTime() - batches.get(0).startNanos());
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
