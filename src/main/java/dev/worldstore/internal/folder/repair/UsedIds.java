package dev.worldstore.internal.folder.repair;

import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Keeps {@code newId} from handing out an id again after a world has been taken back in time. */
public final class UsedIds {
  private UsedIds() {}

  /** Returns a number that no id of a world has passed, from what is left of its head and mark. */
  public static long highest(@Nullable Head head, @Nullable DurableMark mark, Clock clock) {
    long inHead = head == null ? 0 : head.usage().lastId();
    if (mark != null && mark.lastId() != DurableMark.UNKNOWN_ID) {
      return Math.max(inHead, mark.lastId());
    }
    if (head != null && (mark == null || mark.mark().revision() <= head.revision())) {
      return inHead;
    }
    // The time is beyond any count so far, also if this has happened before, and a double holds it.
    return Math.max(inHead, clock.millis() * 1000);
  }

  /** Raises the last id of a closed world to at least the one given. */
  public static void reserve(SqliteFile file, long lastId) {
    Head head = SqliteStorage.inspect(file, StorageReader::head);
    Head.Usage usage = head.usage();
    if (usage.lastId() < lastId) {
      try (Storage storage = SqliteStorage.forWriting(file, () -> {});
          StorageWriter db = storage.write()) {
        db.putHead(head.withUsage(usage.withLastId(lastId)));
        db.commit();
      }
    }
  }
}
