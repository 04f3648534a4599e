package dev.worldstore.internal.folder.repair;

import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a replay starts.
 *
 * @param backup null for the empty world
 */
record Base(@Nullable BackupFile backup, SortedMap<String, String> origin) {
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
      bases.add(new Base(null, origin));
    }
    return bases;
  }

  static Base of(BackupFile backup) {
    return new Base(backup, Collections.emptySortedMap());
  }

  Mark mark() {
    return backup == null ? Mark.START : backup.mark();
  }

  /** Writes it to a new file. */
  void writeTo(SqliteFile target) {
    if (backup != null) {
      backup.unpack(target);
      if (backup.header().format() < Format.VERSION) {
        Migrations.upgrade(target, (stage, done, total) -> {});
      }
      return;
    }
    Migrations.create(target);
    try (Storage storage = SqliteStorage.forWriting(target, () -> {});
        StorageWriter db = storage.write()) {
      origin.forEach(db::putMeta);
      db.putHead(Head.empty(MetaKeys.created(origin).toEpochMilli()));
      db.commit();
    }
  }

  @Override
  public String toString() {
    return backup == null ? "the empty world" : backup.toString();
  }
}
