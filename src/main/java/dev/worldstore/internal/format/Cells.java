package dev.worldstore.internal.format;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A cell is a block's place in its chunk: {@code x + 16 * z + 256 * y}. */
public final class Cells {
  public static final int COUNT = ChunkPos.VOLUME;

  private Cells() {}

  public static int of(int x, int y, int z) {
    return (y & 15) << 8 | (z & 15) << 4 | (x & 15);
  }

  public static int of(BlockPos block) {
    return of(block.x(), block.y(), block.z());
  }

  /** Returns whether a chunk shares any cell with a box. */
  public static boolean touch(Box box, ChunkPos chunk) {
    return chunk.dimension() == box.dimension()
        && chunk.x() >= box.minX() >> 4
        && chunk.x() <= box.maxX() >> 4
        && chunk.y() >= box.minY() >> 4
        && chunk.y() <= box.maxY() >> 4
        && chunk.z() >= box.minZ() >> 4
        && chunk.z() <= box.maxZ() >> 4;
  }

  /** Returns the first of the cells that a chunk shares with a box. */
  public static int firstIn(Box box, ChunkPos chunk) {
    return of(
        Math.max(box.minX(), chunk.x() << 4),
        Math.max(box.minY(), chunk.y() << 4),
        Math.max(box.minZ(), chunk.z() << 4));
  }

  /** Returns the last of the cells that a chunk shares with a box. */
  public static int lastIn(Box box, ChunkPos chunk) {
    return of(
        Math.min(box.maxX(), chunk.x() << 4 | 15),
        Math.min(box.maxY(), chunk.y() << 4 | 15),
        Math.min(box.maxZ(), chunk.z() << 4 | 15));
  }

  public static int x(ChunkPos chunk, int cell) {
    return chunk.x() << 4 | (cell & 15);
  }

  public static int y(ChunkPos chunk, int cell) {
    return chunk.y() << 4 | cell >> 8;
  }

  public static int z(ChunkPos chunk, int cell) {
    return chunk.z() << 4 | (cell >> 4 & 15);
  }

  public static BlockPos block(ChunkPos chunk, int cell) {
    return new BlockPos(chunk.dimension(), x(chunk, cell), y(chunk, cell), z(chunk, cell));
  }

  /** Returns the key of a block's column of chunks. */
  public static ChunkPos column(BlockPos block) {
    return new ChunkPos(block.dimension(), block.x() >> 4, 0, block.z() >> 4);
  }

  /** Returns the values of a map by {@link #column} whose columns a box touches. */
  public static <V> List<V> inColumns(Map<ChunkPos, V> byColumn, Box box) {
    Box flat = new Box(box.dimension(), box.minX(), 0, box.minZ(), box.maxX(), 0, box.maxZ());
    Collection<ChunkPos> columns =
        flat.chunkCount() < byColumn.size() ? flat.chunks() : byColumn.keySet();
    return columns.stream()
        .filter(column -> touch(flat, column))
        .map(byColumn::get)
        .filter(Objects::nonNull)
        .toList();
  }
}
