package dev.worldstore.internal.record.json;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of one pass over a value, before it is written. */
final class Walk {
  /** A search through this many objects is quicker than hashing them. */
  private static final int LISTED = 48;

  /** A level here is at most two in JSON, and an Optional is none, so this is only a backstop. */
  private static final int MAX_DEPTH = 2 * Limits.JSON_DEPTH + 2;

  private @Nullable Object[] listed = new Object[4];
  private int count;
  private @Nullable Set<Object> hashed;
  private @Nullable Set<Place.Plan> untried;
  private int depth;
  private int visited;
  private boolean scan;
  private boolean readBack;

  static WorldStoreException tooLarge() {
    return new WorldStoreException.LimitExceeded(
        "its JSON is far past the limit of " + Limits.RECORD_BYTES + " bytes");
  }

  void enter() {
    if (++visited > 2 * Limits.RECORD_BYTES) {
      throw tooLarge();
    }
    if (++depth > Limits.JSON_DEPTH / 3) {
      scan = true;
      if (depth > MAX_DEPTH) {
        throw new Refusal(
            "contains itself, or is nested more than " + Limits.JSON_DEPTH + " deep",
            "Save an id in place of the reference");
      }
    }
  }

  void leave() {
    depth--;
  }

  /** Refuses a mutable object that was met before, since it would load as two. */
  void requireUnshared(Object value) {
    if (!isFirstVisit(value)) {
      throw new Refusal(
          "holds the same mutable "
              + value.getClass().getName()
              + " as another place in the record, and would load as a separate copy",
          "Give each place its own, make it immutable, save an id, or use @JsonIdentityInfo");
    }
  }

  boolean isFirstVisit(Object value) {
    if (count == LISTED && hashed == null) {
      hashed = Collections.newSetFromMap(new IdentityHashMap<>(4 * LISTED));
      hashed.addAll(Arrays.asList(listed));
    }
    if (hashed != null) {
      return hashed.add(value);
    }
    for (int i = 0; i < count; i++) {
      if (listed[i] == value) {
        return false;
      }
    }
    if (count == listed.length) {
      listed = Arrays.copyOf(listed, LISTED);
    }
    listed[count++] = value;
    return true;
  }

  boolean needsScan() {
    return scan || readBack;
  }

  /** Notes a part that may not load: a very long number, or what the game's own code writes. */
  void requireReadBack() {
    readBack = true;
  }

  /** Notes a class that has not yet been read back from this place. */
  void firstUse(Place.Plan plan) {
    if (untried == null) {
      untried = new HashSet<>();
    }
    untried.add(plan);
  }

  boolean needsReadBack() {
    return readBack || untried != null;
  }

  Set<Place.Plan> untried() {
    return untried == null ? Set.of() : untried;
  }
}
