package dev.worldstore.bench.measure;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A world's clock, which can run ahead and can hold up the writer. The writer reads it in the
 * middle of each transaction, so a wait there is, to the game, a disk that does not answer.
 */
final class GameClock extends Clock {
  private final AtomicLong aheadMillis = new AtomicLong();
  private volatile CompletableFuture<Void> stall = CompletableFuture.completedFuture(null);

  void advance(long millis) {
    aheadMillis.addAndGet(millis);
  }

  /** Holds up the writer until the future is completed. */
  CompletableFuture<Void> stall() {
    stall = new CompletableFuture<>();
    return stall;
  }

  @Override
  public long millis() {
    if (!stall.isDone() && Meter.isWriter(Thread.currentThread().getName())) {
      stall.join();
    }
    return System.currentTimeMillis() + aheadMillis.get();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException("The store works in UTC");
  }
}
