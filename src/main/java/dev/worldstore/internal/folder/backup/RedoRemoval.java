package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Takes the redo out of a backup in the making, since the segments hold it. */
final class RedoRemoval {
  /**
   * So little stays. It is all that a world of block edits has, and it tells history that the
   * ground under those edits has not changed.
   */
  private static final long KEPT_BYTES = 256 << 10;

  private RedoRemoval() {}

  static void run(SqliteFile copy) {
    Map<Log, List<SegmentInfo>> rows = SqliteStorage.inspect(copy, RedoRemoval::redo);
    if (rows.values().stream().flatMap(List::stream).mapToLong(SegmentInfo::bytes).sum()
        <= KEPT_BYTES) {
      return;
    }
    Copies.shrink(
        copy,
        db -> {
          Head head = db.head();
          db.putHead(head.withFloors(head.historyFloor(), head.revision()));
          rows.forEach((log, some) -> some.forEach(row -> db.deleteSegment(log, row.id())));
        });
  }

  /** Edits up to the floor of history are there for redo alone. */
  private static Map<Log, List<SegmentInfo>> redo(StorageReader db) {
    long floor = db.head().historyFloor();
    Map<Log, List<SegmentInfo>> rows = new EnumMap<>(Log.class);
    for (Log log : List.of(Log.EDITS, Log.REDO)) {
      rows.put(
          log,
          db.segmentInfos(log, 0, Long.MAX_VALUE).stream()
              .filter(row -> log == Log.REDO || row.lastRevision() <= floor)
              .toList());
    }
    return rows;
  }
}
