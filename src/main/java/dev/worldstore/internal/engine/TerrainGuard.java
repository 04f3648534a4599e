package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a terrain that blocks from stopping the writer.
 *
 * <p>No thread can be called back from the game's code. So a helper thread saves a batch's chunks
 * while the writer watches. If the helper stays in the terrain too long, the writer gives it up,
 * rolls back, and saves the batch without the terrain. That only keeps edits which it might have
 * dropped. The terrain is asked again once the blocked call has returned.
 */
public final class TerrainGuard {
  private static final Duration LOOK_GAP = Duration.ofMillis(25);
  private static final Duration LONGEST_CHUNK = Duration.ofSeconds(3);

  /** The attempt was given up. The next one at the same batch leaves the terrain out. */
  static final class Blocked extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** One attempt at a batch. It can be given up only while it does not touch the transaction. */
  static final class Attempt {
    private static final long GIVEN_UP = -2;

    final @Nullable TerrainSource terrain;

    // Odd while the helper may be in the terrain.
    private final AtomicLong step = new AtomicLong();
    private long ownStep;

    private Attempt(@Nullable TerrainSource terrain) {
      this.terrain = terrain;
    }

    void leaveTransaction() {
      step.setRelease(++ownStep);
    }

    void rejoinTransaction() {
      if (!step.compareAndSet(ownStep, ++ownStep)) {
        throw new Blocked();
      }
    }
  }

  private final TerrainSource terrain;
  private final Consumer<Warning> warnings;
  private volatile Duration longestBatch;
  private CompletableFuture<Void> givenUp = CompletableFuture.completedFuture(null);
  private long givenUpRevision = -1;

  public TerrainGuard(TerrainSource terrain, Duration saveTimeout, Consumer<Warning> warnings) {
    this.terrain = terrain;
    this.warnings = warnings;
    longestBatch = saveTimeout.dividedBy(2);
  }

  /** Leaves most of the time before a deadline to the disk. */
  public void finishBy(Deadline deadline) {
    Duration share = Duration.ofNanos(deadline.nanosLeft() / 4);
    if (share.compareTo(longestBatch) < 0) {
      longestBatch = share;
    }
  }

  /** Runs the work that saves a batch's chunks, or throws {@link Blocked}. */
  void run(Batch batch, Consumer<Attempt> work) {
    if (terrain.terrain() == null
        || batch.hasResolvedChanges()
        || batch.lastRevision() == givenUpRevision
        || !givenUp.isDone()) {
      work.accept(new Attempt(null));
      return;
    }
    Attempt attempt = new Attempt(terrain);
    CompletableFuture<Void> helper =
        CompletableFuture.runAsync(() -> work.accept(attempt), Threads.HELPERS);
    if (awaitOrGiveUp(helper, attempt)) {
      Threads.join(helper);
      return;
    }
    givenUp = helper;
    givenUpRevision = batch.lastRevision();
    warnings.accept(
        new Warning(
            Warning.Kind.TERRAIN_FAILED,
            "The terrain is blocked or too slow, so saving goes on without it until it answers."
                + " Edits are kept as they are",
            null));
    throw new Blocked();
  }

  /** It counts its looks instead of reading a clock, so a pause of the whole JVM does not count. */
  private boolean awaitOrGiveUp(CompletableFuture<Void> helper, Attempt attempt) {
    CountDownLatch done = new CountDownLatch(1);
    var unused = helper.whenComplete((result, failure) -> done.countDown());
    Duration inBatch = Duration.ZERO;
    Duration inChunk = Duration.ZERO;
    for (long seen = 0; !Deadline.after(LOOK_GAP).await(done); ) {
      long step = attempt.step.get();
      if (step % 2 == 1) {
        inBatch = inBatch.plus(LOOK_GAP);
        inChunk = step == seen ? inChunk.plus(LOOK_GAP) : Duration.ZERO;
        boolean tooLong =
            inChunk.compareTo(LONGEST_CHUNK) >= 0 || inBatch.compareTo(longestBatch) > 0;
        if (tooLong && attempt.step.compareAndSet(step, Attempt.GIVEN_UP)) {
          return false;
        }
      }
      seen = step;
    }
    return true;
  }
}
