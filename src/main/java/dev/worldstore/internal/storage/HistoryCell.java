package dev.worldstore.internal.storage;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import java.util.Comparator;

/**
 * A cube of 4×4×4 chunks: the unit of the history index. An index row holds a cell, a segment and a
 * bit for each of the cell's chunks, which keeps the index small when edits are scattered.
 */
public record HistoryCell(int dimension, int x, int y, int z) {
  /** Chunks in order of their cell, so that a segment's edits fall into few cells. */
  public static final Comparator<ChunkPos> ORDER = HistoryCell::compare;

  public static HistoryCell of(ChunkPos chunk) {
    return new HistoryCell(chunk.dimension(), chunk.x() >> 2, chunk.y() >> 2, chunk.z() >> 2);
  }

  public Box box() {
    return new Box(dimension, x << 6, y << 6, z << 6, x << 6 | 63, y << 6 | 63, z << 6 | 63);
  }

  /** Returns a chunk's bit in its cell's mask. */
  public static long bit(ChunkPos chunk) {
    return 1L << ((chunk.x() & 3) << 4 | (chunk.z() & 3) << 2 | (chunk.y() & 3));
  }

  private static int compare(ChunkPos a, ChunkPos b) {
    if (a.dimension() != b.dimension() || a.x() >> 2 != b.x() >> 2) {
      return a.compareTo(b);
    }
    if (a.z() >> 2 != b.z() >> 2) {
      return Integer.compare(a.z(), b.z());
    }
    return a.y() >> 2 != b.y() >> 2 ? Integer.compare(a.y(), b.y()) : a.compareTo(b);
  }
}
