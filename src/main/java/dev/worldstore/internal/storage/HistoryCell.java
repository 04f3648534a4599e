package dev.worldstore.internal.storage;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A cube of 4×4×4 chunks: the unit of the history index. An index row holds a cell, a segment and a
 * bit for each of the cell's chunks, which keeps the index small when edits are scattered.
 */
public record HistoryCell(int dimension, int x, int y, int z) {
  /** Chunks sorted by these go cell by cell, so that a segment's edits fall into few cells. */
  public static final List<ToIntFunction<ChunkPos>> SORT_KEYS =
      List.of(
          ChunkPos::dimension,
          chunk -> chunk.x() >> 2,
          chunk -> chunk.z() >> 2,
          chunk -> chunk.y() >> 2,
          HistoryCell::place);

  /** The order of {@link #SORT_KEYS}. */
  public static final Comparator<ChunkPos> ORDER =
      SORT_KEYS.stream()
          .map(Comparator::comparingInt)
          .reduce(Comparator::thenComparing)
          .orElseThrow();

  public static HistoryCell of(ChunkPos chunk) {
    return new HistoryCell(chunk.dimension(), chunk.x() >> 2, chunk.y() >> 2, chunk.z() >> 2);
  }

  public boolean contains(ChunkPos chunk) {
    return chunk.y() >> 2 == y
        && chunk.z() >> 2 == z
        && chunk.x() >> 2 == x
        && chunk.dimension() == dimension;
  }

  public Box box() {
    return new Box(dimension, x << 6, y << 6, z << 6, x << 6 | 63, y << 6 | 63, z << 6 | 63);
  }

  /** Returns a chunk's bit in its cell's mask. */
  public static long bit(ChunkPos chunk) {
    return 1L << place(chunk);
  }

  private static int place(ChunkPos chunk) {
    return (chunk.x() & 3) << 4 | (chunk.z() & 3) << 2 | (chunk.y() & 3);
  }
}
