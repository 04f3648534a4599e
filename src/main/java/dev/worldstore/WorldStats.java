package dev.worldstore;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The state of a world's queue, cache and file at one moment. Counts are since it was opened. A
 * plain value.
 *
 * <p>The sizes of journal and history are measured in the background, when {@link World#stats}
 * finds them more than a few seconds old. They are empty until the first result is in.
 */
public interface WorldStats {
  /** Returns the last committed revision. */
  long revision();

  /** Returns the last revision that would survive a power cut. */
  long durableRevision();

  /** Returns the number of changes that are committed and not yet durable. */
  default long queuedChanges() {
    return revision() - durableRevision();
  }

  /** Returns the bytes that those changes hold. */
  long queuedBytes();

  /** Returns the bytes at which committers wait. */
  long queueLimitBytes();

  /** Returns the age of the oldest change that is not yet durable. */
  Duration lag();

  /** Returns how long the oldest change of the last transaction took to become durable. */
  Duration saveLatency();

  /** Returns the sum of those times over all {@link #batches}. */
  Duration totalSaveLatency();

  /** Returns the number of commits that found the queue full. */
  long fullQueueCommits();

  /** Returns the number of transactions saved. */
  long batches();

  /** Returns the number of changes in the last of them. */
  long lastBatchChanges();

  /** Returns the number of changes in the largest of them. */
  long largestBatchChanges();

  /** Returns the number of attempts to save that failed. */
  long failedBatches();

  /** Returns the bytes that the chunk cache holds. */
  long cacheBytes();

  /** Returns the size of the write-ahead log after the last batch. */
  long walBytes();

  /** Returns the size of the journal's rows in the database, without their indexes. */
  OptionalLong journalBytes();

  /** Returns the part of that which is history. The rest serves only recovery and replicas. */
  OptionalLong historyBytes();

  /** Returns the size of the backups and their segments; empty in a world open for reading only. */
  OptionalLong backupBytes();

  /** Returns the age of the newest backup, if there is one and the world is open for writing. */
  Optional<Duration> lastBackupAge();

  /**
   * Returns how far the {@linkplain WorldOptions#withArchive archive} is behind, if there is one.
   */
  Optional<Duration> archiveLag();
}
