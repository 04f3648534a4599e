package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link DirtySet}. Its work is in proportion to the marks, however many records there are. */
final class DirtyRecords<T> implements DirtySet<T> {
  /** Where the marked records are. It is out of date once {@link DirtyMarks#puts} differs. */
  private record Places(long puts, Map<ChunkPos, Map<String, BlockPos>> byColumn) {}

  private final RecordDefinition<T> type;
  private final RecordReads reads;
  private final DirtyMarks<T> marks;
  private volatile Places places = new Places(0, Map.of());

  /** {@code unsaved} holds this set while it has marks, so that closing finds it. */
  DirtyRecords(
      RecordDefinition<T> type,
      RecordReads reads,
      InstantSource clock,
      Set<DirtyRecords<?>> unsaved) {
    this.type = type;
    this.reads = reads;
    marks =
        new DirtyMarks<>(
            clock,
            filled -> {
              if (filled) {
                unsaved.add(this);
              } else {
                unsaved.remove(this);
              }
            });
  }

  @Override
  public void markChanged(String id, Supplier<? extends T> value) {
    marks.change(id, requireNonNull(value));
  }

  @Override
  public void markMoved(String id, Supplier<? extends T> value) {
    marks.move(id, requireNonNull(value));
  }

  @Override
  public void markDeleted(String id) {
    marks.change(id, null);
  }

  void dropMarks() {
    marks.dropAll();
  }

  @Override
  public int size() {
    return marks.size();
  }

  @Override
  public int drainInto(Change change) {
    ChangeBuilder builder = ChangeBuilder.of(change);
    return drain(
        builder, builder.draft().mutation().isAutosave() ? marks.takeAll() : marks.takeDue());
  }

  @Override
  public int drainInto(Change change, Collection<String> ids) {
    return drain(ChangeBuilder.of(change), marks.take(ids));
  }

  @Override
  public int drainInto(Change change, Box box) {
    if (marks.size() == 0) {
      return 0;
    }
    List<String> ids = new ArrayList<>();
    // Records that died or left the box are found by their saved position, others by their new one.
    for (StoredRecord saved : reads.find(RecordQuery.inBox(null, box))) {
      if (saved.key().type().equals(type.name())) {
        ids.add(saved.key().id());
      }
    }
    for (Map<String, BlockPos> column : Cells.inColumns(places(), box)) {
      column.forEach(
          (id, block) -> {
            if (box.contains(block)) {
              ids.add(id);
            }
          });
    }
    return drainInto(change, ids);
  }

  /** Asks each mark where its record is, once for all the chunks that unload in a tick. */
  private Map<ChunkPos, Map<String, BlockPos>> places() {
    Places known = places;
    long puts = marks.puts();
    if (known.puts != puts) {
      known = new Places(puts, new HashMap<>());
      for (DirtyMark<T> mark : marks.takeAll()) {
        BlockPos block = placeOf(mark);
        if (block != null) {
          known
              .byColumn
              .computeIfAbsent(Cells.column(block), unused -> new HashMap<>())
              .put(mark.id, block);
        }
      }
      places = known;
    }
    return known.byColumn;
  }

  private @Nullable BlockPos placeOf(DirtyMark<T> mark) {
    try {
      Position at = mark.value == null ? null : type.traits().position().apply(mark.value.get());
      return at == null ? null : at.block();
    } catch (RuntimeException reportedWhenItIsDrained) {
      return null;
    }
  }

  private int drain(ChangeBuilder change, List<DirtyMark<T>> due) {
    Drain<T> drain = new Drain<>(type, change, marks::drop);
    change.draft().afterCommit(revision -> marks.saved(drain.written(), revision));
    if (!drain.run(due)) {
      change.drains().left(next -> drainInto(next, idsLeft(due, drain.written())));
    }
    return drain.written().size();
  }

  private static <T> List<String> idsLeft(List<DirtyMark<T>> due, List<DirtyMark<T>> written) {
    Set<DirtyMark<T>> done = new HashSet<>(written);
    return due.stream().filter(mark -> !done.contains(mark)).map(mark -> mark.id).toList();
  }
}
