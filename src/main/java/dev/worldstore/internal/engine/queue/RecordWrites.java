package dev.worldstore.internal.engine.queue;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts and deletes of records, found by key, parent or index. The caller does the locking. */
public final class RecordWrites {
  /**
   * One write to a record.
   *
   * @param record what was put, or null for a delete
   * @param earlier the write to the same record by an earlier change
   */
  public record Version(
      RecordKey key, int change, @Nullable StoredRecord record, @Nullable Version earlier) {
    /** Returns the newest of these writes by the changes up to {@code lastChange}. */
    public @Nullable Version upTo(int lastChange) {
      Version version = this;
      while (version != null && version.change > lastChange) {
        version = version.earlier;
      }
      return version;
    }

    // The generated ones would walk the whole chain of versions.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Version that && key.equals(that.key) && change == that.change;
    }

    @Override
    public int hashCode() {
      return key.hashCode() + change;
    }
  }

  private final Map<RecordKey, Version> newest = new LinkedHashMap<>();

  // Filed by the first reader that needs them, not at commit.
  private final List<StoredRecord> unfiled = new ArrayList<>();
  private final Map<Object, Set<RecordKey>> byLookup = new HashMap<>();

  public void write(RecordKey key, int change, @Nullable StoredRecord record) {
    Version earlier = newest.get(key);
    newest.put(
        key, new Version(key, change, record, earlier == null ? null : earlier.upTo(change - 1)));
    if (record != null && (record.parent() != null || !record.links().indexKeys().isEmpty())) {
      unfiled.add(record);
    }
  }

  /** Takes back the writes of a change, and of those after it. */
  void forget(int change) {
    for (var entries = newest.entrySet().iterator(); entries.hasNext(); ) {
      Map.Entry<RecordKey, Version> entry = entries.next();
      Version before = entry.getValue().upTo(change - 1);
      if (before == null) {
        entries.remove();
      } else {
        entry.setValue(before);
      }
    }
  }

  public @Nullable Version newest(RecordKey key) {
    return newest.get(key);
  }

  /** Returns the newest write to each record. */
  public Collection<Version> all() {
    return newest.values();
  }

  /** Returns the keys of the records that, in some version, may answer a query. */
  public List<RecordKey> candidates(RecordQuery query) {
    Object lookup = query.lookup();
    if (lookup == null) {
      List<RecordKey> keys = new ArrayList<>();
      for (Version version : newest.values()) {
        if (query.type() == null || query.type().equals(version.key.type())) {
          keys.add(version.key);
        }
      }
      return keys;
    }
    for (StoredRecord record : unfiled) {
      for (Object each : RecordQuery.lookupsOf(record)) {
        byLookup.computeIfAbsent(each, unused -> new HashSet<>()).add(record.key());
      }
    }
    unfiled.clear();
    return List.copyOf(byLookup.getOrDefault(lookup, Set.of()));
  }
}
