package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.journal.JournalWriter.Mode;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntToLongFunction;

/**
 * Collects one batch's edits into segments of the journal. One thread adds them, and that need not
 * be the writer's.
 */
public final class EditJournal {
  private static final int MERGE_UP_TO_RUNS = 2048;

  private final StorageWriter db;
  private final Packer packer;
  private final Mode mode;
  private final long firstRevision;
  private final long historyFloor;
  private final long savedAt;
  private final long[] hashChanges;
  private final Queue<EditLog> spareLogs = new ConcurrentLinkedQueue<>();
  private EditLog edits = new EditLog();
  private int parts;

  EditJournal(StorageWriter db, Packer packer, Mode mode, Head before, int changes, long savedAt) {
    this.db = db;
    this.packer = packer;
    this.mode = mode;
    firstRevision = before.revision() + 1;
    historyFloor = before.historyFloor();
    this.savedAt = savedAt;
    hashChanges = new long[changes];
  }

  /**
   * Notes runs of a chunk.
   *
   * @param nameHash gives the hash of a stored id's name
   * @param writer runs, in order, the steps that touch the transaction
   */
  public void add(ChunkPos chunk, ResolvedRuns runs, IntToLongFunction nameHash, Executor writer) {
    long factor = Digests.editFactor(chunk);
    for (int i = 0; i < runs.size(); i++) {
      hashChanges[runs.change(i)] +=
          factor
              * Digests.cells(runs.cell(i), runs.length(i))
              * (nameHash.applyAsLong(runs.newBlock(i)) - nameHash.applyAsLong(runs.oldBlock(i)));
    }
    for (int done = 0; mode != Mode.NONE && done < runs.size(); ) {
      int count = Math.min(runs.size() - done, EditLog.SEGMENT_RUNS - edits.size());
      edits.add(chunk, firstRevision, runs, done, count);
      done += count;
      if (edits.size() == EditLog.SEGMENT_RUNS) {
        handOver(writer);
      }
    }
  }

  private void handOver(Executor writer) {
    EditLog full = edits;
    long id = nextPartId();
    writer.execute(
        () -> packer.add(() -> pack(full, id, savedAt, CellRows::of), () -> spareLogs.add(full)));
    EditLog spare = spareLogs.poll();
    edits = spare == null ? new EditLog(EditLog.SEGMENT_RUNS) : spare;
    edits.clear();
  }

  /** Returns what a change's edits add to the content hash. */
  long hashChange(int change) {
    return hashChanges[change];
  }

  /** Returns the number of segments that the batch has begun. */
  int parts() {
    return parts;
  }

  /** Writes what is left. A few edits go into the last segment if that is small. */
  void finish() {
    packer.finish();
    if (edits.size() == 0) {
      return;
    }
    boolean small = parts == 0 && edits.size() < MERGE_UP_TO_RUNS / 2;
    Segment tail = small ? db.segmentAtOrBefore(Log.EDITS, Long.MAX_VALUE) : null;
    boolean fits =
        tail != null && tail.isFirstPart() && tail.items() + edits.size() <= MERGE_UP_TO_RUNS;
    EditLog merged = tail != null && fits ? EditLog.of(tail) : null;
    if (tail == null || merged == null || !merged.knowsGround()) {
      pack(edits, nextPartId(), savedAt, CellRows::of).write(db);
      return;
    }
    for (int i = 0; i < edits.size(); i++) {
      merged.add(edits, i);
    }
    // A tail that begins below the floor may have been saved without history.
    int indexed = tail.firstRevision() > historyFloor ? merged.size() - edits.size() : 0;
    pack(merged, tail.id(), tail.minTime(), log -> CellRows.changedAfter(log, indexed)).write(db);
  }

  private long nextPartId() {
    return Segment.firstId(firstRevision) + parts++;
  }

  /** Any thread may call it. */
  private Packer.Packed pack(
      EditLog log, long id, long firstSaved, Function<EditLog, List<CellRow>> index) {
    Segment segment =
        log.toSegment(id, firstRevision + hashChanges.length - 1, firstSaved, savedAt);
    return new Packer.Packed(Log.EDITS, segment, mode == Mode.FULL ? index.apply(log) : List.of());
  }
}
