package dev.worldstore.internal.repair;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.model.Head;
import dev.worldstore.internal.model.Mark;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.verify.JournalWalk;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What can still be read of a world's file, which may be nothing. */
final class Remains implements AutoCloseable {
  private final @Nullable Inspection file;
  private final @Nullable Head head;
  private final SortedMap<String, String> meta;
  private final Map<Integer, String> names;

  private Remains(@Nullable Inspection file) {
    this.file = file;
    head = file == null ? null : attempt(file.db()::head);
    meta = file == null ? new TreeMap<>() : file.readableMeta();
    names = file == null ? new TreeMap<>() : file.readableBlockNames();
  }

  static Remains of(SqliteFile file) {
    Inspection inspection = attempt(() -> SqliteInspection.openLeniently(file));
    try {
      return new Remains(inspection);
    } catch (RuntimeException e) {
      if (inspection != null) {
        inspection.close();
      }
      throw e;
    }
  }

  /** Returns null in place of what damage hides. A failing disk is no damage, and is thrown. */
  static <T> @Nullable T attempt(Supplier<T> read) {
    try {
      return read.get();
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      return null;
    }
  }

  @Nullable Inspection file() {
    return file;
  }

  @Nullable Head head() {
    return head;
  }

  SortedMap<String, String> meta() {
    return meta;
  }

  /** Returns the block names that can be read, with those that {@link #reach} has met. */
  Map<Integer, String> names() {
    return names;
  }

  /** Returns how far the journal soundly leads on from a mark; it may pass {@code toRevision}. */
  Mark reach(Mark from, long toRevision) {
    if (file == null) {
      return from;
    }
    JournalWalk walk = new JournalWalk(file.db(), names);
    Mark reached = walk.follow(from, toRevision, entry -> {});
    names.putAll(walk.reader().blockNames());
    return reached;
  }

  /** Returns the mark at a revision, if the file can vouch for it. */
  @Nullable Mark markAt(long revision) {
    if (head != null && head.revision() == revision) {
      return head.mark();
    }
    Inspection open = file;
    ChangeLog row =
        open == null ? null : attempt(() -> JournalReader.changesAt(open.db(), revision + 1));
    if (open == null || row == null) {
      return null;
    }
    Mark[] found = {row.before()};
    if (found[0].revision() == revision) {
      return found[0];
    }
    Mark confirmed =
        new JournalWalk(open.db(), names)
            .follow(
                row.before(),
                revision,
                entry -> found[0] = entry.mark().revision() == revision ? entry.mark() : found[0]);
    return confirmed.revision() >= revision ? found[0] : null;
  }

  /** Returns whether the file shows that a mark is not in its past. */
  boolean contradicts(Mark mark) {
    Mark own = markAt(mark.revision());
    return own != null && !own.equals(mark);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
