package dev.worldstore.internal.engine.queue;

import dev.worldstore.RecordKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers keys from 0 as they are added. A HashMap would miss the processor's cache three times for
 * each, which is most of a commit's time. The caller does the locking.
 */
final class RecordKeys {
  private static final int MOST_PROBES = 32;

  // An open-addressed table of numbers, plus one. Keys that find no slot near their own, as ids
  // made to collide would, go to a HashMap, which stays quick for them.
  private int[] table = new int[8];
  private Map<RecordKey, Integer> crowded = new HashMap<>();

  private int[] hashes = new int[2];
  private String[] typesAndIds = new String[4];
  private int size;

  int size() {
    return size;
  }

  RecordKey get(int number) {
    return new RecordKey(typesAndIds[2 * number], typesAndIds[2 * number + 1]);
  }

  /** Returns a key's number, or -1. */
  int numberOf(RecordKey key) {
    return find(key.hashCode(), key.type(), key.id());
  }

  /** Returns a key's number, and adds the key if it is new. */
  int add(RecordKey key) {
    return add(key.hashCode(), key.type(), key.id());
  }

  /** As {@link #add(RecordKey)}, for a key of another list. */
  int add(RecordKeys from, int number) {
    return add(from.hashes[number], from.typesAndIds[2 * number], from.typesAndIds[2 * number + 1]);
  }

  /** Takes back the key that was added last. It allocates nothing. */
  void removeLast() {
    size--;
    int slot = slot(table, hashes[size], typesAndIds[2 * size], typesAndIds[2 * size + 1]);
    if (slot >= 0) {
      table[slot] = 0;
    }
  }

  private int find(int hash, String type, String id) {
    int slot = slot(table, hash, type, id);
    if (slot >= 0) {
      return table[slot] - 1;
    }
    // The map still has the keys that were taken back, whose numbers may have gone to others.
    int number = crowded.getOrDefault(new RecordKey(type, id), size);
    return number < size && is(number, hash, type, id) ? number : -1;
  }

  private int add(int hash, String type, String id) {
    int known = find(hash, type, id);
    if (known >= 0) {
      return known;
    }
    if (size == hashes.length) {
      grow();
    }
    hashes[size] = hash;
    typesAndIds[2 * size] = type;
    typesAndIds[2 * size + 1] = id;
    place(table, crowded, size);
    return size++;
  }

  /** If memory runs out, it is left as it was. */
  private void grow() {
    int[] larger = new int[4 * size];
    Map<RecordKey, Integer> stillCrowded = new HashMap<>();
    for (int number = 0; number < size; number++) {
      place(larger, stillCrowded, number);
    }
    typesAndIds = Arrays.copyOf(typesAndIds, 4 * size);
    hashes = Arrays.copyOf(hashes, 2 * size);
    table = larger;
    crowded = stillCrowded;
  }

  private void place(int[] slots, Map<RecordKey, Integer> overflow, int number) {
    int slot = slot(slots, hashes[number], typesAndIds[2 * number], typesAndIds[2 * number + 1]);
    if (slot >= 0) {
      slots[slot] = number + 1;
    } else {
      overflow.put(get(number), number);
    }
  }

  /** Returns the slot that has a key or is free for it, or -1. */
  private int slot(int[] slots, int hash, String type, String id) {
    int mask = slots.length - 1;
    int slot = (hash * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask);
    for (int probe = 0; probe < MOST_PROBES; probe++, slot = (slot + 1) & mask) {
      int number = slots[slot] - 1;
      if (number < 0 || is(number, hash, type, id)) {
        return slot;
      }
    }
    return -1;
  }

  private boolean is(int number, int hash, String type, String id) {
    return hashes[number] == hash
        && id.equals(typesAndIds[2 * number + 1])
        && type.equals(typesAndIds[2 * number]);
  }
}
