package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.MoveLog;
import dev.worldstore.internal.journal.RecordLog;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the logs of record history through their index. */
final class RecordScan {
  /** Runs a read: in a transaction that is open already, or in a short one of its own. */
  interface Reads {
    <R> R call(Function<StorageReader, R> read);

    static Reads in(StorageReader db) {
      return new Reads() {
        @Override
        public <R> R call(Function<StorageReader, R> read) {
          return read.apply(db);
        }
      };
    }

    static Reads of(WorldReader reader) {
      return new Reads() {
        @Override
        public <R> R call(Function<StorageReader, R> read) {
          try (StorageReader db = reader.begin()) {
            return read.apply(db);
          }
        }
      };
    }
  }

  private RecordScan() {}

  /** Shows what the log of displaced records has for a range of revisions, in order. */
  static void displaced(Reads reads, long first, long last, Consumer<EffectLog.Item> action) {
    List<SegmentInfo> rows =
        reads.call(
            db ->
                db.segmentInfos(
                    Log.DISPLACED, Scan.firstId(db, Log.DISPLACED, first), Segment.lastId(last)));
    for (SegmentInfo row : rows) {
      reads.call(db -> db.segments(Log.DISPLACED, row.id(), row.id(), 1)).stream()
          .flatMap(segment -> EffectLog.of(Log.DISPLACED, segment).stream())
          .filter(item -> item.revision() >= first && item.revision() <= last)
          .forEachOrdered(action);
    }
  }

  /**
   * Returns the selected moves in order, of one record or of all. Boxes and blocks play no part.
   */
  static Stream<RecordHistory.Move> moves(
      Reads reads, Selection selection, @Nullable RecordKey key) {
    MoveLog log = MoveLog.INSTANCE;
    List<Long> keys =
        key != null
            ? List.of(log.keyOf(key))
            : selection.actors().stream().map(log::keyOfActor).toList();
    Selection range =
        keys.isEmpty() && selection.hasTimes()
            ? reads.call(db -> Scan.byTime(db, selection))
            : selection;
    // The rows of one batch share a range of revisions, so they are sorted together.
    Map<Long, List<Long>> batches =
        reads.call(db -> rows(db, log, keys, range.first(), range.last())).stream()
            .collect(Collectors.groupingBy(Segment::revisionOf, TreeMap::new, Collectors.toList()));
    Map<String, String> aliases = reads.call(StorageReader::itemAliases);
    StampCache stamps = new StampCache();
    return batches.values().stream()
        .flatMap(
            ids -> reads.call(db -> movesIn(db, ids, selection, key, aliases, stamps)).stream());
  }

  private static List<RecordHistory.Move> movesIn(
      StorageReader db,
      List<Long> ids,
      Selection selection,
      @Nullable RecordKey key,
      Map<String, String> aliases,
      StampCache stamps) {
    long first = Math.max(selection.first(), db.head().historyFloor() + 1);
    List<RecordHistory.Move> found = new ArrayList<>();
    for (long id : ids) {
      for (MoveLog.Move move : entries(db, MoveLog.INSTANCE, id)) {
        if (move.revision() >= first
            && move.revision() <= selection.last()
            && (key == null || key.equals(move.key()))
            && (selection.actors().isEmpty() || selection.actors().contains(move.actor()))) {
          ChangeLog.Stamp stamp = stamps.of(db, move.revision());
          if (selection.matches(stamp)) {
            found.add(
                new RecordHistory.Move(
                    move.revision(),
                    Instant.ofEpochMilli(stamp.time()),
                    move.actor(),
                    move.key(),
                    aliases.getOrDefault(move.item(), move.item()),
                    move.delta()));
          }
        }
      }
    }
    found.sort(
        Comparator.comparingLong(RecordHistory.Move::revision)
            .thenComparing(RecordHistory.Move::key)
            .thenComparing(RecordHistory.Move::item));
    return found;
  }

  /**
   * Returns the entries of some records within a range of revisions; each record's are in order.
   */
  static Stream<VersionLog.Entry> versions(
      Reads reads, Set<RecordKey> keys, long first, long last) {
    List<Long> hashes = keys.stream().map(VersionLog.INSTANCE::keyOf).toList();
    return reads.call(db -> rows(db, VersionLog.INSTANCE, hashes, first, last)).stream()
        .flatMap(id -> reads.call(db -> entries(db, VersionLog.INSTANCE, id)).stream())
        .filter(
            entry ->
                entry.revision() >= first
                    && entry.revision() <= last
                    && keys.contains(entry.key()));
  }

  /** Returns a record's last entry within a range of revisions. */
  static Optional<VersionLog.Entry> lastVersion(
      StorageReader db, RecordKey key, long first, long last) {
    VersionLog log = VersionLog.INSTANCE;
    List<Long> ids = rows(db, log, List.of(log.keyOf(key)), first, last);
    Optional<VersionLog.Entry> found = Optional.empty();
    for (int i = ids.size() - 1; i >= 0 && found.isEmpty(); i--) {
      found =
          entries(db, log, ids.get(i)).stream()
              .filter(
                  entry ->
                      entry.revision() >= first
                          && entry.revision() <= last
                          && key.equals(entry.key()))
              .reduce((earlier, later) -> later);
    }
    return found;
  }

  /** Returns the rows that may have entries under any of the keys; with no key, all rows. */
  private static List<Long> rows(
      StorageReader db, RecordLog<?> log, List<Long> keys, long first, long last) {
    if (first > last) {
      return List.of();
    }
    long fromId = Scan.firstId(db, log.log(), first);
    if (keys.isEmpty()) {
      return db.segmentInfos(log.log(), fromId, Segment.lastId(last)).stream()
          .map(SegmentInfo::id)
          .toList();
    }
    SortedSet<Long> ids = new TreeSet<>();
    keys.forEach(key -> ids.addAll(db.segmentsWithKey(key, fromId, Segment.lastId(last))));
    return List.copyOf(ids);
  }

  /** A row that has been trimmed meanwhile has no entries. */
  static <T> List<T> entries(StorageReader db, RecordLog<T> log, long id) {
    List<Segment> row = db.segments(log.log(), id, id, 1);
    return row.isEmpty() ? List.of() : log.entries(row.get(0));
  }
}
