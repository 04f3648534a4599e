package dev.worldstore.internal.world;

import dev.worldstore.WorldStats;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.SafeClock;
import dev.worldstore.internal.engine.StateCache;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** Gathers a world's {@link WorldStats}. */
final class StatsSource {
  private record Snapshot(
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
      implements WorldStats {}

  private final Access access;
  private final WriteQueue queue;
  private final Writer writer;
  private final Durability durability;
  private final WorldReader reader;
  private final StateCache cache;
  private final Optional<Upkeep> upkeep;
  private final SafeClock clock;
  private final JournalSizes journal;

  StatsSource(
      Access access,
      WriteQueue queue,
      Writer writer,
      Durability durability,
      WorldReader reader,
      StateCache cache,
      Optional<Upkeep> upkeep,
      SafeClock clock) {
    this.access = access;
    this.queue = queue;
    this.writer = writer;
    this.durability = durability;
    this.reader = reader;
    this.cache = cache;
    this.upkeep = upkeep;
    this.clock = clock;
    journal = new JournalSizes(reader);
  }

  /** Reads only what is in memory, and takes no lock that is held for longer than a moment. */
  WorldStats snapshot() {
    Writer.Totals totals = writer.totals();
    JournalSizes.Figures sizes = journal.latest();
    Instant now = Instant.ofEpochMilli(clock.estimate());
    long durable = access.isWritable() ? durability.durableRevision() : reader.revision();
    return new Snapshot(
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
        cache.bytes(),
        upkeep.map(Upkeep::walBytes).orElse(0L),
        totals.lastLatency(),
        totals.allLatency(),
        sizes.journalBytes(),
        sizes.historyBytes(),
        access.isWritable()
            ? OptionalLong.of(upkeep.map(Upkeep::backupBytes).orElse(0L))
            : OptionalLong.empty(),
        upkeep
            .flatMap(Upkeep::lastBackupTime)
            .map(time -> time.isAfter(now) ? Duration.ZERO : Duration.between(time, now)),
        upkeep.flatMap(Upkeep::archiveLag));
  }

  void stop(Deadline deadline) {
    journal.stop(deadline);
  }
}
