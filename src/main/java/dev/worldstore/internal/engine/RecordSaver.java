package dev.worldstore.internal.engine;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.RecordVersion;
import dev.worldstore.internal.engine.queue.SortedRecords;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.journal.RecordJournal;
import dev.worldstore.internal.record.BlindPuts;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Saves a batch's records: each version goes to the journal, and the last to the table. The cache
 * knows the rows of the records that are saved often, so those are not read again.
 */
final class RecordSaver {
  private static final int CHUNKS_A_READ = 256;
  private static final int FEW_ATTACHED = 1 << 16;

  private record Result(RecordKey key, StateCache.RecordState state) {}

  private record Cached(int number, @Nullable StoredRecord saved, int row) {}

  private final StorageWriter db;
  private final JournalWriter journal;
  private final PointSaver points;
  private final RecordJournal history;
  private final StateCache cache;
  private final BlindPuts blindPuts;
  private final Batch batch;
  private final SortedRecords queued;
  private final long revision;
  private final List<Result> results = new ArrayList<>();
  private final List<WorldStoreException.Damaged> overwritten = new ArrayList<>();
  private final Set<StoredRecord> badRows = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<RecordWrite> writes = new ArrayList<>();
  private long storedBytes;
  private long records;
  private long attached;

  RecordSaver(
      StorageWriter db,
      JournalWriter journal,
      PointSaver points,
      RecordJournal history,
      StateCache cache,
      BlindPuts blindPuts,
      Batch batch) {
    this.db = db;
    this.journal = journal;
    this.points = points;
    this.history = history;
    this.cache = cache;
    this.blindPuts = blindPuts;
    this.batch = batch;
    queued = batch.sealed().records();
    revision = batch.lastRevision();
  }

  /** Saves the records that the batch writes, and removes those whose blocks it writes to. */
  Head.Counts save(long attachedBefore) {
    if (attachedBefore > 0) {
      removeDisplaced(attachedBefore);
    }
    List<RecordKey> uncached = new ArrayList<>();
    List<Cached> cached = new ArrayList<>();
    for (int number = 0; number < queued.keyCount(); number++) {
      RecordKey key = queued.key(number);
      StateCache.RecordState state = cache.get(key);
      if (state == null) {
        uncached.add(key);
      } else {
        StoredRecord saved = state.record();
        cached.add(new Cached(number, saved, saved == null ? 0 : saved.rowHint()));
      }
    }
    // In the table's own order, each page is visited once.
    cached.sort(Comparator.comparingInt(Cached::row));
    cached.forEach(each -> save(queued.key(each.number), each.number, each.saved));
    Collections.sort(uncached);
    readAndSave(uncached);
    writeRows();
    return new Head.Counts(0, 0, 0, records, attached, 0);
  }

  /** A small fill can take away any number of records, so they are met a few chunks at a time. */
  private void removeDisplaced(long attachedBefore) {
    List<ChunkPos> chunks = batch.chunks();
    int group = attachedBefore > FEW_ATTACHED ? FEW_ATTACHED / Cells.COUNT : CHUNKS_A_READ;
    for (int start = 0; start < chunks.size(); start += group) {
      List<RecordKey> displaced = new ArrayList<>();
      db.attachedIn(chunks.subList(start, Math.min(chunks.size(), start + group)))
          .forEach(
              (key, block) -> {
                if (queued.numberOf(key) < 0
                    && batch.firstDisplacing(block, 0, Integer.MAX_VALUE) >= 0) {
                  displaced.add(key);
                }
              });
      Collections.sort(displaced);
      readAndSave(displaced);
    }
  }

  /** The stored rows may be far larger than the batch, so only one page of them is held. */
  private void readAndSave(List<RecordKey> keys) {
    for (int next = 0; next < keys.size(); ) {
      for (StoredRecord saved : db.recordPage(keys.subList(next, keys.size()), this::foundBad)) {
        RecordKey key = keys.get(next++);
        save(key, queued.numberOf(key), saved);
      }
      badRows.clear();
    }
  }

  private void writeRows() {
    db.writeRecords(writes);
    writes.clear();
    storedBytes = 0;
    batch.madeProgress();
  }

  /** Brings the cache up to the batch, once that is committed. */
  void publish() {
    if (results.size() > queued.keyCount() + FEW_ATTACHED) {
      cache.clear(revision);
    } else {
      results.forEach(result -> cache.offer(result.key, result.state));
    }
  }

  /**
   * Saves a record that has this number among the batch's, or -1 if the batch only displaces it.
   */
  private void save(RecordKey key, int number, @Nullable StoredRecord saved) {
    StoredRecord current = saved;
    int nextChange = 0;
    int end = queued.firstWrite(number + 1);
    for (int write = number < 0 ? end : queued.firstWrite(number); write < end; write++) {
      RecordVersion version = queued.version(write, key);
      current = afterBlockWrites(current, nextChange, version.change() - 1);
      current = replace(version.change(), key, current, version.record());
      nextChange = version.change() + 1;
    }
    current = afterBlockWrites(current, nextChange, Integer.MAX_VALUE);
    if (!same(saved, current)) {
      write(key, saved, current);
    }
  }

  private void write(RecordKey key, @Nullable StoredRecord saved, @Nullable StoredRecord now) {
    boolean inPlace = saved != null && now != null && !isBad(saved) && now.isIndexedAs(saved);
    RecordWrite write =
        new RecordWrite(
            key,
            saved == null ? List.of() : saved.indexKeys(),
            saved == null || isBad(saved) ? null : saved,
            now,
            inPlace);
    writes.add(write);
    points.record(key, saved, now);
    storedBytes += Mutation.weight(saved);
    if (writes.size() == StorageReader.RECORD_PAGE_KEYS
        || storedBytes >= StorageReader.RECORD_PAGE_BYTES) {
      writeRows();
    }
    // Past this many, the cache is emptied instead.
    if (results.size() <= queued.keyCount() + FEW_ATTACHED) {
      results.add(new Result(key, new StateCache.RecordState(revision, now)));
    }
    records += (now == null ? 0 : 1) - (saved == null ? 0 : 1);
    attached +=
        (now != null && now.attached() ? 1 : 0) - (saved != null && saved.attached() ? 1 : 0);
  }

  /** Returns why each bad row that the batch replaced was bad. */
  List<WorldStoreException.Damaged> overwritten() {
    return overwritten;
  }

  /** A row changed by hand must not stop all saving when the game has a whole new one for it. */
  private void foundBad(StoredRecord row, WorldStoreException.Damaged why) {
    if (queued.numberOf(row.key()) < 0) {
      throw why;
    }
    badRows.add(row);
    overwritten.add(why);
  }

  private boolean same(@Nullable StoredRecord old, @Nullable StoredRecord now) {
    return Objects.equals(old, now) && (old == null || !isBad(old) || (now != null && isBad(now)));
  }

  /** This goes by identity, since the game may put a record that equals the bad row. */
  private boolean isBad(StoredRecord record) {
    return !badRows.isEmpty() && badRows.contains(record);
  }

  private @Nullable StoredRecord afterBlockWrites(
      @Nullable StoredRecord record, int firstChange, int lastChange) {
    BlockPos block = record == null ? null : record.attachedTo();
    int change = block == null ? -1 : batch.firstDisplacing(block, firstChange, lastChange);
    return record == null || change < 0 ? record : replace(change, record.key(), record, null);
  }

  private @Nullable StoredRecord replace(
      int change, RecordKey key, @Nullable StoredRecord old, @Nullable StoredRecord now) {
    if (same(old, now)) {
      return old;
    }
    BlockPos block = old == null ? null : old.attachedTo();
    if (old != null
        && !isBad(old)
        && block != null
        && (now == null || batch.writes(block, change))) {
      journal.displaced(change, old);
    } else if (old == null && now != null && now.attached()) {
      journal.attached(change, key);
    }
    if (old != null && now != null) {
      blindPuts.replacing(old, now);
    }
    history.replaced(change, key, old == null || isBad(old) ? null : old, now);
    Effect effect = now == null ? new Effect.DeleteRecord(key) : new Effect.PutRecord(now);
    journal.effect(
        change, effect, (now == null ? 0 : now.digest()) - (old == null ? 0 : old.digest()));
    return now;
  }
}
