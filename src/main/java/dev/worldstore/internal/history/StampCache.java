package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.journal.Stamps;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  private static final int SHARED_ACTORS = 4096;

  private record Row(long first, Stamps stamps) {
    long last() {
      return first + stamps.size() - 1;
    }
  }

  // In order of their last revisions. Every edit searches them, which takes far longer in a tree.
  private final List<Row> rows = new ArrayList<>();
  private long[] lastRevisions = {};
  private final Map<String, String> actors = new HashMap<>();

  ChangeLog.Stamp of(StorageReader db, long revision) {
    Row row = rowOf(db, revision);
    return row.stamps.get((int) (revision - row.first));
  }

  /** Leaves the times alone, each of which is a cache miss when edits are scattered. */
  String actor(StorageReader db, long revision) {
    Row row = rowOf(db, revision);
    return row.stamps.actor((int) (revision - row.first));
  }

  private Row rowOf(StorageReader db, long revision) {
    int at = place(revision);
    return at < rows.size() && rows.get(at).first <= revision ? rows.get(at) : load(db, revision);
  }

  /** Returns the index of the first row that ends at a revision or later. */
  private int place(long revision) {
    int found = Arrays.binarySearch(lastRevisions, revision);
    return found < 0 ? -found - 1 : found;
  }

  private Row load(StorageReader db, long revision) {
    Row row = toRow(JournalReader.changesAt(db, revision));
    rows.add(place(row.last()), row);
    if (rows.size() > ROWS) {
      boolean goingUp = revision - lastRevisions[0] > lastRevisions[ROWS - 1] - revision;
      rows.remove(goingUp ? 0 : ROWS);
    }
    lastRevisions = new long[rows.size()];
    Arrays.setAll(lastRevisions, i -> rows.get(i).last());
    return row;
  }

  /** The rows share one copy of an actor's name. */
  private Row toRow(ChangeLog changes) {
    if (actors.size() > SHARED_ACTORS) {
      actors.clear();
    }
    return new Row(
        changes.before().revision() + 1,
        changes.stamps().sharingActors(name -> actors.computeIfAbsent(name, same -> same)));
  }
}
