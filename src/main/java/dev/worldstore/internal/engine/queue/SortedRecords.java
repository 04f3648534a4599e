package dev.worldstore.internal.engine.queue;

import dev.worldstore.RecordKey;

/**
 * A sealed batch's writes to records, by key. The keys are numbered from 0, and the writes to each
 * have consecutive numbers, oldest first.
 */
public final class SortedRecords {
  private final RecordKeys keys;
  private final RecordPages pages;
  private final int[] starts;
  private final long[] changesAndPlaces;

  SortedRecords(RecordKeys keys, RecordPages pages, int[] starts, long[] changesAndPlaces) {
    this.keys = keys;
    this.pages = pages;
    this.starts = starts;
    this.changesAndPlaces = changesAndPlaces;
  }

  public int keyCount() {
    return keys.size();
  }

  public RecordKey key(int number) {
    return keys.get(number);
  }

  /** Returns a key's number, or -1. */
  public int numberOf(RecordKey key) {
    return keys.numberOf(key);
  }

  /** Returns the first write to the key with a number, or for the number after it, the end. */
  public int firstWrite(int number) {
    return starts[number];
  }

  public RecordVersion version(int write, RecordKey key) {
    return new RecordVersion(
        (int) changesAndPlaces[2 * write], pages.get(changesAndPlaces[2 * write + 1], key));
  }
}
