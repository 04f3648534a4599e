package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.change.RecordWalk;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Streams a world's state at one revision, in bounded memory. */
public final class Contents {
  private static final int CHUNKS_A_PAGE = 256;
  private static final int RECORDS_A_PAGE = 16;

  private Contents() {}

  /** Reads everything into the sink, and returns the head. */
  public static Head read(StorageReader db, ContentsSink sink) {
    Head head = db.head();
    sink.begin(db.meta(), db.blockNames());
    forEachChunk(db, StorageReader.ChunkTable.EDITS, db::edits, sink::edits);
    forEachChunk(db, StorageReader.ChunkTable.STORED, db::chunks, sink::chunk);
    readRecordsAndOperations(db, head, sink);
    return head;
  }

  /** Reads the records and the operations into the sink. */
  public static void readRecordsAndOperations(StorageReader db, Head head, ContentsSink sink) {
    if (head.counts().records() > 0) {
      RecordWalk.inPages(db::records, RecordQuery.page(null, null, RECORDS_A_PAGE))
          .forEach(sink::record);
    }
    JournalReader.forEachSegment(
        db,
        Log.OPERATIONS,
        0,
        head.revision(),
        segment ->
            EffectLog.forEachOperation(
                segment, (operation, revision) -> sink.operation(revision, operation)));
  }

  private static <T> void forEachChunk(
      StorageReader db,
      StorageReader.ChunkTable table,
      Function<List<ChunkPos>, List<T>> read,
      BiConsumer<ChunkPos, T> action) {
    for (List<ChunkPos> page : ChunkCursor.in(db, CHUNKS_A_PAGE, table)) {
      List<T> rows = read.apply(page);
      for (int i = 0; i < page.size(); i++) {
        action.accept(page.get(i), rows.get(i));
      }
    }
  }
}
