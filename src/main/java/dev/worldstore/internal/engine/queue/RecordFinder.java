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
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Finds unsaved records by parent, index, place or order. Each index is brought up to date by the
 * reader that needs it, so a commit pays for none, and waits for none.
 */
final class RecordFinder {
  private static final int READ_AT_ONCE = 256;

  private final RecordWrites writes;
  private final Object guard;
  private final Map<Object, Set<RecordKey>> byLookup = new HashMap<>();
  private final Map<ChunkPos, Set<RecordKey>> byColumn = new HashMap<>();
  private final NavigableSet<RecordKey> inOrder = new TreeSet<>();
  private int filedByLookup;
  private int filedByColumn;

  /** Takes the object whose monitor guards the writes. No caller may hold that. */
  RecordFinder(RecordWrites writes, Object guard) {
    this.writes = writes;
    this.guard = guard;
  }

  /** See {@link RecordWrites#candidates}. */
  synchronized List<RecordKey> candidates(RecordQuery query) {
    Object lookup = query.lookup();
    if (lookup != null) {
      return withLookup(lookup);
    }
    return query.box() != null ? in(query.box()) : page(query);
  }

  private List<RecordKey> withLookup(Object lookup) {
    synchronized (guard) {
      if (!writes.hasLookups()) {
        return List.of();
      }
    }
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
    forEach(inOrder.size(), writes::keyCount, writes::key, inOrder::add);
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
    return forEach(
        filed,
        writes::writeCount,
        writes::version,
        version -> {
          if (version.record() != null) {
            filing.accept(version.record());
          }
        });
  }

  /** Reads a few items at a time, and lets commits go on while it files them. Returns their end. */
  private <T> int forEach(int first, IntSupplier count, IntFunction<T> read, Consumer<T> filing) {
    int end;
    synchronized (guard) {
      end = count.getAsInt();
    }
    for (int start = first; start < end; start += READ_AT_ONCE) {
      List<T> items;
      synchronized (guard) {
        items = IntStream.range(start, Math.min(end, start + READ_AT_ONCE)).mapToObj(read).toList();
      }
      items.forEach(filing);
    }
    return end;
  }

  private static <K> void add(Map<K, Set<RecordKey>> index, K entry, StoredRecord record) {
    index.computeIfAbsent(entry, unused -> new HashSet<>()).add(record.key());
  }
}
