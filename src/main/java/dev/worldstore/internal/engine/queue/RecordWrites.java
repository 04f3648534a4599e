package dev.worldstore.internal.engine.queue;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes of records, linked by key from the newest back. Keys and writes are each
 * numbered from 0, and lie in flat arrays. The caller does the locking.
 */
public final class RecordWrites {
  private static final int KEY_BYTES = 96;
  private static final int WRITE_BYTES = 32;

  private static final int KEY = 0;
  private static final int CHANGE = 1;
  private static final int EARLIER = 2;
  private static final int STRIDE = 3;

  private final RecordKeys keys = new RecordKeys();
  private final RecordPages pages = new RecordPages();
  private int[] newest = new int[2];
  private int[] links = new int[2 * STRIDE];
  private long[] places = new long[2];
  private int writes;
  private boolean hasLookups;
  private @Nullable RecordFinder finder;

  /** Adds a put, or a delete for null, to a change's own writes, where only the last counts. */
  void write(RecordKey key, @Nullable StoredRecord record) {
    makeRoom();
    long place = pages.add(record);
    int known = keys.size();
    int number = keys.add(key);
    if (number < known) {
      pages.release(places[newest[number]]);
    }
    link(number, number == known, 0, place);
    hasLookups |= record != null && (record.parent() != null || !record.indexKeys().isEmpty());
  }

  /** Adds another's last write to each record as those of a change, and returns their weight. */
  long addAll(RecordWrites from, int change) {
    long weight = 0;
    for (int i = 0; i < from.keyCount(); i++) {
      makeRoom();
      long place = pages.add(from.pages, from.places[from.newest[i]]);
      int known = keys.size();
      int number = keys.add(from.keys, i);
      link(number, number == known, change, place);
      weight += WRITE_BYTES + pages.weight(place);
      if (number == known) {
        weight += KEY_BYTES + key(number).id().length();
      }
    }
    hasLookups |= from.hasLookups;
    return weight;
  }

  /** Grows first, so that running out of memory leaves no key without a write. */
  private void makeRoom() {
    if (writes == places.length) {
      links = Arrays.copyOf(links, 2 * STRIDE * writes);
      places = Arrays.copyOf(places, 2 * writes);
    }
    if (keys.size() == newest.length) {
      newest = Arrays.copyOf(newest, 2 * newest.length);
    }
  }

  private void link(int key, boolean isNew, int change, long place) {
    links[STRIDE * writes + KEY] = key;
    links[STRIDE * writes + CHANGE] = change;
    links[STRIDE * writes + EARLIER] = isNew ? -1 : newest[key];
    places[writes] = place;
    newest[key] = writes++;
  }

  /** Takes back the writes of a change, and of those after it. */
  void forget(int change) {
    for (; writes > 0 && change(writes - 1) >= change; writes--) {
      int last = writes - 1;
      pages.release(places[last]);
      newest[links[STRIDE * last + KEY]] = earlier(last);
      if (earlier(last) < 0) {
        keys.removeLast();
      }
    }
  }

  int keyCount() {
    return keys.size();
  }

  RecordKey key(int number) {
    return keys.get(number);
  }

  /** Returns the newest write to a record. */
  public @Nullable RecordVersion newest(RecordKey key) {
    return newest(key, Integer.MAX_VALUE);
  }

  /** Returns the newest write to a record by the changes up to {@code lastChange}. */
  @Nullable RecordVersion newest(RecordKey key, int lastChange) {
    int write = newestWrite(key, lastChange);
    return write < 0 ? null : version(write, key);
  }

  /** Returns the number of that write, or -1. */
  int newestWrite(RecordKey key, int lastChange) {
    int number = keys.numberOf(key);
    int write = number < 0 ? -1 : newest[number];
    while (write >= 0 && change(write) > lastChange) {
      write = earlier(write);
    }
    return write;
  }

  /** Sorts by counting, since walking each key's links would miss the processor's cache at each. */
  SortedRecords sorted() {
    int[] starts = new int[keys.size() + 1];
    for (int write = 0; write < writes; write++) {
      starts[links[STRIDE * write + KEY]]++;
    }
    for (int key = 1; key < starts.length; key++) {
      starts[key] += starts[key - 1];
    }
    long[] sorted = new long[2 * writes];
    for (int write = writes - 1; write >= 0; write--) {
      int at = --starts[links[STRIDE * write + KEY]];
      sorted[2 * at] = change(write);
      sorted[2 * at + 1] = places[write];
    }
    return new SortedRecords(keys, pages, starts, sorted);
  }

  /** Returns the write with a number. */
  RecordVersion version(int write) {
    return version(write, keys.get(links[STRIDE * write + KEY]));
  }

  private RecordVersion version(int write, RecordKey key) {
    return new RecordVersion(change(write), pages.get(places[write], key));
  }

  int writeCount() {
    return writes;
  }

  /** Returns whether the newest write to the key with a number is a delete. */
  boolean isDeleted(int key) {
    return places[newest[key]] == RecordPages.NONE;
  }

  /** Returns whether any record that was put has a parent or an index key. */
  boolean hasLookups() {
    return hasLookups;
  }

  /**
   * Returns the keys of the records that, in some version, may answer a query. For a page of all
   * records, or of one type's, these are only the first {@code limit} keys.
   */
  public List<RecordKey> candidates(RecordQuery query) {
    if (finder == null) {
      finder = new RecordFinder(this, this);
    }
    return finder.candidates(query);
  }

  private int change(int write) {
    return links[STRIDE * write + CHANGE];
  }

  private int earlier(int write) {
    return links[STRIDE * write + EARLIER];
  }
}
