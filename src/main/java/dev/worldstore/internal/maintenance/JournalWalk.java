package dev.worldstore.internal.maintenance;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalPage;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.JournalRows;
import dev.worldstore.internal.storage.StorageReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a journal for as long as it is sound. A missing row shows only where the chain hash is
 * stored, at the end of a row of changes, so a change counts only once such an end confirms it.
 */
public final class JournalWalk {
  private final JournalRows db;
  private final JournalReader journal;
  private @Nullable String failure;

  public JournalWalk(JournalRows db, JournalReader journal) {
    this.db = db;
    this.journal = journal;
  }

  /** Returns the first mark, at or above the redo floor, that the journal stores. */
  public static Mark start(StorageReader db, Head head) {
    for (long revision = head.redoFloor(); revision < head.revision(); ) {
      ChangeLog row = JournalReader.changesAt(db, revision + 1);
      if (row.before().revision() == revision) {
        return row.before();
      }
      revision = row.lastRevision();
    }
    return head.mark();
  }

  /**
   * Shows each change after a mark, to the end of the row that holds {@code toRevision} or to the
   * first damage, and returns the last confirmed mark. Those shown after that mark may be wrong.
   */
  public Mark follow(Mark from, long toRevision, Consumer<Entry> action) {
    failure = null;
    Mark confirmed = from;
    Mark mark = from;
    long rowEnd = from.revision();
    // Wide pages decode each row once; narrow ones get closer to the damage.
    boolean wide = true;
    while (confirmed.revision() < toRevision) {
      try {
        if (mark.revision() == rowEnd) {
          rowEnd = rowAfter(mark).lastRevision();
        }
        JournalPage page =
            journal.pageAfter(db, mark, wide ? Math.max(rowEnd, toRevision) : rowEnd);
        while (page.hasMore()) {
          if (mark.revision() == rowEnd) {
            rowEnd = rowAfter(mark).lastRevision();
          }
          for (Entry entry : page.next(db)) {
            action.accept(entry);
            mark = entry.mark();
          }
          confirmed = mark.revision() == rowEnd ? mark : confirmed;
        }
      } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
        if (!wide) {
          failure = e.getMessage();
          break;
        }
        wide = false;
      }
    }
    return confirmed;
  }

  private ChangeLog rowAfter(Mark mark) {
    ChangeLog row = JournalReader.changesAt(db, mark.revision() + 1);
    if (row.before().revision() == mark.revision() && !row.before().equals(mark)) {
      throw new WorldStoreException.Damaged(
          "The journal's chain is broken after revision " + mark.revision());
    }
    return row;
  }

  /** Returns why the last walk ended early, if it did. */
  public @Nullable String failure() {
    return failure;
  }

  /** Returns the reader, which knows the block names that the walks have met. */
  public JournalReader reader() {
    return journal;
  }
}
