package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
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

  /** A row by column, which is small enough for a batch's rows to stay near the processor. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Row(long first, long[] times, String[] actors) {
    long last() {
      return first + times.length - 1;
    }
  }

  // In order of their last revisions. Every edit searches them, which takes far longer in a tree.
  private final List<Row> rows = new ArrayList<>();
  private long[] lastRevisions = {};
  private final Map<String, String> actors = new HashMap<>();

  ChangeLog.Stamp of(StorageReader db, long revision) {
    Row row = rowOf(db, revision);
    int change = (int) (revision - row.first);
    return new ChangeLog.Stamp(row.times[change], row.actors[change]);
  }

  /** Leaves the times alone, each of which is a cache miss when edits are scattered. */
  String actor(StorageReader db, long revision) {
    Row row = rowOf(db, revision);
    return row.actors[(int) (revision - row.first)];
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
    Row row = byColumn(JournalReader.changesAt(db, revision));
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
  private Row byColumn(ChangeLog changes) {
    if (actors.size() > SHARED_ACTORS) {
      actors.clear();
    }
    List<ChangeLog.Stamp> stamps = changes.stamps();
    Row row =
        new Row(
            changes.before().revision() + 1, new long[stamps.size()], new String[stamps.size()]);
    for (int i = 0; i < stamps.size(); i++) {
      row.times[i] = stamps.get(i).time();
      row.actors[i] = actors.computeIfAbsent(stamps.get(i).actor(), name -> name);
    }
    return row;
  }
}
