package dev.worldstore.internal.folder.repair;

import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Folders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a replay starts: a backup, the world's own file, or the empty world. */
final class Base {
  private final @Nullable BackupFile backup;
  private final Mark mark;
  private final String name;
  private final Consumer<SqliteFile> writer;
  private @Nullable SqliteFile written;

  private Base(@Nullable BackupFile backup, Mark mark, String name, Consumer<SqliteFile> writer) {
    this.backup = backup;
    this.mark = mark;
    this.name = name;
    this.writer = writer;
  }

  /** Returns the starts of a world's timeline, newest first. */
  static List<Base> all(List<BackupFile> backups, Notes notes, ReadableParts parts) {
    String worldId = parts.meta().getOrDefault(MetaKeys.WORLD_ID, notes.worldId());
    List<Base> bases = new ArrayList<>();
    for (BackupFile backup : backups) {
      worldId = worldId == null ? backup.header().worldId() : worldId;
      if (backup.isBase() && backup.header().worldId().equals(worldId)) {
        bases.add(of(backup));
      }
    }
    SortedMap<String, String> origin =
        worldId != null && worldId.equals(notes.worldId())
            ? notes.origin()
            : ReadableParts.attempt(() -> Notes.originOf(parts.meta()));
    if (origin != null) {
      bases.add(empty(origin));
    }
    return bases;
  }

  static Base of(BackupFile backup) {
    return new Base(
        backup,
        backup.mark(),
        backup.toString(),
        target -> {
          backup.unpack(target);
          if (backup.header().format() < Format.VERSION) {
            Migrations.upgrade(target, (stage, done, total) -> {});
          }
        });
  }

  /** Starts from a file that is sound, and lacks only its last changes. */
  static Base of(SqliteFile file, Mark mark) {
    return new Base(null, mark, "the file", target -> Copies.compact(file, target, () -> false));
  }

  static Base empty(SortedMap<String, String> origin) {
    return new Base(
        null,
        Mark.START,
        "the empty world",
        target -> {
          Migrations.create(target);
          try (Storage storage = SqliteStorage.forWriting(target, () -> {});
              StorageWriter db = storage.write()) {
            origin.forEach(db::putMeta);
            db.putHead(Head.empty(MetaKeys.created(origin).toEpochMilli()));
            db.commit();
          }
        });
  }

  @Nullable BackupFile backup() {
    return backup;
  }

  Mark mark() {
    return mark;
  }

  /** Returns a backup's block names, which the changes after it use. */
  Map<Integer, String> names(Replacement replacement) {
    return backup == null
        ? Map.of()
        : SqliteStorage.inspect(file(replacement), StorageReader::blockNames);
  }

  /** Returns it as a file of its own, which is written when it is first asked for. */
  SqliteFile file(Replacement replacement) {
    if (written == null) {
      written =
          replacement.make(
              file -> {
                writer.accept(file);
                return file;
              });
    }
    return written;
  }

  /** Deletes that file, which has turned out to be of no use. */
  void discard() {
    if (written != null) {
      Folders.discard(Replacement.home(written));
      written = null;
    }
  }

  /** Names it, with the changes that a replay up to a revision adds. */
  String leadingTo(long revision) {
    long replayed = revision - mark.revision();
    return name + (replayed == 0 ? "" : " and " + Repair.changes(replayed) + " of the journal");
  }

  @Override
  public String toString() {
    return name;
  }
}
