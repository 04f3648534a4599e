package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.queue.RecordVersion;
import dev.worldstore.internal.engine.queue.RecordWrites;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads of records that see a change's own writes, and are its preconditions. */
record ChangeReads(Draft draft, RecordReads committed) {
  /** Reads a record through the change. */
  @Nullable StoredRecord get(RecordKey key) {
    RecordVersion own = draft.mutation().records().newest(key);
    if (own != null) {
      return own.record();
    }
    draft.watch(key);
    StoredRecord record = committed.get(key);
    BlockPos block = record == null ? null : record.attachedTo();
    if (block == null) {
      return record;
    }
    // Its block was not yet watched during that read.
    draft.watch(block);
    return draft.mutation().displaces(block) ? null : committed.get(key);
  }

  /** Reads the children of a record, or the records with an index key, through the change. */
  List<StoredRecord> find(RecordQuery query) {
    draft.watch(requireNonNull(query.lookup()));
    long revision = committed.revision();
    List<StoredRecord> matches = committed.find(query);
    matches.forEach(record -> draft.watch(record.key()));
    boolean current = revision == committed.revision();
    RecordWrites own = draft.mutation().records();
    Map<RecordKey, @Nullable StoredRecord> found = new TreeMap<>();
    for (StoredRecord record : matches) {
      boolean asRead = current && !record.attached() && own.newest(record.key()) == null;
      found.put(record.key(), asRead ? record : get(record.key()));
    }
    own.candidates(query).forEach(key -> found.put(key, get(key)));
    List<StoredRecord> answer = new ArrayList<>();
    for (StoredRecord record : found.values()) {
      if (record != null && query.matches(record)) {
        answer.add(record);
      }
    }
    return answer;
  }
}
