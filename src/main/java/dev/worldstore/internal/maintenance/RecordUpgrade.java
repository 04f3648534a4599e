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
    change.records().put(type, key.id(), types.loader().load(type, stored), stored.attachedTo());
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
    for (boolean childrenMoved = false; ; childrenMoved = true) {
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
      // After moveChildren only unsaved children are left, so the queue bounds their size.
      if ((childrenMoved || RecordWalk.saved(reader, firstChildren(key)).size() < RecordWalk.PAGE)
          && adopt(change, change.records().find(RecordQuery.childrenOf(null, key)), target)) {
        change.commit();
        return true;
      }
      // The record and its children do not fit into one change, so the children move first.
      if (childrenMoved) {
        // The children that are left were not saved yet.
        reader.beginFlushed().close();
      }
      moveChildren(key, target);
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
    StoredRecord moved = old.relinked(key, old.links());
    StoredRecord.Links derived =
        RecordMapper.linksOf(type, moved, types.loader().load(type, moved));
    // The stored parent is the one that is kept up to date while the records of a tree move.
    RecordKey parent = old.parent() != null ? old.parent() : derived.parent();
    return old.relinked(
        key,
        new StoredRecord.Links(derived.position(), old.attached(), parent, derived.indexKeys()));
  }

  private static RecordQuery firstChildren(RecordKey parent) {
    return RecordQuery.childrenOf(null, parent).paged(null, RecordWalk.PAGE);
  }

  /** Gives a record's saved children another parent, each in a change of its own. */
  private void moveChildren(RecordKey parent, RecordKey target) {
    RecordWalk.inPages(query -> RecordWalk.saved(reader, query), firstChildren(parent))
        .forEach(
            saved -> {
              ChangeBuilder change = changes.start(MetaKeys.STORE_ACTOR);
              StoredRecord child = change.records().get(saved.key());
              if (child != null && parent.equals(child.parent())) {
                setParent(change, child, target);
                change.commit();
              }
            });
  }

  /** Gives children another parent, and returns false if the change has no room for them. */
  private static boolean adopt(
      ChangeBuilder change, List<StoredRecord> children, RecordKey parent) {
    try {
      children.forEach(child -> setParent(change, child, parent));
      return true;
    } catch (WorldStoreException.LimitExceeded full) {
      return false;
    }
  }

  private static void setParent(ChangeBuilder change, StoredRecord child, RecordKey parent) {
    var links =
        new StoredRecord.Links(child.position(), child.attached(), parent, child.indexKeys());
    change
        .draft()
        .reserve(Mutation.weight(child), 0)
        .write(child.key(), child.relinked(child.key(), links));
  }
}
