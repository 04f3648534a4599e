package dev.worldstore.internal.change;

import dev.worldstore.WorldStatus;
import java.util.concurrent.TimeUnit;

/** Holds each status for a moment, so that a HUD does not flicker. It reads no clock. */
final class StatusFilter {
  static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long RECOVERED_NANOS = TimeUnit.SECONDS.toNanos(2);

  private WorldStatus shown = WorldStatus.LOADING;
  private long sinceNanos;

  WorldStatus shown() {
    return shown;
  }

  /** Shows a status at once. */
  void show(WorldStatus status) {
    shown = status;
  }

  WorldStatus next(WorldStatus actual, long nowNanos) {
    long hold =
        switch (shown) {
          // Keeping these would say that all is well when it is not.
          case LOADING, SAVED -> 0;
          case RECOVERED -> RECOVERED_NANOS;
          default -> HOLD_NANOS;
        };
    if (actual != shown
        && (actual == WorldStatus.FAILED || hold == 0 || nowNanos - sinceNanos >= hold)) {
      shown = shown == WorldStatus.FAILED ? WorldStatus.RECOVERED : actual;
      sinceNanos = nowNanos;
    }
    return shown;
  }
}
