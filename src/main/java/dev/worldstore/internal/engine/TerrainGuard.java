package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a terrain that blocks from stopping the writer.
 *
 * <p>No thread can be called back from the game's code. So a helper thread resolves a batch's edits
 * while the writer stores the results. If the helper stays in the terrain too long, the writer
 * gives it up, rolls back, and saves the batch without the terrain. That only keeps edits which it
 * might have dropped. The terrain is asked again once the blocked call has returned.
 */
public final class TerrainGuard {
  private static final Duration LOOK_GAP = Duration.ofMillis(25);
  private static final Duration LONGEST_CHUNK = Duration.ofSeconds(3);

  /** The attempt was given up. The next one at the same batch leaves the terrain out. */
  static final class Blocked extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** One attempt at a batch. Only the time in which its helper may be in the terrain counts. */
  static final class Attempt {
    final @Nullable TerrainSource terrain;

    // Odd while the helper may be in the terrain.
    private final AtomicLong step = new AtomicLong();

    private Attempt(@Nullable TerrainSource terrain) {
      this.terrain = terrain;
    }

    void enterResolver() {
      step.setRelease(step.getPlain() + 1);
    }

    void leaveResolver() {
      step.setRelease(step.getPlain() + 1);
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

  /** Begins an attempt, with the terrain if there is one that may be asked. */
  Attempt begin(Batch batch) {
    boolean without =
        terrain.terrain() == null
            || batch.hasResolvedChanges()
            || batch.lastRevision() == givenUpRevision
            || !givenUp.isDone();
    return new Attempt(without ? null : terrain);
  }

  /** Has a helper do work that calls the terrain, and runs its steps, or throws {@link Blocked}. */
  void run(Batch batch, Attempt attempt, Handoff handoff, Runnable work) {
    CompletableFuture<Void> helper = handoff.start(work);
    if (finishesInTime(attempt, handoff)) {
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
  private boolean finishesInTime(Attempt attempt, Handoff handoff) {
    Duration inBatch = Duration.ZERO;
    Duration inChunk = Duration.ZERO;
    for (long seen = 0; !handoff.runStepsUntil(Deadline.after(LOOK_GAP)); ) {
      long step = attempt.step.get();
      if (step % 2 == 1) {
        inBatch = inBatch.plus(LOOK_GAP);
        inChunk = step == seen ? inChunk.plus(LOOK_GAP) : Duration.ZERO;
        if (inChunk.compareTo(LONGEST_CHUNK) >= 0 || inBatch.compareTo(longestBatch) > 0) {
          return false;
        }
      }
      seen = step;
    }
    return true;
  }
}
