package dev.worldstore.internal.engine.queue;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Finds unsaved records by parent, index, place or order. Each index is brought up to date by the
 * reader that needs it, so a commit pays for none. The caller does the locking.
 */
final class RecordFinder {
  private final RecordWrites writes;
  private final Map<Object, Set<RecordKey>> byLookup = new HashMap<>();
  private final Map<ChunkPos, Set<RecordKey>> byColumn = new HashMap<>();
  private final NavigableSet<RecordKey> inOrder = new TreeSet<>();
  private int filedByLookup;
  private int filedByColumn;

  RecordFinder(RecordWrites writes) {
    this.writes = writes;
  }

  /** See {@link RecordWrites#candidates}. */
  List<RecordKey> candidates(RecordQuery query) {
    Object lookup = query.lookup();
    if (lookup != null) {
      return writes.hasLookups() ? withLookup(lookup) : List.of();
    }
    return query.box() != null ? in(query.box()) : page(query);
  }

  private List<RecordKey> withLookup(Object lookup) {
    filedByLookup =
        file(
            filedByLookup,
            record -> RecordQuery.lookupsOf(record).forEach(each -> add(byLookup, each, record)));
    return List.copyOf(byLookup.getOrDefault(lookup, Set.of()));
  }

  private List<RecordKey> in(Box box) {
    filedByColumn =
        file(
            filedByColumn,
            record -> {
              Position at = record.position();
              if (at != null) {
                add(byColumn, Cells.column(at.block()), record);
              }
            });
    return Cells.inColumns(byColumn, box).stream().flatMap(Set::stream).toList();
  }

  private List<RecordKey> page(RecordQuery query) {
    for (int key = inOrder.size(); key < writes.keyCount(); key++) {
      inOrder.add(writes.key(key));
    }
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

  /** Files the puts that came after the first {@code filed} writes, and returns the new number. */
  private int file(int filed, Consumer<StoredRecord> filing) {
    for (int write = filed; write < writes.writeCount(); write++) {
      StoredRecord record = writes.version(write, writes.keyOfWrite(write)).record();
      if (record != null) {
        filing.accept(record);
      }
    }
    return writes.writeCount();
  }

  private static <K> void add(Map<K, Set<RecordKey>> index, K entry, StoredRecord record) {
    index.computeIfAbsent(entry, unused -> new HashSet<>()).add(record.key());
  }
}
