package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Retention;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Revisions and their times, and how far back they are kept. */
final class Timeline {
  private static final int MAX_ROWS_COUNTED = 2048;

  private record Extent(
      long oldestRevision,
      long revision,
      Optional<Instant> earliestTime,
      Optional<Instant> latestTime,
      long bytes,
      Duration maxAge,
      long maxBytes)
      implements History.Kept {}

  private Timeline() {}

  static Instant timeOf(StorageReader db, long revision) {
    requireKept(db, revision, db.revision());
    if (revision == db.head().historyFloor()) {
      throw new WorldStoreException.NotFound(
          "History has no change " + revision + ": it begins after that revision");
    }
    return Instant.ofEpochMilli(JournalReader.changesAt(db, revision).stamp(revision).time());
  }

  static long revisionAt(StorageReader db, Instant time) {
    Head head = db.head();
    long floor = head.historyFloor();
    long millis = Selection.millis(time);
    List<SegmentInfo> rows = db.segmentInfos(Log.CHANGES, 0, Long.MAX_VALUE);
    for (int i = rows.size() - 1; i >= 0 && rows.get(i).lastRevision() > floor; i--) {
      if (rows.get(i).minTime() <= millis) {
        ChangeLog row = JournalReader.changesAt(db, rows.get(i).lastRevision());
        long before = Math.max(floor, row.before().revision());
        for (long revision = row.lastRevision(); revision > before; revision--) {
          if (row.stamp(revision).time() <= millis) {
            return revision;
          }
        }
      }
    }
    if (floor > 0 && millis < trimmedBy(db, head)) {
      throw new WorldStoreException.NotFound(
          "History does not reach back to " + time + ": it begins after revision " + floor);
    }
    return floor;
  }

  /** Refuses a revision that the world cannot be read at. */
  static void requireKept(StorageReader db, long revision, long newest) {
    if (revision < 0 || revision > newest) {
      throw new WorldStoreException.NotFound(
          "There is no revision " + revision + ": the world is at revision " + newest);
    }
    long floor = db.head().historyFloor();
    if (revision < floor) {
      throw new WorldStoreException.NotFound(
          "Revision " + revision + " is no longer kept: history reaches back to revision " + floor);
    }
  }

  static boolean covers(StorageReader db, History.Filter filter) {
    Head head = db.head();
    return Math.max(1, filter.firstRevision()) > head.historyFloor()
        || Selection.millis(filter.since()) > trimmedBy(db, head)
        || Long.toString(head.historyFloor()).equals(db.meta().get(MetaKeys.HISTORY_START));
  }

  /**
   * Returns whether the kept history made every edit that the world has, so that none stands from
   * before it. That tells an import from trimming where the world does not say where its history
   * starts. It reads all of history, so it gives up on a long one.
   */
  static boolean explainsEveryEdit(StorageReader db) {
    Head head = db.head();
    List<Long> ids =
        Scan.segments(db, Selection.all(head.historyFloor() + 1, head.revision(), null));
    if (ids.size() > MAX_ROWS_COUNTED) {
      return false;
    }
    long made = 0;
    EditLog log = new EditLog();
    Compression.Unpacker unpacker = new Compression.Unpacker();
    for (long id : ids) {
      log.load(db.segments(Log.EDITS, id, id, 1).get(0), unpacker);
      for (int run = 0; run < log.size(); run++) {
        if (log.revision(run) > head.historyFloor()) {
          made +=
              (long) log.length(run)
                  * (Integer.signum(log.newBlock(run)) - Integer.signum(log.oldBlock(run)));
        }
      }
    }
    return made == head.counts().edits();
  }

  /**
   * Returns a time by which the trimmed changes had been saved. Their own times are deleted, and
   * the times of later changes tell nothing, because a game may give any time.
   */
  private static long trimmedBy(StorageReader db, Head head) {
    long floor = head.historyFloor();
    List<Segment> next =
        db.segments(Log.EDITS, Scan.firstId(db, Log.EDITS, floor + 1), Long.MAX_VALUE, 1);
    if (next.isEmpty()) {
      return head.usage().lastSaved();
    }
    return next.get(0).firstRevision() > floor ? next.get(0).minTime() : next.get(0).maxTime();
  }

  static History.Kept kept(StorageReader db, Retention retention) {
    Head head = db.head();
    long floor = head.historyFloor();
    JournalSurvey survey = new JournalSurvey(db);
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (SegmentInfo row : survey.rows(Log.CHANGES)) {
      if (row.firstRevision() > floor) {
        times.accept(row.minTime());
        times.accept(row.maxTime());
      } else if (row.lastRevision() > floor) {
        ChangeLog changes = JournalReader.changesAt(db, row.lastRevision());
        for (long revision = floor + 1; revision <= row.lastRevision(); revision++) {
          times.accept(changes.stamp(revision).time());
        }
      }
    }
    boolean any = times.getCount() > 0;
    return new Extent(
        floor,
        head.revision(),
        any ? Optional.of(Instant.ofEpochMilli(times.getMin())) : Optional.empty(),
        any ? Optional.of(Instant.ofEpochMilli(times.getMax())) : Optional.empty(),
        survey.bytesAfter(JournalSurvey.HISTORY, floor),
        retention.maxAge(),
        retention.maxBytes());
  }
}
