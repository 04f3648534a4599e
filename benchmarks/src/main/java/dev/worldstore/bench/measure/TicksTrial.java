package dev.worldstore.bench.measure;

import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import java.time.Clock;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Ticks at a fixed rate, in rounds that take each state of the disk in turn. A tick that starts
 * late because the last one ran long is timed from when it was due, so no stall is hidden. It takes
 * the number of rounds and the milliseconds of a stall.
 */
public final class TicksTrial implements Trial {
  static final List<String> PERCENTILES = List.of("p50", "p99", "p99.9", "p100");

  /** Ten times a game's rate, to have enough ticks for a p99.9. */
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  enum Disk {
    IDLE("on an idle disk"),
    STALLED("while the disk stalls for 2 s"),
    BACKUP("while a backup runs");

    private final String label;

    Disk(String label) {
      this.label = label;
    }

    String label() {
      return label;
    }
  }

  @Override
  public void run(Fork fork) throws Exception {
    int stallMillis = fork.number(1);
    int ticks = (int) (2 * TimeUnit.MILLISECONDS.toNanos(stallMillis) / PERIOD_NANOS);
    Map<Disk, Histogram> times = new EnumMap<>(Disk.class);
    try (Game game = new Game(fork.folder(), Clock.systemUTC(), 64)) {
      for (int i = 0; i < 3 * ticks; i++) {
        game.tick();
      }
      game.world().care().backup();
      play(game, ticks / 2, new Histogram(3));
      for (int round = 0; round < fork.number(0); round++) {
        for (Disk disk : Disk.values()) {
          AtomicBoolean over = new AtomicBoolean();
          CompletableFuture<Void> trouble = start(disk, game.world(), stallMillis, over);
          play(game, ticks, times.computeIfAbsent(disk, unused -> new Histogram(3)));
          over.set(true);
          trouble.join();
          game.world().flush();
        }
      }
      game.check();
    }
    times.forEach(
        (disk, nanos) -> {
          fork.report(disk + " slowest ended", (double) nanos.getEndTimeStamp());
          for (String name : PERCENTILES) {
            double percentile = Double.parseDouble(name.substring(1));
            fork.report(disk + " " + name, (double) nanos.getValueAtPercentile(percentile) / 1e6);
          }
        });
  }

  private static CompletableFuture<Void> start(
      Disk disk, World world, int millis, AtomicBoolean over) {
    return switch (disk) {
      case IDLE -> CompletableFuture.completedFuture(null);
      case STALLED ->
          CompletableFuture.runAsync(
              new Stall(world)::end,
              CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS));
      case BACKUP ->
          CompletableFuture.runAsync(
              () -> {
                while (!over.get()) {
                  world.care().backup();
                }
              });
    };
  }

  private static void play(Game game, int ticks, Histogram nanos) {
    long due = System.nanoTime();
    for (int i = 0; i < ticks; i++) {
      game.simulate();
      due += PERIOD_NANOS;
      long start = due;
      // After a sleep the tick starts when the thread wakes: the timer's delay is not the store's.
      for (long now = System.nanoTime(); now < due; start = now = System.nanoTime()) {
        LockSupport.parkNanos(due - now);
      }
      game.build().commit();
      long took = System.nanoTime() - start;
      if (took > nanos.getMaxValue()) {
        nanos.setEndTimeStamp(System.currentTimeMillis());
      }
      nanos.recordValue(took);
      game.committed();
    }
  }
}
