package dev.worldstore.internal.world;

import dev.worldstore.WorldStats;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.time.Duration;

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
    long walBytes)
    implements WorldStats {

  static StatsSnapshot of(
      long durable,
      long revision,
      WriteQueue queue,
      Writer.Totals totals,
      long cacheBytes,
      long walBytes) {
    return new StatsSnapshot(
        durable,
        revision,
        queue.bytes(),
        queue.limitBytes(),
        queue.lag(),
        queue.fullCommits(),
        totals.batches(),
        totals.lastChanges(),
        totals.largestChanges(),
        totals.failures(),
        cacheBytes,
        walBytes);
  }
}
