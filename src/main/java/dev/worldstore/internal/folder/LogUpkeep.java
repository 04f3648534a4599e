package dev.worldstore.internal.folder;

import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.sqlite.SpaceWatch;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/**
 * Checkpoints the write-ahead log in the writer's turn, after each commit. While the log is
 * oversized it also comes back by itself, because an idle game sends no more batches.
 */
final class LogUpkeep {
  private static final Duration IDLE = Duration.ofSeconds(1);

  private final String slot;
  private final SpaceWatch space;
  private final Writer writer;
  private final Task idleCheck = new Task(Threads.WRITERS, this::checkIfIdle);
  private volatile long walBytes;
  private boolean savedSinceCheck;

  LogUpkeep(String slot, SpaceWatch space, Writer writer) {
    this.slot = slot;
    this.space = space;
    this.writer = writer;
  }

  long walBytes() {
    return walBytes;
  }

  void afterCommit() {
    savedSinceCheck = true;
    attempt(space::afterCommit);
  }

  /** Empties an oversized log, unless something was saved since the last check. */
  void checkIfIdle() {
    var unused =
        writer.submit(
            () -> {
              attempt(savedSinceCheck ? this::walBytes : space::whenIdle);
              savedSinceCheck = false;
              return true;
            });
  }

  private void attempt(LongSupplier step) {
    try {
      walBytes = step.getAsLong();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .warn("World {}: the upkeep of its file failed: {}", slot, Durability.reason(e));
    }
    if (SpaceWatch.isOversized(walBytes)) {
      idleCheck.runWithin(IDLE);
    }
  }

  void stop() {
    idleCheck.stop();
  }
}
