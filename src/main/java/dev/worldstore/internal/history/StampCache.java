package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The times and actors of revisions, for one read. It keeps the decoded rows of one large batch.
 */
final class StampCache {
  /**
   * More than the largest batch has: 16 MiB of the smallest changes. A batch's edits are in order
   * of chunk, so they need all its rows at once, and with fewer each row is decoded again and
   * again.
   */
  private static final int ROWS = 640;

  private final TreeMap<Long, ChangeLog> byLastRevision = new TreeMap<>();
  private @Nullable ChangeLog recent;

  ChangeLog.Stamp of(StorageReader db, long revision) {
    ChangeLog row = recent;
    if (row == null || revision <= row.before().revision() || revision > row.lastRevision()) {
      row = rowOf(db, revision);
      recent = row;
    }
    return row.stamp(revision);
  }

  private ChangeLog rowOf(StorageReader db, long revision) {
    Map.Entry<Long, ChangeLog> known = byLastRevision.ceilingEntry(revision);
    if (known != null && known.getValue().before().revision() < revision) {
      return known.getValue();
    }
    if (byLastRevision.size() == ROWS) {
      boolean goingUp = revision - byLastRevision.firstKey() > byLastRevision.lastKey() - revision;
      byLastRevision.remove(goingUp ? byLastRevision.firstKey() : byLastRevision.lastKey());
    }
    ChangeLog row = JournalReader.changesAt(db, revision);
    byLastRevision.put(row.lastRevision(), row);
    return row;
  }
}
