package dev.worldstore.internal.maintenance;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordMapper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Saves a type's older records at today's version, beside a running game. */
public final class RecordUpgrade<T> {
  private static final int PAGE = 64;

  private final RecordReads reads;
  private final Changes changes;
  private final RecordTypes types;
  private final RecordDefinition<T> type;
  private long upgraded;
  private long failed;
  private @Nullable WorldStoreException firstFailure;

  private RecordUpgrade(
      RecordReads reads, Changes changes, RecordTypes types, RecordDefinition<T> type) {
    this.reads = reads;
    this.changes = changes;
    this.types = types;
    this.type = type;
  }

  /** Returns how many it upgraded. A record that fails does not hold up the others. */
  public static <T> long run(
      RecordReads reads, Changes changes, RecordTypes types, RecordDefinition<T> type) {
    return new RecordUpgrade<>(reads, changes, types, type).run();
  }

  private long run() {
    for (List<StoredRecord> page = page(null);
        !page.isEmpty();
        page = page(page.get(page.size() - 1).key())) {
      for (StoredRecord record : page) {
        if (record.version() != type.version()) {
          upgrade(record.key());
        }
      }
    }
    if (firstFailure != null) {
      throw new WorldStoreException.Invalid(
          upgraded
              + " records of type '"
              + type.name()
              + "' were upgraded, and "
              + failed
              + " stay as they are. The first: "
              + firstFailure.getMessage(),
          firstFailure);
    }
    return upgraded;
  }

  private List<StoredRecord> page(@Nullable RecordKey after) {
    return reads.find(RecordQuery.page(type.name(), after, PAGE));
  }

  /** Each record is a change of its own, so a conflict or a failure costs only that one. */
  private void upgrade(RecordKey key) {
    try {
      boolean done = false;
      while (!done) {
        done = attempt(key);
      }
    } catch (WorldStoreException.Invalid
        | WorldStoreException.AlreadyExists
        | WorldStoreException.LimitExceeded e) {
      failed++;
      firstFailure = firstFailure == null ? e : firstFailure;
    }
  }

  private boolean attempt(RecordKey key) {
    ChangeBuilder change = changes.start(MetaKeys.STORE_ACTOR);
    StoredRecord stored = change.records().get(key);
    if (stored == null || stored.version() == type.version()) {
      return true;
    }
    T value = types.decode(type, stored);
    change.records().put(type, RecordMapper.encode(type, key.id(), value, stored.attachedTo()));
    try {
      change.commit();
      upgraded++;
      return true;
    } catch (WorldStoreException.Conflict writtenMeanwhile) {
      return false;
    }
  }
}
