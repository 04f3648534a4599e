package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.maintenance.JournalWalk;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.GameTables;
import dev.worldstore.internal.sqlite.SchemaGraft;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What can still be read of a world's file, which may be nothing. */
final class ReadableParts implements AutoCloseable {
  private final @Nullable SqliteInspection file;
  private final @Nullable Head head;
  private final SortedMap<String, String> meta;
  private final Map<Integer, String> names;
  private @Nullable Path scratch;

  private ReadableParts(@Nullable SqliteInspection file) {
    this.file = file;
    head = file == null ? null : attempt(file.db()::head);
    meta = file == null ? new TreeMap<>() : file.readableMeta();
    names = file == null ? new TreeMap<>() : file.readableBlockNames();
  }

  static ReadableParts nothing() {
    return new ReadableParts(null);
  }

  static ReadableParts of(SqliteFile file) {
    return of(attempt(() -> SqliteInspection.openLeniently(file)));
  }

  /** Reads a closed world, through a copy with a new schema if its own is damaged. */
  static ReadableParts of(SlotFolder folder) {
    SqliteFile file = folder.database();
    Notes notes = Notes.read(folder);
    if (notes.format() != Format.VERSION
        || file.path().toFile().length() == 0
        || Boolean.TRUE.equals(attempt(() -> hasItsTables(file)))) {
      return of(file);
    }
    Backups.requireRoom(folder.path(), file.bytes(), "Reading the damaged file");
    Path scratch = Replacement.scratch(folder).resolve("graft-" + UUID.randomUUID());
    try {
      Folders.create(scratch);
      ReadableParts parts = of(SchemaGraft.copy(file, notes.roots(), scratch));
      parts.scratch = scratch;
      return parts;
    } catch (IOException e) {
      discard(scratch);
      throw Folders.failure("The damaged file cannot be copied", folder.path(), e);
    } catch (RuntimeException e) {
      discard(scratch);
      throw e;
    }
  }

  private static boolean hasItsTables(SqliteFile file) {
    try (SqliteInspection world = SqliteInspection.openLeniently(file)) {
      return world.alteredSchema().stream().noneMatch(item -> item.startsWith("table "));
    }
  }

  private static void discard(Path scratch) {
    Folders.discard(scratch);
    // The folder above goes too, unless it is in use.
    var unused = requireNonNull(scratch.getParent()).toFile().delete();
  }

  private static ReadableParts of(@Nullable SqliteInspection inspection) {
    try {
      return new ReadableParts(inspection);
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

  @Nullable SqliteInspection file() {
    return file;
  }

  @Nullable Head head() {
    return head;
  }

  SortedMap<String, String> meta() {
    return meta;
  }

  /** Returns the names of the tables that the game has added, as far as they can be read. */
  List<String> gameTables() {
    SqliteInspection open = file;
    List<String> found = open == null ? null : attempt(() -> GameTables.names(open));
    return found == null ? List.of() : found;
  }

  /** Returns whether an item of metadata is surely absent, and not just hidden by damage. */
  boolean lacks(String key) {
    SqliteInspection open = file;
    return open != null
        && meta.containsKey(MetaKeys.WORLD_ID)
        && Boolean.TRUE.equals(
            attempt(() -> open.metaIsWhole() && !open.db().meta().containsKey(key)));
  }

  /** Returns the block names that can be read. */
  Map<Integer, String> names() {
    return names;
  }

  /** Returns the mark at a revision, if the file can vouch for it. */
  @Nullable Mark markAt(long revision) {
    if (head != null && head.revision() == revision) {
      return head.mark();
    }
    SqliteInspection open = file;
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
        new JournalWalk(open.db(), JournalReader.ofChain(names))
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
    if (scratch != null) {
      discard(scratch);
    }
  }
}
