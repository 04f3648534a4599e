package dev.worldstore.lab.map;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks the columns of chunks that hold something in a box. It reads a page of keys at a time and
 * skips what lies outside, so its cost follows the box's contents and not the world's.
 */
final class Columns {
  private static final int FIRST_PAGE = 64;
  private static final int LARGEST_PAGE = 1024;
  private static final int LOWEST_CHUNK = Integer.MIN_VALUE >> 4;
  private static final int HIGHEST_CHUNK = Integer.MAX_VALUE >> 4;

  private Columns() {}

  /** Shows the action each column's chunks from the lowest up, with those of {@code extra}. */
  static void forEach(
      World world, Box box, NavigableSet<ChunkPos> extra, Consumer<List<ChunkPos>> action) {
    List<Cursor> cursors =
        List.of(
            new Cursor(box, world::editedChunks),
            new Cursor(box, world::storedChunks),
            new Cursor(
                box,
                (after, limit) ->
                    (after == null ? extra : extra.tailSet(after, false))
                        .stream().limit(limit).toList()));
    List<ChunkPos> column = new ArrayList<>();
    for (ChunkPos chunk = next(cursors); chunk != null; chunk = next(cursors)) {
      if (!column.isEmpty() && (column.get(0).x() != chunk.x() || column.get(0).z() != chunk.z())) {
        action.accept(column);
        column = new ArrayList<>();
      }
      column.add(chunk);
    }
    if (!column.isEmpty()) {
      action.accept(column);
    }
  }

  /** Returns the key after which a column starts; null if nothing can precede it. */
  static @Nullable ChunkPos before(int dimension, int x, int z) {
    if (z > LOWEST_CHUNK) {
      return new ChunkPos(dimension, x, HIGHEST_CHUNK, z - 1);
    }
    if (x > LOWEST_CHUNK) {
      return new ChunkPos(dimension, x - 1, HIGHEST_CHUNK, HIGHEST_CHUNK);
    }
    return dimension == Integer.MIN_VALUE ? null : endOf(dimension - 1);
  }

  static ChunkPos endOf(int dimension) {
    return new ChunkPos(dimension, HIGHEST_CHUNK, HIGHEST_CHUNK, HIGHEST_CHUNK);
  }

  private static @Nullable ChunkPos next(List<Cursor> cursors) {
    ChunkPos least = null;
    for (Cursor cursor : cursors) {
      ChunkPos head = cursor.peek();
      if (head != null && (least == null || head.compareTo(least) < 0)) {
        least = head;
      }
    }
    for (Cursor cursor : cursors) {
      if (least != null && least.equals(cursor.peek())) {
        cursor.ready.removeFirst();
      }
    }
    return least;
  }

  private static final class Cursor {
    private final Box box;
    private final BiFunction<@Nullable ChunkPos, Integer, List<ChunkPos>> pages;
    private final Deque<ChunkPos> ready = new ArrayDeque<>();
    private @Nullable ChunkPos after;
    private int pageSize = FIRST_PAGE;
    private boolean ended;

    Cursor(Box box, BiFunction<@Nullable ChunkPos, Integer, List<ChunkPos>> pages) {
      this.box = box;
      this.pages = pages;
      after = before(box.dimension(), box.minX() >> 4, box.minZ() >> 4);
    }

    @Nullable ChunkPos peek() {
      while (ready.isEmpty() && !ended) {
        readPage();
      }
      return ready.peekFirst();
    }

    private void readPage() {
      List<ChunkPos> page = pages.apply(after, pageSize);
      page.stream().filter(this::inBox).forEach(ready::add);
      ended = page.size() < pageSize;
      if (!ended) {
        skipFrom(page.get(page.size() - 1));
      }
    }

    private void skipFrom(ChunkPos last) {
      int x = last.z() > box.maxZ() >> 4 ? last.x() + 1 : last.x();
      if (last.dimension() != box.dimension() || x > box.maxX() >> 4) {
        ended = true;
      } else if (x > last.x() || last.z() < box.minZ() >> 4) {
        after = before(box.dimension(), x, box.minZ() >> 4);
      } else {
        after = last;
        pageSize = Math.min(2 * pageSize, LARGEST_PAGE);
      }
    }

    private boolean inBox(ChunkPos chunk) {
      return chunk.dimension() == box.dimension()
          && within(chunk.x(), box.minX(), box.maxX())
          && within(chunk.y(), box.minY(), box.maxY())
          && within(chunk.z(), box.minZ(), box.maxZ());
    }

    private static boolean within(int chunk, int minBlock, int maxBlock) {
      return chunk >= minBlock >> 4 && chunk <= maxBlock >> 4;
    }
  }
}
