package dev.worldstore.minestom;

import dev.worldstore.Position;
import dev.worldstore.RecordType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import net.minestom.server.instance.block.Block;

/**
 * The blocks that one dimension's generator has written through forks, such as trees. They are kept
 * so that a column that loads again gets them again. Thread-safe; its lock is taken after a
 * chunk's.
 */
final class Forks {
  /** Marks a column that is stored whole, but whose generator must still run for its neighbours. */
  record Source(Position position) {}

  static final RecordType<Source> SOURCE =
      RecordType.json("minestom_fork_source", 1, Source.class).withPosition(Source::position);

  private static final int UNLOADED_SOURCES = 4096;

  // Where forks overlap the last source wins, in whichever order the chunks were loaded.
  private static final Comparator<Column.Key> ORDER =
      Comparator.comparingInt(Column.Key::x).thenComparingInt(Column.Key::z);

  private final Map<Column.Key, SortedMap<Column.Key, Int2ObjectMap<Block>>> byTarget =
      new HashMap<>();
  private final Map<Column.Key, Set<Column.Key>> targetsBySource = new HashMap<>();
  private final SequencedSet<Column.Key> unloadedSources = new LinkedHashSet<>();
  private final Map<Column.Key, Column> loaded = new HashMap<>();

  /** Keeps a column's forks, and returns the loaded columns that they reach. */
  synchronized List<Column> add(Column.Key source, Map<Column.Key, Int2ObjectMap<Block>> forks) {
    forget(source);
    if (!forks.isEmpty()) {
      targetsBySource.put(source, Set.copyOf(forks.keySet()));
    }
    forks.forEach(
        (target, cells) ->
            byTarget.computeIfAbsent(target, unused -> new TreeMap<>(ORDER)).put(source, cells));
    return forks.keySet().stream().map(loaded::get).filter(Objects::nonNull).toList();
  }

  synchronized boolean reachesNeighbours(Column.Key source) {
    return !Set.of(source).containsAll(targetsBySource.getOrDefault(source, Set.of()));
  }

  /** From now on {@link #add} names the column. */
  synchronized void loading(Column column) {
    loaded.put(column.key, column);
  }

  synchronized Int2ObjectMap<Block> blocksIn(Column.Key target) {
    Int2ObjectMap<Block> cells = new Int2ObjectOpenHashMap<>();
    if (byTarget.containsKey(target)) {
      byTarget.get(target).values().forEach(cells::putAll);
    }
    return cells;
  }

  synchronized void unloaded(Column column) {
    if (loaded.remove(column.key, column) && targetsBySource.containsKey(column.key)) {
      unloadedSources.add(column.key);
    }
    if (unloadedSources.size() > UNLOADED_SOURCES) {
      forget(unloadedSources.getFirst());
    }
  }

  private void forget(Column.Key source) {
    unloadedSources.remove(source);
    for (Column.Key target : targetsBySource.getOrDefault(source, Set.of())) {
      byTarget.computeIfPresent(
          target,
          (same, sources) -> {
            sources.remove(source);
            return sources.isEmpty() ? null : sources;
          });
    }
    targetsBySource.remove(source);
  }
}
