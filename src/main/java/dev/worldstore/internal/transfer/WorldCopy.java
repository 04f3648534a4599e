package dev.worldstore.internal.transfer;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.IndexedRows;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.List;
import java.util.UUID;

/** Copies a world with its journal from one storage to another, of any backend. */
public final class WorldCopy {
  private static final int SEGMENTS_A_TRANSACTION = 64;

  private WorldCopy() {}

  /**
   * Copies one revision into storage that has no rows, under a new identity, and checks its hash.
   */
  public static void copy(StorageReader source, Storage target) {
    Head head;
    try (BaseWriter base = new BaseWriter(target)) {
      head = Contents.read(source, base);
      if (base.contentHash() != head.mark().contentHash()) {
        throw new WorldStoreException.Damaged(
            "The world's rows do not add up to its content hash, so it is not copied");
      }
      source.points().forEach(base::pointItem);
      base.finish(head.revision(), head.mark().chainHash(), head.usage());
    }
    for (Log log :
        List.of(Log.CHANGES, Log.EDITS, Log.DISPLACED, Log.ITEMS, Log.VERSIONS, Log.REDO)) {
      copyLog(source, target, log);
    }
    try (StorageWriter db = target.write()) {
      setApart(db, head, UUID.randomUUID().toString());
      db.commit();
    }
  }

  /**
   * Gives a copy an id of its own. It also counts as played just before its source, so that a menu
   * which continues the world played last never picks the copy.
   */
  public static void setApart(StorageWriter copy, Head head, String worldId) {
    Head.Usage was = head.usage();
    copy.putMeta(MetaKeys.WORLD_ID, worldId);
    copy.putHead(
        head.withUsage(
            new Head.Usage(was.lastSaved(), was.lastPlayed() - 1, was.playTime(), was.lastId())));
  }

  private static void copyLog(StorageReader source, Storage target, Log log) {
    for (long id = 0; ; ) {
      List<Segment> page = source.segments(log, id, Long.MAX_VALUE, SEGMENTS_A_TRANSACTION);
      if (page.isEmpty()) {
        return;
      }
      try (StorageWriter db = target.write()) {
        for (Segment segment : page) {
          IndexedRows.put(db, log, segment, 0);
          id = segment.id() + 1;
        }
        db.commit();
      }
    }
  }
}
