package dev.worldstore.internal.maintenance;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.change.RecordWalk;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.Evolution;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordMapper;
import dev.worldstore.internal.storage.StorageReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Saves older records at today's version, or under another type, beside a running game. */
public final class RecordUpgrade {
  private final WorldReader reader;
  private final Changes changes;
  private final RecordTypes types;

  public RecordUpgrade(WorldReader reader, Changes changes, RecordTypes types) {
    this.reader = reader;
    this.changes = changes;
    this.types = types;
  }

  /** Returns how many records it upgraded. One that fails does not hold up the others. */
  public long upgrade(RecordDefinition<?> type) {
    return RecordWalk.over(
            reader,
            type.name(),
            saved -> saved.version() != type.version() && upgrade(type, saved.key()))
        .count(type.name(), "upgraded");
  }

  private <T> boolean upgrade(RecordDefinition<T> type, RecordKey key) {
    ChangeBuilder change = changes.start(MetaKeys.STORE_ACTOR);
    StoredRecord stored = change.records().get(key);
    if (stored == null || stored.version() == type.version()) {
      return false;
    }
    change.records().put(type, key.id(), types.decode(type, stored), stored.attachedTo());
    change.commit();
    return true;
  }

  /** Moves the records that a filter chooses, or all for null, and returns their number. */
  public long move(
      String from, RecordDefinition<?> to, @Nullable Predicate<Map<String, Object>> filter) {
    if (Limits.identifier("The record type", from).equals(to.name())) {
      throw new WorldStoreException.Invalid("Record type '" + from + "' cannot be moved to itself");
    }
    return RecordWalk.over(reader, from, saved -> move(saved.key(), to, filter))
        .count(from, "moved");
  }

  private boolean move(
      RecordKey key, RecordDefinition<?> to, @Nullable Predicate<Map<String, Object>> filter) {
    RecordKey target = to.key(key.id());
    for (boolean sentAhead = false; ; sentAhead = true) {
      ChangeBuilder change = changes.start(MetaKeys.STORE_ACTOR);
      StoredRecord stored = change.records().get(key);
      if (stored == null || (filter != null && !chooses(filter, stored))) {
        return false;
      }
      if (change.records().get(target) != null) {
        throw new WorldStoreException.AlreadyExists("Record " + target + " exists already");
      }
      change.records().delete(key);
      change.records().put(to, asRecordOf(to, stored));
      change.records().trees().excuseParent(target);
      // Children that went ahead are read here only while unsaved, so the queue bounds their size.
      if ((sentAhead || children(key, null).size() < RecordWalk.PAGE)
          && adopt(change, change.records().find(RecordQuery.childrenOf(null, key)), target)) {
        change.commit();
        return true;
      }
      // The record can move, but not with all its children. They go ahead, in changes of their own.
      if (sentAhead) {
        // The children that are left were not saved yet.
        reader.beginFlushed().close();
      }
      sendChildrenAhead(key, target);
    }
  }

  private static boolean chooses(Predicate<Map<String, Object>> filter, StoredRecord record) {
    try {
      return filter.test(Evolution.fieldsOf(record.value()));
    } catch (IOException | RuntimeException e) {
      throw new WorldStoreException.Invalid(
          "The filter failed on record " + record.key() + ": " + e, e);
    }
  }

  /** Keeps the stored value and version, so that nothing that the new class lacks is lost. */
  private <T> StoredRecord asRecordOf(RecordDefinition<T> type, StoredRecord old) {
    RecordKey key = type.key(old.key().id());
    StoredRecord moved = copy(old, key, old.links());
    StoredRecord.Links derived = RecordMapper.linksOf(type, moved, types.decode(type, moved));
    // The stored parent is the one that is kept up to date while the records of a tree move.
    RecordKey parent = old.parent() != null ? old.parent() : derived.parent();
    return copy(
        old,
        key,
        new StoredRecord.Links(derived.position(), old.attached(), parent, derived.indexKeys()));
  }

  private void sendChildrenAhead(RecordKey parent, RecordKey target) {
    for (List<StoredRecord> page = children(parent, null);
        !page.isEmpty();
        page = children(parent, page.get(page.size() - 1).key())) {
      for (StoredRecord saved : page) {
        ChangeBuilder change = changes.start(MetaKeys.STORE_ACTOR);
        StoredRecord child = change.records().get(saved.key());
        if (child != null && parent.equals(child.parent())) {
          change
              .draft()
              .reserve(Mutation.weight(child), 0)
              .write(child.key(), under(target, child));
          change.commit();
        }
      }
    }
  }

  /** Returns a page of a record's saved children. */
  private List<StoredRecord> children(RecordKey parent, @Nullable RecordKey after) {
    try (StorageReader db = reader.begin()) {
      return db.records(RecordQuery.childrenOf(null, parent).paged(after, RecordWalk.PAGE));
    }
  }

  /** Gives children another parent, and returns false if the change has no room for them. */
  private static boolean adopt(
      ChangeBuilder change, List<StoredRecord> children, RecordKey parent) {
    try {
      for (StoredRecord child : children) {
        change.draft().reserve(Mutation.weight(child), 0).write(child.key(), under(parent, child));
      }
      return true;
    } catch (WorldStoreException.LimitExceeded full) {
      return false;
    }
  }

  private static StoredRecord under(RecordKey parent, StoredRecord child) {
    return copy(
        child,
        child.key(),
        new StoredRecord.Links(child.position(), child.attached(), parent, child.indexKeys()));
  }

  private static StoredRecord copy(StoredRecord record, RecordKey key, StoredRecord.Links links) {
    return new StoredRecord(key, record.version(), record.isJson(), record.value(), links, 0);
  }
}
