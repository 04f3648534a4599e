package dev.worldstore;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Shows Micrometer the {@link WorldStats} of every world that is open for writing, now or later,
 * with its slot as the tag {@code world}. A world's meters go when it closes. It needs the optional
 * dependency {@code io.micrometer:micrometer-core}.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Neither binding nor reading a meter waits for the disk.
 *
 * <p><b>Failures.</b> What the registry throws is logged, and never harms a world.
 */
public final class WorldMetrics implements MeterBinder, AutoCloseable {
  private final List<Runnable> bindings = new ArrayList<>();

  /** Makes metrics that are bound to no registry yet. */
  public WorldMetrics() {}

  /** Adds the meters to a registry. Once for each registry is enough. */
  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    Set<String> names = new HashSet<>();
    bindings.add(Implementation.watchOpenWorlds(world -> bind(world, registry, names)));
  }

  /** Removes the meters from their registries, as a plugin must when it is unloaded. */
  @Override
  public synchronized void close() {
    bindings.forEach(Runnable::run);
    bindings.clear();
  }

  private static Runnable bind(World world, MeterRegistry registry, Set<String> names) {
    String name = claim(world.slot(), names);
    List<Meter> meters = new Meters(world, registry, Tags.of("world", name)).register();
    // This starts the first measuring of sizes, so that the first scrape finds them.
    world.stats();
    return () -> {
      names.remove(name);
      meters.forEach(registry::remove);
    };
  }

  /** Worlds of different saves can have the same slot. No slot holds a colon. */
  private static String claim(String slot, Set<String> names) {
    String name = slot;
    for (int number = 2; !names.add(name); number++) {
      name = slot + ":" + number;
    }
    return name;
  }

  private record Meters(World world, MeterRegistry registry, Tags tags) {
    List<Meter> register() {
      return List.of(
          FunctionTimer.builder(
                  "worldstore.save.latency",
                  world,
                  open -> open.stats().batches(),
                  open -> open.stats().totalSaveLatency().toNanos(),
                  TimeUnit.NANOSECONDS)
              .tags(tags)
              .register(registry),
          time("save.lag", stats -> Optional.of(stats.lag())),
          counter("save.failures", WorldStats::failedBatches),
          counter("queue.full", WorldStats::fullQueueCommits),
          Gauge.builder("worldstore.revision", world, open -> open.stats().durableRevision())
              .tags(tags)
              .register(registry),
          bytes("queue.size", stats -> OptionalLong.of(stats.queuedBytes())),
          bytes("queue.limit", stats -> OptionalLong.of(stats.queueLimitBytes())),
          bytes("cache.size", stats -> OptionalLong.of(stats.cacheBytes())),
          bytes("wal.size", stats -> OptionalLong.of(stats.walBytes())),
          bytes("journal.size", WorldStats::journalBytes),
          bytes("history.size", WorldStats::historyBytes),
          bytes("backup.size", WorldStats::backupBytes),
          time("backup.age", WorldStats::lastBackupAge),
          time("archive.lag", WorldStats::archiveLag));
    }

    private Meter counter(String name, ToLongFunction<WorldStats> count) {
      return FunctionCounter.builder(
              "worldstore." + name, world, open -> count.applyAsLong(open.stats()))
          .tags(tags)
          .register(registry);
    }

    private Meter bytes(String name, Function<WorldStats, OptionalLong> size) {
      return Gauge.builder("worldstore." + name, world, open -> orNaN(size.apply(open.stats())))
          .baseUnit("bytes")
          .tags(tags)
          .register(registry);
    }

    private Meter time(String name, Function<WorldStats, Optional<Duration>> time) {
      return TimeGauge.builder(
              "worldstore." + name,
              world,
              TimeUnit.MILLISECONDS,
              open -> time.apply(open.stats()).map(t -> (double) t.toMillis()).orElse(Double.NaN))
          .tags(tags)
          .register(registry);
    }

    private static double orNaN(OptionalLong value) {
      return value.isPresent() ? value.getAsLong() : Double.NaN;
    }
  }
}
