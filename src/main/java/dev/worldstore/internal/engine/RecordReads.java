package dev.worldstore.internal.engine;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Pending;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Reads stored records. */
public final class RecordReads {
  private final WorldReader reader;
  private final StateCache cache;

  public RecordReads(WorldReader reader, StateCache cache) {
    this.reader = reader;
    this.cache = cache;
  }

  /** Returns the revision that a read would see now. */
  public long revision() {
    return reader.revision();
  }

  public @Nullable StoredRecord get(RecordKey key) {
    try (View view = reader.view()) {
      if (view.pending().writes(key)) {
        return view.pending().apply(key, null);
      }
      StateCache.RecordState saved = cache.get(key);
      if (saved == null) {
        saved = new StateCache.RecordState(view.savedRevision(), view.db().record(key));
        cache.offer(key, saved);
      }
      return view.pending().after(saved.revision()).apply(key, saved.record());
    }
  }

  public List<StoredRecord> find(RecordQuery query) {
    try (View view = reader.view()) {
      return find(view, query);
    }
  }

  /** Returns the answer to a query, in key order. */
  public List<StoredRecord> find(View view, RecordQuery query) {
    Pending unsaved = view.unsaved();
    SortedMap<RecordKey, StoredRecord> found = unsaved.find(query);
    // Unsaved changes may delete or move saved records, so a page may take several reads to fill.
    int kept = 0;
    for (RecordQuery page = query; view.savedCounts().records() > 0; ) {
      List<StoredRecord> saved = view.db().records(page);
      for (StoredRecord record : saved) {
        if (!unsaved.writes(record.key()) && unsaved.apply(record.key(), record) != null) {
          found.put(record.key(), record);
          kept++;
        }
      }
      if (saved.size() < page.limit() || kept >= query.limit() || !query.isPaged()) {
        break;
      }
      page = query.paged(saved.get(saved.size() - 1).key(), query.limit());
    }
    if (query.limit() == RecordQuery.WHOLE && found.size() > Limits.ANSWER_ROWS) {
      throw new WorldStoreException.LimitExceeded(
          "More than " + Limits.ANSWER_ROWS + " records match; ask for fewer");
    }
    return found.values().stream().limit(query.limit()).toList();
  }

  public long count(String type) {
    try (View view = reader.view()) {
      Pending unsaved = view.unsaved();
      Set<RecordKey> touched = unsaved.candidates(RecordQuery.page(type, null, RecordQuery.WHOLE));
      long[] count = {view.db().countRecords(type)};
      if (view.savedCounts().attached() > 0) {
        // A small fill can take away any number of records, so they are counted as they come.
        view.db()
            .forEachAttached(
                unsaved.chunks(),
                (key, block) -> {
                  if (key.type().equals(type)
                      && !touched.contains(key)
                      && unsaved.displaces(block)) {
                    count[0]--;
                  }
                });
      }
      view.db()
          .forEachRecord(
              List.copyOf(touched),
              (key, saved) ->
                  count[0] +=
                      (unsaved.apply(key, saved) == null ? 0 : 1) - (saved == null ? 0 : 1));
      return count[0];
    }
  }
}
