package dev.worldstore.internal.engine.queue;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.util.MemoryBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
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
 * Readers take only the monitors, and find the batches through a volatile list. A query takes its
 * batch's {@link RecordFinder} before the batch.
 *
 * <p><b>Failure.</b> A batch that fails stays at the front and is tried again, while the bound
 * pushes back. Nothing is dropped. If the writer stops for good, everyone who waits is told.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock; volatile for the readers.
public final class WriteQueue {
  /** What {@link #commit} returns when the queue is full and it may not wait. */
  public static final long FULL = -1;

  /**
   * Just over a tick at 20 a second, so that the writer wakes after a commit and not during one.
   */
  private static final Duration USUAL_DELAY = Duration.ofMillis(51);

  private static final Duration LONGEST_DELAY = Duration.ofMillis(250);
  private static final int DELAY_PER_WORK = 4;
  private static final long MAX_BATCH_BYTES = 16 << 20;

  /** Hears what happens in the queue. It is called under the lock, so it must be quick. */
  public interface Listener {
    /** A write of metadata was committed. */
    void metadataCommitted(Effect.Meta write);

    /** A batch is to be saved after this delay at the latest. */
    void batchDue(Duration delay);
  }

  private record Unsaved(long durableRevision, List<Batch> batches) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition space = lock.newCondition();

  private final Watches watches = new Watches(lock);
  private final MemoryBudget.Share share;
  private final Access access;
  private final Listener listener;
  private volatile Unsaved unsaved;

  // Written under the lock, whose release is the one memory fence that a commit needs.
  private final AtomicLong revision = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  private volatile long fullCommits;

  private @Nullable Supplier<RuntimeException> stopped;

  private @Nullable Batch open;
  private Duration delay = USUAL_DELAY;
  private long hurryUpTo;
  private long oldestStart;

  private boolean closing;

  /** Starts after {@code revision}. */
  public WriteQueue(Access access, long revision, MemoryBudget.Share share, Listener listener) {
    this.access = access;
    this.revision.set(revision);
    this.share = share;
    share.open(() -> {});
    this.listener = listener;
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
        boolean fits = hasRoom(need);
        if (!hasWrites || fits || (closing && mutation.isAutosave())) {
          break;
        }
        fullCommits += first ? 1 : 0;
        hurry(revision());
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
      return revision();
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
      if (!writing.isEmpty() && !hasRoom(need)) {
        fullCommits++;
        hurry(revision());
        return FULL;
      }
      if (!writing.isEmpty()) {
        append(writing);
      }
      return revision();
    } finally {
      lock.unlock();
    }
  }

  /** A change is admitted as if its actor and chunks were new to the batch, so the bound holds. */
  private static long roomFor(Mutation mutation, String actor) {
    return mutation.bytes()
        + Batch.weight(actor)
        + (long) mutation.blocks().chunkSwitches() * EditIndex.CHUNK_BYTES;
  }

  private boolean hasRoom(long need) {
    return bytes() == 0 || bytes() + need <= share.limit();
  }

  private void addBytes(long added) {
    bytes.setRelease(bytes() + added);
    share.use(bytes());
  }

  private void admit(Mutation mutation, @Nullable ReadSet reads) {
    if (stopped != null) {
      throw stopped.get();
    }
    if (!mutation.resolved()) {
      access.requireCommits();
    }
    if (mutation.startRevision() < oldestStart && !mutation.isEmpty()) {
      throw new WorldStoreException.Conflict(
          "The world has begun a return to a save point that this change does not know of;"
              + " build the change again once that has ended");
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
      addBytes(batch.append(parts));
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
      revision.setRelease(revision() + parts.size());
    }
    sealIfDue(parts.get(parts.size() - 1).mutation());
  }

  private void appended(Mutation mutation) {
    for (int i = 0; i < mutation.effects().size(); i++) {
      if (mutation.effects().get(i) instanceof Effect.Meta meta) {
        listener.metadataCommitted(meta);
      }
    }
    mutation.blocks().release();
  }

  private Batch batchFor(Mutation mutation) {
    Batch batch = open;
    // A batch holds one kind of change, so that the writer asks only once which it is.
    if (batch == null
        || batch.hasResolvedChanges() != mutation.resolved()
        || mutation.has(Effect.CutOperations.class)) {
      batch = new Batch(revision() + 1, System.nanoTime(), mutation.resolved());
      open = batch;
      List<Batch> batches = new ArrayList<>(unsaved.batches);
      batches.add(batch);
      unsaved = new Unsaved(unsaved.durableRevision, batches);
      listener.batchDue(batches.size() > 1 ? Duration.ZERO : delay);
    }
    return batch;
  }

  /** The database only ever stands between two batches, so a save point must stand there too. */
  private void sealIfDue(Mutation last) {
    if (open != null
        && (open.bytes() >= Math.min(share.limit() / 2, MAX_BATCH_BYTES)
            || last.has(Effect.OnPoint.class))) {
      open = null;
      listener.batchDue(Duration.ZERO);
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
   * Seals and returns the oldest batch, if it is due; only the writer calls this. If it is not due
   * yet, the listener hears again when it will be.
   */
  public @Nullable Batch takeDue() {
    lock.lock();
    try {
      if (unsaved.batches.isEmpty()) {
        return null;
      }
      Batch oldest = unsaved.batches.get(0);
      if (oldest == open) {
        Duration left = delay.minus(lag());
        if (hurryUpTo < oldest.firstRevision() && !left.isNegative()) {
          listener.batchDue(left);
          return null;
        }
        open = null;
      }
      return oldest;
    } finally {
      lock.unlock();
    }
  }

  /** Returns the size of the batch that the writer has taken. */
  public long oldestBatchBytes() {
    return unsaved.batches.get(0).bytes();
  }

  /**
   * Drops the oldest batch, which is durable now. If its records were much work, the next batch
   * stays open longer, because a row that changes at every tick is written only once in a batch.
   */
  public void retire(Duration recordWork) {
    locked(
        () -> {
          long nanos = DELAY_PER_WORK * recordWork.toNanos();
          delay =
              Duration.ofNanos(
                  Math.max(USUAL_DELAY.toNanos(), Math.min(LONGEST_DELAY.toNanos(), nanos)));
          List<Batch> batches = unsaved.batches;
          addBytes(-batches.get(0).bytes());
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
          revision.set(saved);
        });
  }

  /** Has the changes up to a revision saved now, not after the usual delay. */
  public void hurry(long upTo) {
    locked(
        () -> {
          hurryUpTo = Math.max(hurryUpTo, upTo);
          listener.batchDue(Duration.ZERO);
        });
  }

  /**
   * Refuses the changes that were started before a revision, also those that wait for room. Returns
   * the revision that held until now.
   */
  public long refuseStartedBefore(long start) {
    lock.lock();
    try {
      long before = oldestStart;
      oldestStart = start;
      space.signalAll();
      return before;
    } finally {
      lock.unlock();
    }
  }

  /** Changes the world's mode. Commits that wait for room are refused if it takes none now. */
  public void setMode(Mode mode) {
    locked(
        () -> {
          access.setMode(mode);
          space.signalAll();
        });
  }

  /**
   * Lets autosaves exceed the bound from now on. If the last autosave had to wait for a failing
   * disk, closing could not keep its deadline.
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

  /** Leaves the queue's memory to other worlds. */
  public void close() {
    locked(share::close);
  }

  public Watches watches() {
    return watches;
  }

  public long revision() {
    return revision.get();
  }

  public long bytes() {
    return bytes.get();
  }

  public long limitBytes() {
    return share.most();
  }

  /** Returns the most that one change may weigh. */
  public long changeCapBytes() {
    return Math.min(limitBytes() / 4, Limits.CHANGE_BYTES);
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
