package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The game's clock for the store's own work. If it throws, the system's time stands in. */
public final class SafeClock implements InstantSource {
  private final Clock clock;
  private final Consumer<Warning> warnings;
  private final AtomicBoolean warned = new AtomicBoolean();

  public SafeClock(Clock clock, Consumer<Warning> warnings) {
    this.clock = clock;
    this.warnings = warnings;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public long millis() {
    try {
      return clock.millis();
    } catch (Throwable e) {
      if (!warned.getAndSet(true)) {
        warnings.accept(
            new Warning(
                Warning.Kind.SAVE_FAILED,
                "The game's clock failed, so saving goes on with the system's time: " + e,
                e));
      }
      return System.currentTimeMillis();
    }
  }
}
