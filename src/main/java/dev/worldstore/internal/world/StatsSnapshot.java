package dev.worldstore.internal.world;

import dev.worldstore.WorldStats;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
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

  static StatsSnapshot of(Engine engine) {
    WorldState world = engine.state();
    WriteQueue queue = world.queue();
    boolean writable = world.writable();
    Writer.Totals totals = writable ? engine.writer().totals() : new Writer.Totals(0, 0, 0, 0);
    long durable =
        writable ? engine.writer().durability().durableRevision() : world.head().revision();
    return new StatsSnapshot(
        durable,
        writable ? queue.revision() : durable,
        queue.bytes(),
        queue.limitBytes(),
        queue.lag(),
        queue.fullCommits(),
        totals.batches(),
        totals.lastChanges(),
        totals.largestChanges(),
        totals.failures(),
        world.cache().bytes(),
        writable ? engine.writer().walBytes() : 0);
  }
}
