package dev.worldstore.bench.measure;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/** A world's clock, which can run ahead. */
final class GameClock extends Clock {
  private final AtomicLong aheadMillis = new AtomicLong();

  void advance(long millis) {
    aheadMillis.addAndGet(millis);
  }

  @Override
  public long millis() {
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
