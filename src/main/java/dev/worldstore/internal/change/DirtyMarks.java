package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The marks of one dirty set, and which of them are due. */
final class DirtyMarks<T> {
  /** With the writer's delay, this keeps motion at most a second old. */
  private static final long MOTION_MILLIS = 900;

  private final InstantSource clock;
  private final Consumer<Boolean> whenFilledOrEmptied;
  private final Map<String, DirtyMark<T>> changed = new LinkedHashMap<>();
  private final Map<String, DirtyMark<T>> moved = new LinkedHashMap<>();
  private long lastMoved;
  private long lastDrained;
  private long puts;

  DirtyMarks(InstantSource clock, Consumer<Boolean> whenFilledOrEmptied) {
    this.clock = clock;
    this.whenFilledOrEmptied = whenFilledOrEmptied;
    lastDrained = clock.millis();
  }

  /** Marks a record that must be saved by the next drain. A null value is a deletion. */
  synchronized void change(String id, @Nullable Supplier<? extends T> value) {
    beforeAdding();
    puts += value == null ? 0 : 1;
    DirtyMark<T> earlier = moved.isEmpty() ? null : moved.remove(id);
    changed.put(id, new DirtyMark<>(id, value, 0, earlier != null ? earlier : changed.get(id)));
  }

  synchronized void move(String id, Supplier<? extends T> value) {
    puts++;
    DirtyMark<T> mark = moved.get(id);
    if (mark != null && !mark.taken) {
      mark.value = value;
      return;
    }
    DirtyMark<T> urgent = changed.get(id);
    if (urgent == null) {
      beforeAdding();
      if (mark == null) {
        lastMoved = clock.millis();
      }
      long since = mark == null ? lastMoved : mark.since;
      moved.put(id, new DirtyMark<>(id, value, since, mark));
    } else if (urgent.value != null) {
      change(id, value);
    }
  }

  private void beforeAdding() {
    if (size() == 0) {
      whenFilledOrEmptied.accept(true);
    }
  }

  synchronized int size() {
    return changed.size() + moved.size();
  }

  /** Returns a number that changes whenever a record may have been marked in a new place. */
  synchronized long puts() {
    return puts;
  }

  /**
   * Returns every change, and the share of the motion that the time since the last call asks for.
   */
  synchronized List<DirtyMark<T>> takeDue() {
    long now = clock.millis();
    long gap = Math.abs(now - lastDrained);
    lastDrained = now;
    // The slices are even, and the last one comes just before the newest mark would be late.
    long left = Math.max(1, MOTION_MILLIS - Math.abs(now - lastMoved) + gap);
    double slice = (double) moved.size() * gap / Math.min(left, MOTION_MILLIS);
    List<DirtyMark<T>> due = new ArrayList<>(changed.values());
    for (DirtyMark<T> mark : moved.values()) {
      if (due.size() - changed.size() >= slice
          && Math.abs(now - mark.since) + gap <= MOTION_MILLIS) {
        break;
      }
      due.add(mark);
    }
    return taken(due);
  }

  synchronized List<DirtyMark<T>> takeAll() {
    List<DirtyMark<T>> all = new ArrayList<>(changed.values());
    all.addAll(moved.values());
    return taken(all);
  }

  synchronized List<DirtyMark<T>> take(Collection<String> ids) {
    return taken(
        ids.stream()
            .distinct()
            .map(id -> changed.getOrDefault(id, moved.get(id)))
            .filter(Objects::nonNull)
            .toList());
  }

  private List<DirtyMark<T>> taken(List<DirtyMark<T>> marks) {
    marks.forEach(mark -> mark.taken = true);
    return marks;
  }

  synchronized void dropAll() {
    changed.clear();
    moved.clear();
    puts++;
    whenFilledOrEmptied.accept(false);
  }

  /** Removes marks that were saved, unless their records have been marked again since. */
  synchronized void clear(List<DirtyMark<T>> saved) {
    for (DirtyMark<T> mark : saved) {
      DirtyMark<T> newest = requireNonNull(mark.newest.get());
      if (newest == mark) {
        changed.remove(mark.id, mark);
        moved.remove(mark.id, mark);
      } else if (!moved.containsKey(mark.id)) {
        // Another change may have saved the newer value first, and this one has overwritten it.
        changed.putIfAbsent(mark.id, newest);
      }
    }
    whenFilledOrEmptied.accept(size() > 0);
  }
}
