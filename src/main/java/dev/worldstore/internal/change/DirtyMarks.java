package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.change.DirtyMark.Series;
import java.lang.ref.WeakReference;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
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

  /**
   * Records with no mark, which an uncommitted change may still write. It may be abandoned, too.
   */
  private final Map<Series<T>, WeakReference<Series<T>>> stillTaken = new WeakHashMap<>();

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
    changed.put(
        id, new DirtyMark<>(seriesOf(id, earlier != null ? earlier : changed.get(id)), value, 0));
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
      moved.put(id, new DirtyMark<>(seriesOf(id, mark), value, since));
    } else if (urgent.value != null) {
      change(id, value);
    }
  }

  private Series<T> seriesOf(String id, @Nullable DirtyMark<T> replaced) {
    if (replaced != null) {
      return replaced.series;
    }
    Series<T> fresh = new Series<>(id);
    WeakReference<Series<T>> earlier = stillTaken.isEmpty() ? null : stillTaken.remove(fresh);
    return earlier == null ? fresh : Objects.requireNonNullElse(earlier.get(), fresh);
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
    for (DirtyMark<T> mark : marks) {
      mark.taken = true;
      mark.series.uncommitted++;
    }
    return marks;
  }

  synchronized void dropAll() {
    changed.clear();
    moved.clear();
    puts++;
    whenFilledOrEmptied.accept(false);
  }

  /**
   * Notes that a revision has saved some marks. A record stays marked, or is marked again, unless
   * the world now holds its newest value: changes need not commit in the order of their drains.
   */
  synchronized void saved(List<DirtyMark<T>> marks, long revision) {
    for (DirtyMark<T> mark : marks) {
      Series<T> series = mark.series;
      series.uncommitted--;
      if (revision >= series.savedAt) {
        series.saved = mark;
        series.savedAt = revision;
      }
      DirtyMark<T> newest = requireNonNull(series.newest);
      if (series.saved == newest) {
        remove(newest);
      } else if (!moved.containsKey(mark.id)) {
        changed.putIfAbsent(mark.id, newest);
      }
    }
    whenFilledOrEmptied.accept(size() > 0);
  }

  /** Removes the mark of a record that cannot be saved, unless it has been marked again since. */
  synchronized void drop(DirtyMark<T> mark) {
    remove(mark);
    whenFilledOrEmptied.accept(size() > 0);
  }

  private void remove(DirtyMark<T> mark) {
    boolean removed = changed.remove(mark.id, mark) || moved.remove(mark.id, mark);
    if (removed && mark.series.uncommitted > 0) {
      stillTaken.put(mark.series, new WeakReference<>(mark.series));
    }
  }
}
