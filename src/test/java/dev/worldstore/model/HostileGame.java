package dev.worldstore.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Interrupter;
import dev.worldstore.testing.Sneaky;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** One run of a game whose callbacks throw or block, as a seed decides, on the store's threads. */
final class HostileGame implements AutoCloseable {
  private final Random random;
  private final Thread own = Thread.currentThread();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile Runnable mischief = () -> {};

  HostileGame(Random random) {
    this.random = random;
  }

  /** A short save timeout makes the writer give up a blocked terrain soon. */
  WorldOptions options() {
    InstantSource clock =
        () -> {
          misbehave();
          return Instant.now();
        };
    return WorldOptions.defaults()
        .withBackups(false)
        .withSaveTimeout(Duration.ofMillis(200))
        .withClock(random.nextInt(4) == 0 ? clock.withZone(ZoneOffset.UTC) : Clock.systemUTC())
        .withListener(
            task -> {
              misbehave();
              task.run();
            },
            new WorldListener() {});
  }

  void misbehave() {
    if (Thread.currentThread() != own) {
      mischief.run();
    }
  }

  /** Draws what the callbacks do from now on, and takes some steps, perhaps amid interrupts. */
  void play(World world, Runnable step) {
    Throwable failure = anyFailure();
    mischief =
        switch (random.nextInt(6)) {
          case 0 -> ended::join;
          case 1 -> () -> Thread.currentThread().interrupt();
          case 2, 3 -> () -> Sneaky.raise(failure);
          default -> () -> {};
        };
    try (Interrupter unused = random.nextBoolean() ? new Interrupter() : null) {
      for (int i = 0; i < 5; i++) {
        step.run();
      }
    }
    var unused = world.whenDurable(world.revision()).thenRun(this::misbehave);
    if (random.nextBoolean()) {
      world.whenDurable(world.revision()).join();
    }
  }

  /** Ends the run in one of the ways that a game does. */
  void exit(World world) {
    Duration ample = Duration.ofMinutes(1);
    switch (random.nextInt(3)) {
      case 0 -> {
        Inside.of(world).endJvm();
        assertThat(world.stats().queuedChanges()).isZero();
        world.close(ample);
      }
      case 1 -> {
        Throwable failure = anyFailure();
        world.autosave(SaveSchedule.defaults(), save -> Sneaky.raise(failure));
        assertThatThrownBy(() -> world.close(ample)).hasStackTraceContaining("on purpose");
      }
      default -> {
        try (Interrupter unused = new Interrupter()) {
          world.close(ample);
        }
      }
    }
  }

  private Throwable anyFailure() {
    List<Throwable> failures = Sneaky.failures();
    return failures.get(random.nextInt(failures.size()));
  }

  @Override
  public void close() {
    ended.complete(null);
  }
}
