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
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link DirtySet}. Its work is in proportion to the marks, however many records there are. */
public final class DirtyRecords<T> implements DirtySet<T> {
  private static final double FULL_ENOUGH = 0.9;

  /** Compared by identity, so that a commit clears only the marks that it saved. */
  private static final class Mark<T> {
    final String id;
    final @Nullable Supplier<? extends T> value;

    /** Shared with the marks that it replaced, and holds the newest of them all. */
    final AtomicReference<Mark<T>> newest;

    Mark(String id, @Nullable Supplier<? extends T> value, @Nullable Mark<T> replaced) {
      this.id = id;
      this.value = value;
      newest = replaced == null ? new AtomicReference<>() : replaced.newest;
      newest.set(this);
    }
  }

  private record Refused<T>(Mark<T> mark, @Nullable T value, WorldStoreException why) {}

  private final RecordType<T> type;
  private final Map<String, Mark<T>> marks = new LinkedHashMap<>();

  public DirtyRecords(RecordType<T> type) {
    this.type = type;
  }

  @Override
  public synchronized void markChanged(String id, Supplier<? extends T> value) {
    marks.put(id, new Mark<>(id, requireNonNull(value), marks.get(id)));
  }

  @Override
  public synchronized void markDeleted(String id) {
    marks.put(id, new Mark<>(id, null, marks.get(id)));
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
    return new Drain(change).run(due);
  }

  @Override
  public int drainInto(Change change, Collection<String> ids) {
    List<Mark<T>> due;
    synchronized (this) {
      due = ids.stream().distinct().filter(marks::containsKey).map(marks::get).toList();
    }
    return new Drain(change).run(due);
  }

  /** One draining into one change. */
  private final class Drain {
    private final ChangeBuilder change;
    private final Draft draft;
    private final List<Mark<T>> written = new ArrayList<>();
    private List<Refused<T>> refused = new ArrayList<>();

    Drain(Change change) {
      this.change = (ChangeBuilder) change;
      draft = this.change.draft();
    }

    int run(List<Mark<T>> due) {
      draft.afterCommit(() -> clear(written));
      for (Mark<T> mark : due) {
        if (isFull() || !write(mark, valueOf(mark))) {
          return stopEarly();
        }
      }
      // Marks are in no useful order: a later one may free a unique key, or undo a cycle.
      while (!refused.isEmpty()) {
        List<Refused<T>> again = refused;
        refused = new ArrayList<>();
        for (Refused<T> put : again) {
          if (isFull() || !write(put.mark, put.value)) {
            return stopEarly();
          }
        }
        if (refused.size() == again.size()) {
          throw dropped(refused.get(0).mark, refused.get(0).why);
        }
      }
      return written.size();
    }

    private boolean anyDrained() {
      return draft.drained() != Draft.Drained.NOTHING;
    }

    private boolean isFull() {
      return anyDrained() && change.fullness() >= FULL_ENOUGH;
    }

    private int stopEarly() {
      // If no set has written anything, another change like this one would get no further.
      if (anyDrained()) {
        draft.drained(Draft.Drained.PARTLY);
      }
      return written.size();
    }

    /** Returns null for a removal. */
    private @Nullable T valueOf(Mark<T> mark) {
      try {
        return mark.value == null ? null : requireNonNull(mark.value.get(), "the value is null");
      } catch (RuntimeException e) {
        String message = "Record " + type.name() + " '" + mark.id + "' cannot be saved: " + e;
        throw dropped(mark, new WorldStoreException.Invalid(message, e));
      }
    }

    /** Returns false if the record does not fit beside those before it. */
    private boolean write(Mark<T> mark, @Nullable T value) {
      try {
        if (value == null) {
          change.delete(type, mark.id);
        } else {
          change.put(type, mark.id, value);
          // The parent may be among the marks that are left for a later change.
          change.records().excuseParent(type.key(mark.id));
        }
      } catch (WorldStoreException.Invalid | WorldStoreException.AlreadyExists e) {
        refused.add(new Refused<>(mark, value, e));
        return true;
      } catch (WorldStoreException.LimitExceeded e) {
        if (!written.isEmpty() || change.fullness() > 0.5) {
          return false;
        }
        throw dropped(mark, e);
      }
      written.add(mark);
      if (!anyDrained()) {
        draft.drained(Draft.Drained.WHOLLY);
      }
      return true;
    }

    private WorldStoreException dropped(Mark<T> mark, WorldStoreException why) {
      clear(List.of(mark));
      draft.drained(Draft.Drained.WITH_A_BAD_RECORD);
      return why;
    }
  }

  private synchronized void clear(List<Mark<T>> saved) {
    for (Mark<T> mark : saved) {
      Mark<T> newest = requireNonNull(mark.newest.get());
      if (newest == mark) {
        marks.remove(mark.id, mark);
      } else {
        // Another change may have saved the newer value first, and this one has overwritten it.
        marks.putIfAbsent(mark.id, newest);
      }
    }
  }
}
