package dev.worldstore.internal.record;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.record.json.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record that each value was loaded from, for as long as the game holds the value. Every load
 * adds one, and only a world with unknown fields ever asks. So they are merely listed until then.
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
  private int aliveAtLastSweep;

  // Cleared by the next garbage collection, before which a sweep would find nothing to drop.
  private WeakReference<Object> sinceLastSweep = new WeakReference<>(null);

  synchronized void add(Object value, RecordKey key) {
    if (sinceLastSweep.refersTo(null) && listed.size() >= 2 * aliveAtLastSweep) {
      listed = new ArrayList<>(listed.stream().filter(each -> !each.refersTo(null)).toList());
      aliveAtLastSweep = listed.size();
      sinceLastSweep = new WeakReference<>(new Object());
    }
    listed.add(new Origin(value, key));
  }

  synchronized @Nullable RecordKey of(Object value) {
    for (Origin origin : listed) {
      Object alive = origin.get();
      if (alive != null) {
        indexed.put(alive, origin.key);
      }
    }
    listed.clear();
    aliveAtLastSweep = 0;
    return indexed.get(value);
  }
}
