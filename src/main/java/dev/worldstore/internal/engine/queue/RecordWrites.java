package dev.worldstore.internal.engine.queue;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes of records, found by key, parent, index or place. The caller does the locking.
 */
public final class RecordWrites {

  private final Map<RecordKey, RecordVersion> newest = new LinkedHashMap<>();

  // The indexes are brought up to date by the first reader that needs them, not at commit.
  private final List<RecordVersion> written = new ArrayList<>();
  private final Map<Object, Set<RecordKey>> byLookup = new HashMap<>();
  private final Map<ChunkPos, Set<RecordKey>> byColumn = new HashMap<>();
  private final NavigableSet<RecordKey> inOrder = new TreeSet<>();
  private @Nullable RecordPages pages;
  private boolean hasLookups;
  private int filedByLookup;
  private int filedByColumn;
  private int filedInOrder;

  /** Adds a put, or a delete for null, and returns the weight that this adds. */
  int write(RecordKey key, int change, @Nullable StoredRecord record) {
    RecordVersion replaced = newest.get(key);
    RecordVersion earlier = replaced == null ? null : replaced.upTo(change - 1);
    RecordVersion version =
        earlier != null && record != null && RecordPages.takes(record)
            ? pages().pack(change, earlier, record)
            : new RecordVersion.Plain(
                replaced == null ? key : replaced.key(), change, earlier, record);
    newest.put(version.key(), version);
    written.add(version);
    hasLookups |= record != null && (record.parent() != null || !record.indexKeys().isEmpty());
    if (change == 0 && written.size() > 2 * newest.size()) {
      // One change has put the same records again and again, and only the last puts count.
      written.clear();
      written.addAll(newest.values());
      filedByLookup = filedByColumn = filedInOrder = 0;
    }
    return version.weight() - (replaced == null || replaced == earlier ? 0 : replaced.weight());
  }

  private RecordPages pages() {
    if (pages == null) {
      pages = new RecordPages();
    }
    return pages;
  }

  /** Takes back the writes of a change, and of those after it. */
  void forget(int change) {
    for (var entries = newest.entrySet().iterator(); entries.hasNext(); ) {
      Map.Entry<RecordKey, RecordVersion> entry = entries.next();
      RecordVersion before = entry.getValue().upTo(change - 1);
      if (before == null) {
        entries.remove();
      } else {
        entry.setValue(before);
      }
    }
  }

  public @Nullable RecordVersion newest(RecordKey key) {
    return newest.get(key);
  }

  /** Returns the newest write to each record. */
  public Collection<RecordVersion> all() {
    return newest.values();
  }

  /**
   * Returns the keys of the records that, in some version, may answer a query. For a page of all
   * records, or of one type's, these are only the first {@code limit} keys.
   */
  public List<RecordKey> candidates(RecordQuery query) {
    Object lookup = query.lookup();
    if (lookup != null) {
      if (!hasLookups) {
        return List.of();
      }
      filedByLookup =
          file(
              filedByLookup,
              version -> {
                StoredRecord record = version.record();
                if (record != null) {
                  RecordQuery.lookupsOf(record).forEach(each -> add(byLookup, each, version.key()));
                }
              });
      return List.copyOf(byLookup.getOrDefault(lookup, Set.of()));
    }
    return query.box() != null ? candidatesIn(query.box()) : page(query);
  }

  private List<RecordKey> candidatesIn(Box box) {
    filedByColumn =
        file(
            filedByColumn,
            version -> {
              StoredRecord record = version.record();
              Position at = record == null ? null : record.position();
              if (at != null) {

                add(byColumn, Cells.column(at.block()), version.key());
              }
            });
    return Cells.inColumns(byColumn, box).stream().flatMap(Set::stream).toList();
  }

  private List<RecordKey> page(RecordQuery query) {
    filedInOrder =
        file(
            filedInOrder,
            version -> {
              if (version.earlier() == null) {
                inOrder.add(version.key());
              }
            });
    String type = query.type();
    RecordKey after = query.after();
    Set<RecordKey> rest =
        after != null
            ? inOrder.tailSet(after, false)
            : type != null ? inOrder.tailSet(new RecordKey(type, ""), true) : inOrder;
    List<RecordKey> keys = new ArrayList<>();
    for (RecordKey key : rest) {
      if (keys.size() == query.limit() || (type != null && !type.equals(key.type()))) {
        break;
      }
      keys.add(key);
    }
    return keys;
  }

  /** Files the writes that came after the first {@code filed}, and returns the new number. */
  private int file(int filed, Consumer<RecordVersion> filing) {
    written.subList(filed, written.size()).forEach(filing);
    return written.size();
  }

  private static <K> void add(Map<K, Set<RecordKey>> index, K entry, RecordKey key) {
    index.computeIfAbsent(entry, unused -> new HashSet<>()).add(key);
  }
}
