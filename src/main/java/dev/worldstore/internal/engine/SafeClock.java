package dev.worldstore.internal.engine;

import dev.worldstore.Warning;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The game's clock for the store's own work. While it throws or blocks, time runs on from its last
 * answer. A jump to the system's time could make history and backups look old enough to delete.
 */
public final class SafeClock implements InstantSource {
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final Clock clock;
  private final boolean systemClock;
  private final Consumer<Warning> warnings;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile long aheadOfSystem;
  private volatile CompletableFuture<Long> overdue = CompletableFuture.completedFuture(0L);

  public SafeClock(Clock clock, Consumer<Warning> warnings) {
    this.clock = clock;
    this.warnings = warnings;
    systemClock = clock.getClass() == Clock.systemUTC().getClass();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public long millis() {
    if (systemClock) {
      return clock.millis();
    }
    // A game's thread asks for itself, as it may hold the lock that the clock needs.
    if (!Threads.WRITERS.isCurrent() && !Threads.MAINTENANCE.isCurrent()) {
      return ask();
    }
    return overdue.isDone() ? askThroughHelper() : estimate();
  }

  private long askThroughHelper() {
    CountDownLatch begun = new CountDownLatch(1);
    CompletableFuture<Long> answer =
        CompletableFuture.supplyAsync(
            () -> {
              begun.countDown();
              return ask();
            },
            Threads.HELPERS);
    Deadline.NEVER.await(begun);
    if (Deadline.after(PATIENCE).await(answer)) {
      return answer.join();
    }
    overdue = answer;
    warn("is blocked", null);
    return estimate();
  }

  private long ask() {
    try {
      long now = clock.millis();
      aheadOfSystem = now - System.currentTimeMillis();
      return now;
    } catch (Throwable e) {
      warn("threw " + e, e);
      return estimate();
    }
  }

  /** Returns the time without asking the game, by counting on from its last answer. */
  public long estimate() {
    return System.currentTimeMillis() + aheadOfSystem;
  }

  private void warn(String what, @Nullable Throwable cause) {
    if (!warned.getAndSet(true)) {
      warnings.accept(
          new Warning(
              Warning.Kind.SAVE_FAILED,
              "The game's clock " + what + ", so saving goes on from its last answer",
              cause));
    }
  }
}
