package dev.worldstore.internal.journal;

import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.List;

/** Writes a row from another world's journal, and builds its entries in the indexes afresh. */
public final class IndexedRows {
  private IndexedRows() {}

  /** Edits up to {@code historyFloor} serve only a replay, so they get no entries. */
  public static void put(StorageWriter db, Log log, Segment row, long historyFloor) {
    db.putSegment(log, row);
    db.indexKeys(row.id(), RecordLog.keysOf(log, row));
    if (log == Log.EDITS && row.lastRevision() > historyFloor) {
      db.indexSegment(row.id(), CellRows.of(EditLog.of(row)));
    } else if (log == Log.CHANGES) {
      db.indexActors(List.copyOf(ChangeLog.of(row).actorSpans()));
    }
  }
}
