package dev.worldstore.internal.engine.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The unsaved changes at one revision. Laid over the database at any revision from the durable one
 * up to this one, they give this one: the database only ever stands between two batches.
 */
public record Pending(long revision, List<Batch> batches) {
  /** Returns those that a database, or a cached chunk, at {@code savedRevision} lacks. */
  public Pending after(long savedRevision) {
    int first = 0;
    while (first < batches.size() && batches.get(first).firstRevision() <= savedRevision) {
      first++;
    }
    return new Pending(
        Math.max(revision, savedRevision),
        savedRevision >= revision ? List.of() : batches.subList(first, batches.size()));
  }

  /** Returns what becomes of a saved record, or of none, once these changes are applied. */
  public @Nullable StoredRecord apply(RecordKey key, @Nullable StoredRecord saved) {
    // From the newest batch back, so that only the version that counts is decoded.
    for (int i = batches.size() - 1; i >= 0; i--) {
      Batch batch = batches.get(i);
      RecordVersion version = batch.record(key, batch.changeAt(revision));
      if (version != null) {
        return unlessDisplaced(version.record(), i, version.change() + 1);
      }
    }
    return unlessDisplaced(saved, 0, 0);
  }

  /** Returns a record, or null if it goes with its block from a change of a batch on. */
  private @Nullable StoredRecord unlessDisplaced(
      @Nullable StoredRecord record, int firstBatch, int firstChange) {
    BlockPos block = record == null ? null : record.attachedTo();
    return block != null && displaces(block, firstBatch, firstChange) ? null : record;
  }

  /** Returns the chunks that they may write to, each once. */
  public List<ChunkPos> chunks() {
    return batches.stream().flatMap(batch -> batch.chunks().stream()).distinct().toList();
  }

  /** Returns whether they take away the saved records that are attached to a block. */
  public boolean displaces(BlockPos block) {
    return displaces(block, 0, 0);
  }

  private boolean displaces(BlockPos block, int firstBatch, int firstChange) {
    for (int i = firstBatch; i < batches.size(); i++) {
      Batch batch = batches.get(i);
      int from = i == firstBatch ? firstChange : 0;
      if (batch.firstDisplacing(block, from, batch.changeAt(revision)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether they put or delete a record, so that what is saved does not matter. */
  public boolean writes(RecordKey key) {
    for (Batch batch : batches) {
      if (batch.writesRecord(key, batch.changeAt(revision))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the records that they put and that answer a query: of a page, at least the first {@code
   * limit}.
   */
  public SortedMap<RecordKey, StoredRecord> find(RecordQuery query) {
    SortedMap<RecordKey, StoredRecord> found = new TreeMap<>();
    for (Batch batch : batches) {
      int matches = 0;
      for (RecordQuery page = query; ; ) {
        List<RecordKey> keys = batch.candidates(page);
        for (RecordKey key : keys) {
          StoredRecord record = apply(key, null);
          if (record != null && query.matches(record)) {
            found.put(key, record);
            matches++;
          }
        }
        // Some of a page's keys may have been deleted, so it can take several to fill it.
        if (!query.isPaged()
            || query.lookup() != null
            || keys.size() < query.limit()
            || matches >= query.limit()) {
          break;
        }
        page = query.paged(keys.get(keys.size() - 1), query.limit());
      }
    }
    return found;
  }

  /** Returns the keys of the records that they write and that may answer a query. */
  public Set<RecordKey> candidates(RecordQuery query) {
    Set<RecordKey> keys = new HashSet<>();
    batches.forEach(batch -> keys.addAll(batch.candidates(query)));
    keys.removeIf(key -> !writes(key));
    return keys;
  }
}
