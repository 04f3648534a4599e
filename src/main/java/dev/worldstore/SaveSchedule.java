package dev.worldstore;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/**
 * Says when an autosave is due: after an interval, or after a number of unloaded chunks. It starts
 * no thread and saves nothing. Give each autosave its own.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> None.
 *
 * <p><b>Failures.</b> A negative interval, or a number of chunks below 1, throws {@link
 * WorldStoreException.Invalid}.
 */
public final class SaveSchedule {
  private final Duration interval;
  private final int unloads;
  private final Clock clock;
  private Instant lastSaved;
  private long unloaded;

  private SaveSchedule(Duration interval, int unloads, Clock clock) {
    if (interval.isNegative() || unloads < 1) {
      throw new WorldStoreException.Invalid(
          "A schedule needs an interval of 0 or more and at least 1 unloaded chunk, not "
              + interval
              + " and "
              + unloads);
    }
    this.interval = interval;
    this.unloads = unloads;
    this.clock = clock;
    lastSaved = clock.instant();
  }

  /** Returns a schedule that is due every 300 seconds. */
  public static SaveSchedule defaults() {
    return every(Duration.ofMinutes(5));
  }

  /** Returns a schedule that is due each time an interval has passed since the last save. */
  public static SaveSchedule every(Duration interval) {
    return new SaveSchedule(interval, Integer.MAX_VALUE, Clock.systemUTC());
  }

  /** Returns a new schedule that is also due once so many chunks have been unloaded. */
  public SaveSchedule orAfterUnloads(int chunks) {
    return new SaveSchedule(interval, chunks, clock);
  }

  /** Returns a new schedule on another clock. */
  public SaveSchedule withClock(Clock clock) {
    return new SaveSchedule(interval, unloads, clock);
  }

  /** Counts one unloaded chunk. */
  public synchronized void chunkUnloaded() {
    unloaded++;
  }

  /** Returns whether a save is due. A clock that is set back by an interval makes it so too. */
  public synchronized boolean isDue() {
    return unloaded >= unloads
        || Duration.between(lastSaved, clock.instant()).abs().compareTo(interval) >= 0;
  }

  /** Starts the interval and the count again. */
  public synchronized void markSaved() {
    lastSaved = clock.instant();
    unloaded = 0;
  }
}
