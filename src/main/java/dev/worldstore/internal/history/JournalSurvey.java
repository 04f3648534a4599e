package dev.worldstore.internal.history;

import static java.util.concurrent.TimeUnit.DAYS;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.journal.CellRows;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The ranges, times and sizes of the journal's rows at one moment. */
final class JournalSurvey {
  static final List<Log> HISTORY =
      List.of(Log.CHANGES, Log.EDITS, Log.DISPLACED, Log.ITEMS, Log.VERSIONS);
  static final List<Log> ALL =
      List.of(Log.REDO, Log.DISPLACED, Log.ITEMS, Log.VERSIONS, Log.EDITS, Log.CHANGES);

  private static final int ROW_BYTES = 48;
  private static final int INDEX_ROW_BYTES = 32;
  private static final int KEY_BYTES_AN_ITEM = 8;
  private static final int SAMPLES = 8;

  private final Map<Log, List<SegmentInfo>> rows = new EnumMap<>(Log.class);
  private final double indexBytesARun;

  JournalSurvey(StorageReader db) {
    ALL.forEach(log -> rows.put(log, db.segmentInfos(log, 0, Long.MAX_VALUE)));
    indexBytesARun = sampleIndex(db, rows(Log.EDITS));
  }

  /** Counting the index's rows would read all of it. */
  private static double sampleIndex(StorageReader db, List<SegmentInfo> edits) {
    long bytes = 0;
    long runs = 1;
    for (int i = 0; i < edits.size(); i += 1 + edits.size() / SAMPLES) {
      long id = edits.get(i).id();
      try {
        EditLog log = EditLog.of(db.segments(Log.EDITS, id, id, 1).get(0));
        for (CellRow row : CellRows.of(log)) {
          bytes += INDEX_ROW_BYTES + (row.cubes() == null ? 0 : row.cubes().length);
        }
        runs += log.size();
      } catch (WorldStoreException.Damaged leftOutOfTheSample) {
        // A bad row must not keep the journal from being trimmed.
      }
    }
    return (double) bytes / runs;
  }

  private double indexBytesAnItem(Log log) {
    return switch (log) {
      case EDITS -> indexBytesARun;
      case ITEMS, VERSIONS -> KEY_BYTES_AN_ITEM;
      default -> 0;
    };
  }

  List<SegmentInfo> rows(Log log) {
    return rows.getOrDefault(log, List.of());
  }

  /** Returns about what some logs' rows for the revisions after one take. */
  long bytesAfter(List<Log> logs, long revision) {
    long bytes = 0;
    for (Log log : logs) {
      for (SegmentInfo row : rows(log)) {
        if (row.lastRevision() > revision) {
          long index = (long) (indexBytesAnItem(log) * row.items());
          bytes += ROW_BYTES + row.bytes() + index;
        }
      }
    }
    return bytes;
  }

  /**
   * Returns the lowest floor that brings some logs within a size. The newest row of changes stays
   * whatever it weighs, so that the latest changes can always be read.
   */
  long floorForSize(List<Log> logs, long maxBytes) {
    List<SegmentInfo> changes = rows(Log.CHANGES);
    int low = 0;
    int high = changes.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (bytesAfter(logs, changes.get(middle).firstRevision() - 1) <= maxBytes) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low == 0 ? 0 : changes.get(low).firstRevision() - 1;
  }

  /** Returns where the oldest edits and versions end that were all saved more than an age ago. */
  long floorForAge(long now, long maxAge) {
    long savedBefore = trustedTime(now, maxAge / 10) - maxAge;
    return Math.max(
        endOfOld(Log.EDITS, savedBefore, now), endOfOld(Log.VERSIONS, savedBefore, now));
  }

  private long endOfOld(Log log, long savedBefore, long now) {
    long floor = 0;
    for (SegmentInfo row : rows(log)) {
      // A row from the future was saved under a wrong clock, and goes with the next that is old.
      if (row.maxTime() < savedBefore) {
        floor = row.lastRevision();
      } else if (row.maxTime() <= now) {
        break;
      }
    }
    return floor;
  }

  /**
   * Returns the time up to which age is counted. A clock that has jumped ahead may be wrong, so it
   * may be only {@code lead} past the last save that it has since moved on from by a day.
   */
  private long trustedTime(long now, long lead) {
    long confirmed = now - Math.min(lead, DAYS.toMillis(1));
    long lastSave =
        Stream.of(Log.EDITS, Log.VERSIONS, Log.CHANGES)
            .flatMap(log -> rows(log).stream())
            .flatMapToLong(row -> LongStream.of(row.minTime(), row.maxTime()))
            .filter(time -> time <= confirmed)
            .max()
            .orElse(0);
    return Math.min(now, lastSave + lead);
  }
}
