package dev.worldstore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.journal.RecordJournal;
import dev.worldstore.internal.record.BlindPuts;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a batch into a transaction: its journal rows, its state rows and the new head. */
public final class BatchSaver {
  /** A batch in a transaction, and what memory must learn if that commits. */
  record Written(
      Head head, long changes, ChunkSaver chunks, RecordSaver records, Duration recordWork) {}

  private final BlockTable blocks;
  private final TerrainGuard terrain;
  private final StateCache cache;
  private final BlindPuts blindPuts;
  private final JournalWriter.Mode mode;
  private final InstantSource clock;
  private final UsageMeter usage;

  // The save points at a mark. They are read again unless the next batch follows that mark.
  private List<PointItem.Point> knownPoints = List.of();
  private @Nullable Mark pointsKnownAt;

  public BatchSaver(
      BlockTable blocks,
      TerrainGuard terrain,
      StateCache cache,
      BlindPuts blindPuts,
      JournalWriter.Mode mode,
      InstantSource clock,
      UsageMeter usage) {
    this.blocks = blocks;
    this.terrain = terrain;
    this.cache = cache;
    this.blindPuts = blindPuts;
    this.mode = mode;
    this.clock = clock;
    this.usage = usage;
  }

  /** Writes a batch that follows the head {@code before}. The caller commits the transaction. */
  Written write(StorageWriter db, Batch batch, Head before) {
    Batch.Sealed sealed = batch.sealed();
    JournalWriter journal =
        new JournalWriter(
            db, mode, before, sealed.stamps(), clock.millis(), Threads.ENCODERS::offer);

    PointSaver points =
        new PointSaver(db, before.mark().equals(pointsKnownAt) ? knownPoints : db.points().list());
    ChunkSaver chunks = new ChunkSaver(blocks, terrain, cache, db, journal, points, batch, before);
    // Records and effects go first, because they decide which unchanged blocks history must show.
    RecordJournal history =
        new RecordJournal(db, mode, before.revision(), sealed.stamps(), clock.millis());
    sealed.effects().forEach(history::effects);
    RecordSaver records = new RecordSaver(db, journal, points, history, cache, blindPuts, batch);
    Head.Counts counts;
    Duration recordWork;
    try (EncodeAhead unused = new EncodeAhead(sealed)) {
      long start = System.nanoTime();
      counts = before.counts().plus(records.save(before.counts().attached()));
      recordWork = Duration.ofNanos(System.nanoTime() - start);
      counts = counts.plus(saveEffects(db, journal, points, sealed, before.counts().operations()));
      chunks.save();
    }
    saveNames(db, journal, chunks.usedBlocks());
    counts = counts.plus(chunks.added());
    Head.Usage now = usage.now(clock.millis());
    if (now.lastId() != before.usage().lastId()) {
      journal.effect(0, new Effect.LastId(now.lastId()), 0);
    }
    history.finish();
    Mark mark = journal.finish();
    Head after =
        new Head(
            mark,
            mode == JournalWriter.Mode.FULL ? before.historyFloor() : mark.revision(),
            mode == JournalWriter.Mode.NONE ? mark.revision() : before.redoFloor(),
            counts,
            now);
    knownPoints = points.finish(sealed, after);
    pointsKnownAt = mark;
    db.putHead(after);
    return new Written(after, sealed.changes(), chunks, records, recordWork);
  }

  private void saveNames(StorageWriter db, JournalWriter journal, BitSet used) {
    blocks.keepUnsaved(used);
    used.stream()
        .forEach(
            id -> {
              db.putBlockName(id, blocks.storedName(id));
              journal.effect(0, new Effect.BlockName(id, blocks.storedName(id)), 0);
            });
  }

  private static Head.Counts saveEffects(
      StorageWriter db,
      JournalWriter journal,
      PointSaver points,
      Batch.Sealed batch,
      long operationsBefore) {
    Map<String, Effect.Meta> lastWrites = new HashMap<>();
    long operations = 0;
    for (int change : batch.effects().keySet()) {
      for (Effect effect : requireNonNull(batch.effects().get(change))) {
        if (effect instanceof Effect.Operation operation) {
          journal.effect(
              change, operation, Digests.operation(operationsBefore + operations++, operation));
        } else if (effect instanceof Effect.CutOperations cut && operations == 0) {
          long[] removed = {0};
          EffectLog.cutOperations(
              db,
              operationsBefore,
              cut.keep(),
              gone -> {
                removed[0] += Digests.operation(gone.index(), gone.operation());
                points.cut(gone);
              });
          journal.effect(change, cut, -removed[0]);
          operations = Math.min(0, cut.keep() - operationsBefore);
        } else if (effect instanceof Effect.Meta meta) {
          journal.effect(change, meta, 0);
          lastWrites.put(meta.key(), meta);
        } else {
          journal.effect(change, effect, 0);
        }
      }
    }
    lastWrites.values().forEach(points::meta);
    lastWrites.values().forEach(meta -> db.putMeta(meta.key(), meta.value()));
    return new Head.Counts(0, 0, 0, 0, 0, operations);
  }

  /** Brings the block names and the cache up to a batch, once it is known to be durable. */
  void publish(Written written) {
    blocks.markSaved(written.chunks.usedBlocks());
    written.chunks.publish();
    written.records.publish();
  }

  /** Saves the batches that a stopped writer has left into a copy of the world's state. */
  void saveInto(Storage copy, List<Batch> batches) {
    // The copy lacks the rows that could not be read, but the cache may have them.
    cache.clear(Long.MAX_VALUE);
    pointsKnownAt = null;
    for (Batch batch : batches) {
      try {
        saveInto(copy, batch);
      } catch (TerrainGuard.Blocked e) {
        saveInto(copy, batch);
      }
    }
  }

  private void saveInto(Storage copy, Batch batch) {
    try (StorageWriter db = copy.write()) {
      Written written = write(db, batch, db.head());
      db.commit();
      publish(written);
    }
  }
}
