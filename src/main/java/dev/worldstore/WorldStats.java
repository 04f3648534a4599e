package dev.worldstore;

import java.time.Duration;

/**
 * The state of a world's queue, cache and file at one moment. Counts are since it was opened. A
 * plain value.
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
}
