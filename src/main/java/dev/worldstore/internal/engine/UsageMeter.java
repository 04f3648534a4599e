package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.Head;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what the head records about a world's use: its play time and the last record id. */
public final class UsageMeter {
  private final InstantSource clock;
  private final long openedAt;
  private final long earlierPlayTime;
  private final AtomicLong lastId;

  public UsageMeter(InstantSource clock, Head.Usage saved) {
    this.clock = clock;
    openedAt = clock.millis();
    earlierPlayTime = saved.playTime();
    lastId = new AtomicLong(saved.lastId());
  }

  public long newId() {
    return lastId.incrementAndGet();
  }

  /** Notes that ids up to this one are taken. */
  public void raiseLastId(long id) {
    lastId.accumulateAndGet(id, Math::max);
  }

  /** Returns the usage as it is now, with the given time of the last save. */
  public Head.Usage now(long lastSaved) {
    long now = clock.millis();
    return new Head.Usage(
        lastSaved, now, earlierPlayTime + Math.max(0, now - openedAt), lastId.get());
  }
}
