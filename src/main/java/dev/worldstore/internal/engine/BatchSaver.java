package dev.worldstore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** One attempt to save one batch: its journal and state rows, and the head, in one transaction. */
final class BatchSaver {
  private static final Executor PACKER = Background.helper("worldstore-packer", 16);

  private final WorldState world;
  private final Batch batch;
  private final ChunkSaver chunks;
  private final RecordSaver records;
  private final Head after;

  /** Writes the batch into the transaction; the caller commits it. */
  BatchSaver(
      WorldState world, StorageWriter db, Batch batch, Head before, Supplier<Head.Usage> usage) {
    this.world = world;
    this.batch = batch;
    Batch.Sealed sealed = batch.sealed();
    JournalWriter.Mode mode = world.settings().journal();
    JournalWriter journal =
        new JournalWriter(
            db, mode, before, stamps(sealed), world.settings().clock().millis(), PACKER);

    chunks = new ChunkSaver(world, db, journal, batch, before);
    try (EncodeAhead unused = new EncodeAhead(sealed.chunkWrites())) {
      chunks.save();
    }
    saveNames(world.blocks(), db, journal, chunks.usedBlocks());
    records = new RecordSaver(db, journal, batch);
    Head.Counts counts =
        before
            .counts()
            .plus(chunks.added())
            .plus(records.save(chunks.writtenOver()))
            .plus(saveEffects(db, journal, sealed, before.counts().operations()));
    Head.Usage now = usage.get();
    if (now.lastId() != before.usage().lastId()) {
      journal.effect(0, new Effect.LastId(now.lastId()), 0);
    }
    Mark mark = journal.finish();
    after =
        new Head(
            mark,
            mode == JournalWriter.Mode.FULL ? before.historyFloor() : mark.revision(),
            mode == JournalWriter.Mode.NONE ? mark.revision() : before.redoFloor(),
            counts,
            now);
    db.putHead(after);
  }

  private static List<ChangeLog.Stamp> stamps(Batch.Sealed batch) {
    return new AbstractList<>() {
      @Override
      public ChangeLog.Stamp get(int change) {
        return new ChangeLog.Stamp(batch.time(change), batch.actor(change));
      }

      @Override
      public int size() {
        return batch.changes();
      }
    };
  }

  private static void saveNames(
      BlockTable blocks, StorageWriter db, JournalWriter journal, BitSet used) {
    blocks.keepUnsaved(used);
    used.stream()
        .forEach(
            id -> {
              db.putBlockName(id, blocks.storedName(id));
              journal.effect(0, new Effect.BlockName(id, blocks.storedName(id)), 0);
            });
  }

  private static Head.Counts saveEffects(
      StorageWriter db, JournalWriter journal, Batch.Sealed batch, long operationsBefore) {
    Map<String, Effect.Meta> lastWrites = new HashMap<>();
    long operations = 0;
    for (int change : batch.effects().keySet()) {
      for (Effect effect : requireNonNull(batch.effects().get(change))) {
        if (effect instanceof Effect.Operation operation) {
          journal.effect(
              change, operation, Digests.operation(operationsBefore + operations++, operation));
        } else if (effect instanceof Effect.Meta meta) {
          journal.effect(change, meta, 0);
          lastWrites.put(meta.key(), meta);
        }
      }
    }
    lastWrites.values().forEach(meta -> db.putMeta(meta.key(), meta.value()));
    return new Head.Counts(0, 0, 0, 0, 0, operations);
  }

  /** Returns the head that the transaction writes. */
  Head after() {
    return after;
  }

  /** Makes memory agree with the database, once the transaction is known to be durable. */
  void publish() {
    markNamesSaved();
    chunks.publish();
    world.saved(after);
    world.queue().retire();
    List<WorldStoreException.Damaged> bad = records.overwritten();
    if (!bad.isEmpty()) {
      String others = bad.size() > 1 ? ", as do " + (bad.size() - 1) + " more" : "";
      world
          .notifier()
          .warn(
              new Warning(
                  Warning.Kind.DAMAGE_FOUND,
                  bad.get(0).getMessage() + others + ". The game's newer value has replaced it",
                  bad.get(0)));
    }
  }

  void markNamesSaved() {
    world.blocks().markSaved(chunks.usedBlocks());
  }

  long changes() {
    return batch.lastRevision() - batch.firstRevision() + 1;
  }
}
