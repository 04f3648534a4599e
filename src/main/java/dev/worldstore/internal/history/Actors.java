package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds who made the changes that history keeps. */
final class Actors {
  private Actors() {}

  /** Returns every actor, or at least all of {@code wanted} if history has them all. */
  static Set<String> known(StorageReader db, Set<String> wanted) {
    Set<String> known = new HashSet<>();
    List<SegmentInfo> rows = db.segmentInfos(Log.CHANGES, 0, Long.MAX_VALUE);
    for (int i = rows.size() - 1; i >= 0 && !known.containsAll(wanted); i--) {
      JournalReader.changesAt(db, rows.get(i).lastRevision())
          .stamps()
          .forEach(stamp -> known.add(stamp.actor()));
    }
    return known;
  }
}
