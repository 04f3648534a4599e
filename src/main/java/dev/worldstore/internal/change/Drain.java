package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordMapper;
import dev.worldstore.internal.record.json.FieldNotes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the records of some dirty marks into one change, in an order that the change accepts. */
final class Drain<T> {
  private static final double FULL_ENOUGH = 0.9;

  private record Refused<T>(DirtyMark<T> mark, @Nullable T value, WorldStoreException why) {}

  private final RecordDefinition<T> type;
  private final ChangeBuilder change;
  private final Consumer<DirtyMark<T>> unmark;
  private final boolean crowded;
  private final List<DirtyMark<T>> written = new ArrayList<>();
  private List<Refused<T>> refused = new ArrayList<>();

  /** {@code unmark} drops the mark of a record that cannot be saved. */
  Drain(RecordDefinition<T> type, ChangeBuilder change, Consumer<DirtyMark<T>> unmark) {
    this.type = type;
    this.change = change;
    this.unmark = unmark;
    crowded = change.fullness() > 0.5;
  }

  /** Returns the marks that the change saves so far. */
  List<DirtyMark<T>> written() {
    return written;
  }

  /** Returns false if the change has no room for all. */
  boolean run(List<DirtyMark<T>> due) {
    for (DirtyMark<T> mark : due) {
      if (isFull() || !write(mark)) {
        return false;
      }
    }
    // Marks are in no useful order: a later one may free a unique key, or undo a cycle.
    while (!refused.isEmpty()) {
      List<Refused<T>> again = refused;
      refused = new ArrayList<>();
      for (Refused<T> put : holdersFirst(again)) {
        if (isFull() || !write(put.mark, put.value)) {
          return false;
        }
      }
      if (refused.size() == again.size()) {
        refused = again;
        if (!breakDeadlock()) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Orders refused puts so that each comes after the one that has its unique key. A row of records
   * that each take the next one's key then needs only one more pass.
   */
  private List<Refused<T>> holdersFirst(List<Refused<T>> puts) {
    Map<RecordKey, Refused<T>> left = new HashMap<>();
    puts.forEach(put -> left.put(type.key(put.mark.id), put));
    List<Refused<T>> ordered = new ArrayList<>();
    // Backwards, because a put that would make a cycle waits for one that came after it.
    for (int i = puts.size() - 1; i >= 0; i--) {
      Deque<Refused<T>> row = new ArrayDeque<>();
      for (Refused<T> put = left.remove(type.key(puts.get(i).mark.id));
          put != null;
          put = left.remove(holderOfKeyFor(put))) {
        row.push(put);
      }
      ordered.addAll(row);
    }
    return ordered;
  }

  private @Nullable RecordKey holderOfKeyFor(Refused<T> put) {
    if (!(put.why instanceof WorldStoreException.AlreadyExists)) {
      return null;
    }
    StoredRecord record =
        RecordMapper.encode(type, put.mark.id, requireNonNull(put.value), null, new FieldNotes());
    return record.indexKeys().stream()
        .filter(type::isUnique)
        .flatMap(key -> change.records().find(RecordQuery.byIndex(type.name(), key)).stream())
        .map(StoredRecord::key)
        .filter(holder -> !holder.equals(record.key()))
        .findFirst()
        .orElse(null);
  }

  private boolean isFull() {
    return change.drains().wroteAny() && change.fullness() >= FULL_ENOUGH;
  }

  private boolean write(DirtyMark<T> mark) {
    T value;
    try {
      value = mark.value == null ? null : requireNonNull(mark.value.get(), "the value is null");
    } catch (OutOfMemoryError e) {
      // It says nothing of this record, so the mark stays.
      throw e;
    } catch (Throwable e) {
      String message = "Record " + type.key(mark.id) + " cannot be saved: " + e;
      drop(mark, new WorldStoreException.Invalid(message, e));
      return true;
    }
    return write(mark, value);
  }

  /** Returns false if the record does not fit beside those before it. */
  private boolean write(DirtyMark<T> mark, @Nullable T value) {
    try {
      if (value == null) {
        change.delete(type, mark.id);
      } else {
        change.put(type, mark.id, value);
      }
    } catch (WorldStoreException.Invalid | WorldStoreException.AlreadyExists e) {
      refused.add(new Refused<>(mark, value, e));
      return true;
    } catch (WorldStoreException.LimitExceeded e) {
      return dropIfTooLarge(mark, e);
    }
    wrote(mark);
    return true;
  }

  /** Shortens the list of refused puts, or returns false for lack of room. */
  private boolean breakDeadlock() {
    Map<RecordKey, Refused<T>> clashing = new LinkedHashMap<>();
    refused.stream()
        .filter(put -> put.why instanceof WorldStoreException.AlreadyExists)
        .forEach(put -> clashing.put(type.key(put.mark.id), put));
    if (clashing.isEmpty()) {
      refused.forEach(put -> drop(put.mark, put.why));
      refused.clear();
      return true;
    }
    // Each may be waiting for another's key, as when two records swap theirs.
    Map<RecordKey, T> values = new LinkedHashMap<>();
    clashing.forEach((key, put) -> values.put(key, requireNonNull(put.value)));
    Deque<Refused<T>> tried = new ArrayDeque<>();
    try {
      change.records().exchange(type, values, key -> tried.push(requireNonNull(clashing.get(key))));
    } catch (WorldStoreException.Invalid | WorldStoreException.AlreadyExists e) {
      refused.remove(tried.element());
      drop(tried.element().mark, e);
      return true;
    } catch (WorldStoreException.LimitExceeded e) {
      refused.remove(tried.element());
      return dropIfTooLarge(tried.element().mark, e);
    }
    refused.removeIf(put -> clashing.containsKey(type.key(put.mark.id)));
    tried.forEach(put -> wrote(put.mark));
    return true;
  }

  private void wrote(DirtyMark<T> mark) {
    // The parent may be among the marks that are left for a later change.
    change.records().trees().excuseParent(type.key(mark.id));
    written.add(mark);
    change.drains().wrote();
  }

  /** Returns false, and keeps the mark, if an emptier change may have room for it. */
  private boolean dropIfTooLarge(DirtyMark<T> mark, WorldStoreException why) {
    if (!written.isEmpty() || crowded) {
      return false;
    }
    drop(mark, why);
    return true;
  }

  private void drop(DirtyMark<T> mark, WorldStoreException why) {
    unmark.accept(mark);
    change.drains().badRecord(why);
  }
}
