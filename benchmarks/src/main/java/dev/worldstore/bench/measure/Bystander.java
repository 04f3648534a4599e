package dev.worldstore.bench.measure;

import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread outside a trial's process that only sleeps, a millisecond at a time. When it too wakes
 * late, it was the machine that stood still, as a virtual one does when its host rations the CPU.
 */
final class Bystander implements AutoCloseable {
  private static final long SLACK_MILLIS = 10;

  /** The length of each sleep, by its end in milliseconds since 1970. */
  private final NavigableMap<Long, Long> sleeps = new ConcurrentSkipListMap<>();

  private volatile boolean closed;

  static Bystander start() {
    Bystander bystander = new Bystander();
    new Thread(bystander::watch, "bystander").start();
    return bystander;
  }

  private void watch() {
    for (long last = System.currentTimeMillis(); !closed; ) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      long now = System.currentTimeMillis();
      if (now - last > 2) {
        sleeps.put(now, now - last);
      }
      last = now;
    }
  }

  /** Returns its longest late sleep that ended in about so many milliseconds up to a time, or 0. */
  double longestStop(double millis, double upTo) {
    long from = (long) (upTo - millis) - SLACK_MILLIS;
    return sleeps.subMap(from, (long) upTo + SLACK_MILLIS).values().stream().reduce(0L, Math::max);
  }

  @Override
  public void close() {
    closed = true;
  }
}
