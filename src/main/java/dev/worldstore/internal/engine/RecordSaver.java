package dev.worldstore.internal.engine;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.RecordWrites;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Saves a batch's records: each version goes to the journal, and the last to the table. */
final class RecordSaver {
  private final StorageWriter db;
  private final JournalWriter journal;
  private final Batch batch;
  private final List<WorldStoreException.Damaged> overwritten = new ArrayList<>();
  private final Set<StoredRecord> badRows = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<RecordWrite> writes = new ArrayList<>();
  private long records;
  private long attached;

  RecordSaver(StorageWriter db, JournalWriter journal, Batch batch) {
    this.db = db;
    this.journal = journal;
    this.batch = batch;
  }

  /** Saves the records that the batch writes, and those whose blocks it writes to. */
  Head.Counts save(Set<RecordKey> writtenOver) {
    Set<RecordKey> sorted = new TreeSet<>(writtenOver);
    sorted.addAll(batch.candidates(RecordQuery.page(null, null, RecordQuery.WHOLE)));
    List<RecordKey> keys = List.copyOf(sorted);
    // The stored rows may be far larger than the batch, so only one page of them is held.
    for (int next = 0; next < keys.size(); ) {
      for (StoredRecord saved : db.recordPage(keys.subList(next, keys.size()), this::foundBad)) {
        save(keys.get(next++), saved);
      }
      db.writeRecords(writes);
      writes.clear();
      badRows.clear();
    }
    return new Head.Counts(0, 0, 0, records, attached, 0);
  }

  private void save(RecordKey key, @Nullable StoredRecord saved) {
    Deque<RecordWrites.Version> versions = new ArrayDeque<>();
    for (var version = batch.record(key, Integer.MAX_VALUE);
        version != null;
        version = version.earlier()) {
      versions.push(version);
    }
    StoredRecord current = saved;
    int nextChange = 0;
    for (RecordWrites.Version version : versions) {
      current = afterBlockWrites(current, nextChange, version.change() - 1);
      current = replace(version.change(), key, current, version.record());
      nextChange = version.change() + 1;
    }
    current = afterBlockWrites(current, nextChange, Integer.MAX_VALUE);
    if (!same(saved, current)) {
      writes.add(
          new RecordWrite(key, saved == null ? List.of() : saved.links().indexKeys(), current));
      records += (current == null ? 0 : 1) - (saved == null ? 0 : 1);
      attached +=
          (current != null && current.attached() ? 1 : 0)
              - (saved != null && saved.attached() ? 1 : 0);
    }
  }

  /** Returns why each bad row that the batch replaced was bad. */
  List<WorldStoreException.Damaged> overwritten() {
    return overwritten;
  }

  /** A row changed by hand must not stop all saving when the game has a whole new one for it. */
  private void foundBad(StoredRecord row, WorldStoreException.Damaged why) {
    if (batch.record(row.key(), Integer.MAX_VALUE) == null) {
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
    return badRows.contains(record);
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
    Effect effect = now == null ? new Effect.DeleteRecord(key) : new Effect.PutRecord(now);
    journal.effect(
        change, effect, (now == null ? 0 : now.digest()) - (old == null ? 0 : old.digest()));
    return now;
  }
}
