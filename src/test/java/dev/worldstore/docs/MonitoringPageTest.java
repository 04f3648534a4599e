package dev.worldstore.docs;

import static dev.worldstore.testing.Worlds.SPEC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldMetrics;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStats;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringPageTest {
  @TempDir Path folder;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private WorldMetrics bind() {
    WorldMetrics metrics = new WorldMetrics();
    metrics.bindTo(registry);
    return metrics;
  }

  @Test
  void prometheusReadsEveryOpenWorldByTheNamesOnThePage() throws IOException {
    Saves saves = Saves.in(folder.resolve("a"));
    WorldOptions archived = WorldOptions.defaults().withArchive(folder.resolve("archive").toUri());
    try (World early = saves.create("My World", SPEC);
        WorldMetrics unused = bind()) {
      try (World late = Saves.in(folder.resolve("b")).create("My World", SPEC, archived)) {
        Runnable resume = Worlds.stall(late);
        late.change("a").setBlock(0, 0, 0, late.blockId("stone")).commit();
        Worlds.eventually(() -> read("save_lag_seconds", "My World:2") >= 0.02);
        resume.run();
        late.flush();

        assertThat(read("save_lag_seconds", "My World:2")).isZero();
        assertThat(read("save_latency_seconds_count", "My World:2")).isEqualTo(1);
        assertThat(read("save_latency_seconds_sum", "My World:2")).isGreaterThanOrEqualTo(0.02);
        assertThat(late.stats().saveLatency()).isEqualTo(late.stats().totalSaveLatency());
        assertThat(read("revision", "My World:2")).isEqualTo(1);
        assertThat(read("revision", early.slot())).isZero();
        Worlds.eventually(() -> read("archive_lag_seconds", "My World:2") == 0);
        assertThat(read("archive_lag_seconds", early.slot())).isNaN();
        assertThat(read("backup_age_seconds", early.slot())).isNaN();
        assertThat(metricsIn(Files.readString(Path.of("docs/monitoring.md"))))
            .hasSameElementsAs(metricsIn(registry.scrape()));
      }
      assertThat(registry.scrape()).contains("\"My World\"").doesNotContain("My World:2");
    }
    saves.open("My World").close();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void statsGiveTheSizesAndTheBackupsAge() {
    Saves saves = Saves.in(folder);
    try (World world = saves.create("w", SPEC)) {
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.setThumbnail(new byte[] {1});
    }
    List<Care.Backup> backups = saves.care("w").backups();
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
    try (World world = saves.open("w", WorldOptions.defaults().withClock(later))) {
      Worlds.eventually(() -> world.stats().journalBytes().isPresent());

      WorldStats stats = world.stats();
      assertThat(stats.historyBytes().orElseThrow())
          .isPositive()
          .isLessThan(stats.journalBytes().orElseThrow());
      assertThat(stats.backupBytes().orElseThrow()).isGreaterThanOrEqualTo(backups.get(0).bytes());
      assertThat(stats.lastBackupAge().orElseThrow())
          .isBetween(Duration.ofHours(1), Duration.ofHours(2));
    }
  }

  @Test
  void statsWaitNeitherForTheCacheNorForAReadOnlyWorldsCatchingUp() throws Exception {
    try (World game = Saves.in(folder).create("w", SPEC);
        World follower = Saves.in(folder).openReadOnly("w")) {
      game.change("a").setBlock(0, 0, 0, game.blockId("stone")).commit();
      game.flush();
      for (World world : List.of(game, follower)) {
        synchronized (Inside.of(world).cache()) {
          synchronized (Inside.of(world).reader()) {
            WorldStats stats =
                CompletableFuture.supplyAsync(world::stats).get(30, TimeUnit.SECONDS);
            assertThat(stats.revision()).isEqualTo(world.hasAuthority() ? 1 : 0);
          }
        }
      }
      Worlds.eventually(() -> follower.stats().revision() == 1);
    }
  }

  private double read(String metric, String world) {
    String start = "worldstore_" + metric + "{world=\"" + world + "\"} ";
    return registry
        .scrape()
        .lines()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> metricsIn(String text) {
    return Pattern.compile("(?m)(?<!# (HELP|TYPE) )worldstore_\\w+")
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .toList();
  }
}
