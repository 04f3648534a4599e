package dev.worldstore.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.RecordType;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Draft;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link DirtySet}. Its work is in proportion to the marks, however many records there are. */
public final class DirtyRecords<T> implements DirtySet<T> {
  private static final double FULL_ENOUGH = 0.9;

  /** Compared by identity, so that a commit clears only the marks that it saved. */
  private static final class Mark<T> {
    final String id;
    final @Nullable Supplier<? extends T> value;

    Mark(String id, @Nullable Supplier<? extends T> value) {
      this.id = id;
      this.value = value;
    }
  }

  private final RecordType<T> type;
  private final Map<String, Mark<T>> marks = new LinkedHashMap<>();

  public DirtyRecords(RecordType<T> type) {
    this.type = type;
  }

  @Override
  public synchronized void markChanged(String id, Supplier<? extends T> value) {
    marks.put(id, new Mark<>(id, requireNonNull(value)));
  }

  @Override
  public synchronized void markRemoved(String id) {
    marks.put(id, new Mark<>(id, null));
  }

  @Override
  public synchronized int size() {
    return marks.size();
  }

  @Override
  public int drainInto(Change change) {
    List<Mark<T>> due;
    synchronized (this) {
      due = List.copyOf(marks.values());
    }
    return write(change, due);
  }

  @Override
  public int drainInto(Change change, Collection<String> ids) {
    List<Mark<T>> due;
    synchronized (this) {
      due = ids.stream().distinct().filter(marks::containsKey).map(marks::get).toList();
    }
    return write(change, due);
  }

  private int write(Change change, List<Mark<T>> due) {
    Draft draft = ((ChangeBuilder) change).draft();
    List<Mark<T>> written = new ArrayList<>(due.size());
    draft.afterCommit(() -> clear(written));
    for (Mark<T> mark : due) {
      if (change.fullness() >= FULL_ENOUGH || !write(change, draft, mark, written.isEmpty())) {
        // With nothing written, another change like this one would get no further.
        if (!written.isEmpty()) {
          draft.drained(Draft.Drained.PARTLY);
        }
        break;
      }
      written.add(mark);
    }
    return written.size();
  }

  /** Returns false if the record does not fit beside those before it. */
  private boolean write(Change change, Draft draft, Mark<T> mark, boolean first) {
    try {
      if (mark.value == null) {
        change.delete(type, mark.id);
      } else {
        change.put(type, mark.id, mark.value.get());
      }
      return true;
    } catch (WorldStoreException.LimitExceeded
        | WorldStoreException.Invalid
        | WorldStoreException.AlreadyExists e) {
      if (e instanceof WorldStoreException.LimitExceeded && (!first || change.fullness() > 0.5)) {
        return false;
      }
      clear(List.of(mark));
      draft.drained(Draft.Drained.WITH_A_BAD_RECORD);
      throw e;
    }
  }

  private synchronized void clear(List<Mark<T>> saved) {
    saved.forEach(mark -> marks.remove(mark.id, mark));
  }
}
