package dev.worldstore.internal.world;

import dev.worldstore.WorldStats;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** The values behind {@link WorldStats}. */
record StatsSnapshot(
    long durableRevision,
    long revision,
    long queuedBytes,
    long queueLimitBytes,
    Duration lag,
    long fullQueueCommits,
    long batches,
    long lastBatchChanges,
    long largestBatchChanges,
    long failedBatches,
    long cacheBytes,
    long walBytes,
    Duration saveLatency,
    Duration totalSaveLatency,
    OptionalLong journalBytes,
    OptionalLong historyBytes,
    OptionalLong backupBytes,
    Optional<Duration> lastBackupAge,
    Optional<Duration> archiveLag)
    implements WorldStats {

  /** Reads only what is in memory, and takes no lock that is held for longer than a moment. */
  static StatsSnapshot of(WorldOwner world) {
    WriteQueue queue = world.queue;
    Writer.Totals totals = world.writer.totals();
    JournalSizes.Figures sizes = world.sizes.latest();
    Instant now = Instant.ofEpochMilli(world.clock.estimate());
    long durable =
        world.access.isWritable() ? world.durability.durableRevision() : world.reader.revision();
    return new StatsSnapshot(
        durable,
        Math.max(durable, queue.revision()),
        queue.bytes(),
        queue.limitBytes(),
        queue.lag(),
        queue.fullCommits(),
        totals.batches(),
        totals.lastChanges(),
        totals.largestChanges(),
        totals.failures(),
        world.cache.bytes(),
        world.care.walBytes(),
        totals.lastLatency(),
        totals.allLatency(),
        sizes.journalBytes(),
        sizes.historyBytes(),
        world.access.isWritable()
            ? OptionalLong.of(world.care.backupBytes())
            : OptionalLong.empty(),
        world
            .care
            .lastBackupTime()
            .map(time -> time.isAfter(now) ? Duration.ZERO : Duration.between(time, now)),
        world.care.archiveLag());
  }
}
