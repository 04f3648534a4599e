package dev.worldstore.internal.record;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.record.json.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record that each value was loaded from, for as long as the game holds the value. Every load
 * adds one, and only a world with unknown fields ever asks. So they are merely listed at first, and
 * only those that last are indexed.
 */
final class Origins {
  private static final class Origin extends WeakReference<Object> {
    final RecordKey key;

    Origin(Object value, RecordKey key) {
      super(value);
      this.key = key;
    }
  }

  private final WeakIdentityMap<RecordKey> indexed = new WeakIdentityMap<>();
  private List<Origin> listed = new ArrayList<>();

  // The next garbage collection clears this, and most of the listed values with it.
  private WeakReference<Object> untilCollection = new WeakReference<>(null);

  synchronized void add(Object value, RecordKey key) {
    if (untilCollection.refersTo(null)) {
      indexListed();
      untilCollection = new WeakReference<>(new Object());
    }
    listed.add(new Origin(value, key));
  }

  synchronized @Nullable RecordKey of(Object value) {
    indexListed();
    return indexed.get(value);
  }

  private void indexListed() {
    for (Origin origin : listed) {
      Object alive = origin.get();
      if (alive != null) {
        indexed.put(alive, origin.key);
      }
    }
    listed = new ArrayList<>();
  }
}
