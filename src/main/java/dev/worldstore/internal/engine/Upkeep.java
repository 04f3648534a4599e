package dev.worldstore.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/**
 * The storage's upkeep, on the writer's thread. It follows each commit; while the write-ahead log
 * is oversized it also comes back by itself, since a game that has gone idle sends no more batches.
 */
final class Upkeep {
  private static final int IDLE_SECONDS = 1;

  private final WorldState world;
  private final Executor writer;
  private volatile long walBytes;
  private boolean scheduled;
  private boolean savedSince;

  Upkeep(WorldState world, Executor writer) {
    this.world = world;
    this.writer = writer;
  }

  long walBytes() {
    return walBytes;
  }

  void afterCommit() {
    savedSince = true;
    attempt(() -> world.storage().afterCommit(world.notifier()::warn));
  }

  void whenIdle() {
    attempt(() -> world.storage().whenIdle(world.notifier()::warn));
  }

  private void attempt(LongSupplier step) {
    try {
      walBytes = step.getAsLong();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .warn("World {}: the upkeep of its file failed: {}", world.slot(), Durability.reason(e));
    }
    comeBackIfNeeded();
  }

  private void comeBackIfNeeded() {
    if (!scheduled && world.storage().isOversized(walBytes)) {
      scheduled = true;
      savedSince = false;
      CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS, Background::run)
          .execute(() -> writer.execute(this::cameBack));
    }
  }

  private void cameBack() {
    scheduled = false;
    if (savedSince) {
      comeBackIfNeeded();
    } else {
      whenIdle();
    }
  }
}
