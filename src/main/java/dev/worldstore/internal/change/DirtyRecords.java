package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A {@link DirtySet}. Its work is in proportion to the marks, however many records there are. */
public final class DirtyRecords<T> implements DirtySet<T> {
  private final RecordDefinition<T> type;
  private final Map<String, Mark<T>> marks = new LinkedHashMap<>();

  public DirtyRecords(RecordDefinition<T> type) {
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
    return drain((ChangeBuilder) change, due);
  }

  @Override
  public int drainInto(Change change, Collection<String> ids) {
    List<Mark<T>> due;
    synchronized (this) {
      due = ids.stream().distinct().filter(marks::containsKey).map(marks::get).toList();
    }
    return drain((ChangeBuilder) change, due);
  }

  private int drain(ChangeBuilder change, List<Mark<T>> due) {
    Drain<T> drain = new Drain<>(type, change, bad -> clear(List.of(bad)));
    change.draft().afterCommit(() -> clear(drain.written()));
    if (!drain.run(due)) {
      change.drains().left(next -> drainInto(next, idsLeft(due, drain.written())));
    }
    return drain.written().size();
  }

  private static <T> List<String> idsLeft(List<Mark<T>> due, List<Mark<T>> written) {
    Set<Mark<T>> done = new HashSet<>(written);
    return due.stream().filter(mark -> !done.contains(mark)).map(mark -> mark.id).toList();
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
