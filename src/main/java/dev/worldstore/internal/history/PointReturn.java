package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.SavePoints;
import dev.worldstore.internal.engine.PresentItems;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.BlockWrites;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditCells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * One return to a save point: the differences from the present, as resolved changes. Nothing else
 * may commit meanwhile.
 *
 * <p>Most returns are one change. A larger one sets {@link MetaKeys#RETURNING_TO} in its first and
 * removes it in its last. Running a return again from any revision in between gives the same world.
 */
final class PointReturn {
  private record Result(
      long revision, Set<ChunkPos> chunks, Set<RecordKey> records, boolean operationsChanged)
      implements SavePoints.Returned {}

  private final WorldReader reader;
  private final WriteQueue queue;
  private final InstantSource clock;
  private final List<PointItem.Point> points;
  private final PointItem.Point target;
  private final Set<ChunkPos> chunks = new HashSet<>();
  private final Set<RecordKey> records = new HashSet<>();
  private Mutation change = new Mutation(true);
  private boolean cut;

  /** {@code points} are the wanted one and all later ones. */
  PointReturn(
      WorldReader reader, WriteQueue queue, InstantSource clock, List<PointItem.Point> points) {
    this.reader = reader;
    this.queue = queue;
    this.clock = clock;
    this.points = points;
    target = points.get(0);
  }

  /** Commits all but the last change; {@code resumed} says that a return is under way already. */
  void begin(boolean resumed) {
    long operations = reader.head().counts().operations();
    PointCursor cursor = new PointCursor(points);
    boolean split = false;
    while (read(cursor, this::restore)) {
      if (change.bytes() >= queue.changeCapBytes() / 2
          || change.blocks().blocks() >= Limits.CHANGE_BLOCKS / 2) {
        if (!split) {
          requireReadable();
          change.add(new Effect.Meta(MetaKeys.RETURNING_TO, target.name()));
          split = true;
        }
        commit();
      }
    }
    if (operations > target.operations()) {
      cutAt(target.operations());
    }
    if (split || resumed) {
      change.add(new Effect.Meta(MetaKeys.RETURNING_TO, null));
    }
  }

  SavePoints.Returned finish() {
    return new Result(
        commit(), Collections.unmodifiableSet(chunks), Collections.unmodifiableSet(records), cut);
  }

  /** A damaged row must be met before the first change, since there is no way back after it. */
  private void requireReadable() {
    PointCursor cursor = new PointCursor(points);
    for (boolean more = true; more; ) {
      more = read(cursor, (db, page) -> PresentItems.forEach(db, page, (then, now) -> {}));
    }
  }

  private boolean read(PointCursor cursor, BiConsumer<StorageReader, List<PointItem>> action) {
    try (StorageReader db = reader.begin()) {
      List<PointItem> page = cursor.next(db.points());
      action.accept(db, page);
      return !page.isEmpty();
    }
  }

  private long commit() {
    Mutation full = change;
    change = new Mutation(true);
    return queue.commit(full, null, clock.millis(), MetaKeys.STORE_ACTOR, true);
  }

  private void restore(StorageReader db, List<PointItem> page) {
    PresentItems.forEach(db, page, this::restore);
    // The operations that have rows are the end of the point's log, without a gap.
    for (PointItem.Operation item : PresentItems.only(PointItem.Operation.class, page)) {
      if (item.index() < target.operations()) {
        cutAt(item.index());
        change.add(item.operation());
      }
    }
  }

  private void cutAt(long keep) {
    if (!cut) {
      change.add(new Effect.CutOperations(keep));
      cut = true;
    }
  }

  private void restore(PointItem then, PointItem now) {
    if (Arrays.equals(PointCodec.encode(then), PointCodec.encode(now))) {
      return;
    }
    if (then instanceof PointItem.Meta meta) {
      change.add(new Effect.Meta(meta.name(), meta.value()));
    } else if (then instanceof PointItem.Stored stored) {
      restoreStored(stored.chunk(), stored.data(), ((PointItem.Stored) now).data());
    } else if (then instanceof PointItem.Edits edits) {
      restoreEdits(
          edits.chunk(),
          EditCells.fromRuns(edits.runs()),
          EditCells.fromRuns(((PointItem.Edits) now).runs()));
    } else if (then instanceof PointItem.OfRecord record) {
      change.write(record.record(), record.value());
      records.add(record.record());
      BlockPos block = StoredRecord.attachedBlock(record.record().id());
      if (block != null) {
        chunks.add(block.chunk());
      }
    }
  }

  /** The writer leaves out of the journal those parts that stay the same. */
  private void restoreStored(ChunkPos chunk, ChunkData then, ChunkData now) {
    chunks.add(chunk);
    BlockWrites writes = change.blocks();
    BlockCube blocks = then.blocks();
    if ((blocks == null && now.blocks() != null)
        || !then.layers().keySet().containsAll(now.layers().keySet())) {
      writes.write(new Effect.RemoveChunk(chunk));
    }
    if (blocks != null) {
      writes.write(new Effect.PutBlocks(chunk, then.generated(), blocks));
    }
    then.layers().forEach((name, values) -> writes.write(new Effect.PutLayer(chunk, name, values)));
  }

  private void restoreEdits(ChunkPos chunk, char[] then, char[] now) {
    chunks.add(chunk);
    for (int cell = 0; cell < Cells.COUNT; ) {
      int same = Arrays.mismatch(then, cell, Cells.COUNT, now, cell, Cells.COUNT);
      if (same < 0) {
        return;
      }
      int start = cell + same;
      cell = start + 1;
      while (cell < Cells.COUNT && then[cell] == then[start] && then[cell] != now[cell]) {
        cell++;
      }
      change.blocks().setRun(chunk, start, cell - start, then[start]);
    }
  }
}
