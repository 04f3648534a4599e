package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change's replacement of a record with stacks. Null stands for no record. */
record RecordRewrite(
    long revision,
    RecordKey key,
    StackLayout layout,
    @Nullable StoredRecord before,
    @Nullable StoredRecord after) {
  boolean removesAttached() {
    return before != null && before.attached() && after == null;
  }

  /** Shows each replacement of some records from a revision on; each record's come in order. */
  static void forKeys(
      StorageReader db, Set<RecordKey> keys, long first, Consumer<RecordRewrite> action) {
    if (!keys.isEmpty()) {
      pairUp(db, RecordScan.versions(RecordScan.Reads.in(db), keys, first, db.revision()), action);
    }
  }

  /** Shows each replacement that the wanted revisions of some ranges made, in any record. */
  static void forRevisions(
      StorageReader db,
      List<Selection> ranges,
      LongPredicate wanted,
      Consumer<RecordRewrite> action) {
    SortedSet<Long> ids = new TreeSet<>();
    for (Selection range : ranges) {
      long fromId = Scan.firstId(db, Log.VERSIONS, range.first());
      for (SegmentInfo row : db.segmentInfos(Log.VERSIONS, fromId, Segment.lastId(range.last()))) {
        long first = Math.max(range.first(), row.firstRevision());
        long last = Math.min(range.last(), row.lastRevision());
        if (LongStream.rangeClosed(first, last).anyMatch(wanted)) {
          ids.add(row.id());
        }
      }
    }
    pairUp(
        db,
        ids.stream()
            .flatMap(id -> RecordScan.entries(db, VersionLog.INSTANCE, id).stream())
            .filter(entry -> wanted.test(entry.revision())),
        action);
  }

  private static void pairUp(
      StorageReader db, Stream<VersionLog.Entry> entries, Consumer<RecordRewrite> action) {
    Map<String, Tracking> trackings = new HashMap<>();
    VersionLog.@Nullable Entry[] before = new VersionLog.Entry[1];
    entries.forEachOrdered(
        entry -> {
          VersionLog.Entry old = before[0];
          before[0] = entry.before() ? entry : null;
          if (old != null && !entry.before()) {
            StackLayout layout =
                trackings.computeIfAbsent(entry.key().type(), db::tracking).stacks();
            if (layout != null) {
              action.accept(
                  new RecordRewrite(
                      entry.revision(), entry.key(), layout, old.record(), entry.record()));
            }
          }
        });
  }

  /** Shows each replacement that some revisions made, in any record. */
  static void forRevisions(StorageReader db, Set<Long> revisions, Consumer<RecordRewrite> action) {
    List<Selection> ranges =
        revisions.stream().map(revision -> Selection.all(revision, revision, null)).toList();
    forRevisions(db, ranges, revisions::contains, action);
  }
}
