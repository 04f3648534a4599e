package dev.worldstore.internal.journal;

import static java.util.Objects.requireNonNullElse;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.storage.JournalRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The decoded effects of about one batch's changes. It makes their entries a row of changes at a
 * time: a batch may have a million, and holding them all would make the collector pause the game.
 */
public final class JournalPage {
  private final long first;
  private final Map<Long, List<Effect>> effects;
  private final @Nullable EditLog[] edits;
  private final long[] hashChanges;
  private final EditLog noEdits = new EditLog();
  private Mark mark;

  /** The arrays hold each change's edits, and what those add to the content hash. */
  JournalPage(
      Mark from, Map<Long, List<Effect>> effects, @Nullable EditLog[] edits, long[] hashChanges) {
    first = from.revision() + 1;
    mark = from;
    this.effects = effects;
    this.edits = edits;
    this.hashChanges = hashChanges;
  }

  public boolean hasMore() {
    return mark.revision() + 1 < first + edits.length;
  }

  /** Returns the entries up to the end of the page or of a row, where the chain is checked. */
  public List<Entry> next(JournalRows db) {
    ChangeLog row = JournalReader.changesAt(db, mark.revision() + 1);
    List<Entry> entries = new ArrayList<>();
    while (hasMore() && mark.revision() < row.lastRevision()) {
      long revision = mark.revision() + 1;
      int change = (int) (revision - first);
      Entry entry =
          Entry.after(
              mark,
              row.stamp(revision),
              requireNonNullElse(edits[change], noEdits),
              effects.getOrDefault(revision, List.of()),
              hashChanges[change]);
      entries.add(entry);
      mark = entry.mark();
    }
    if (mark.revision() == row.lastRevision() && mark.chainHash() != row.chainAfter()) {
      throw new WorldStoreException.Damaged(
          "The journal's chain is broken between revisions "
              + (row.before().revision() + 1)
              + " and "
              + mark.revision());
    }
    return entries;
  }
}
