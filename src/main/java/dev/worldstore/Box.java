package dev.worldstore;

import java.util.ArrayList;
import java.util.List;

/**
 * The blocks between two corners, both included. A plain value.
 *
 * <p>An array that covers a box runs along x first, then z, then y: see {@link #index}.
 */
public record Box(int dimension, int minX, int minY, int minZ, int maxX, int maxY, int maxZ) {
  /**
   * Makes a box.
   *
   * @throws WorldStoreException.Invalid if its minimum lies above its maximum
   */
  public Box {
    if (minX > maxX || minY > maxY || minZ > maxZ) {
      throw new WorldStoreException.Invalid(
          "A box's minimum lies above its maximum; Box.of takes corners in any order");
    }
  }

  /** Returns the box in dimension 0 between two corners, given in any order. */
  public static Box of(int x1, int y1, int z1, int x2, int y2, int z2) {
    return new Box(
        0,
        Math.min(x1, x2),
        Math.min(y1, y2),
        Math.min(z1, z2),
        Math.max(x1, x2),
        Math.max(y1, y2),
        Math.max(z1, z2));
  }

  /** Returns the box of one block. */
  public static Box of(BlockPos at) {
    return new Box(at.dimension(), at.x(), at.y(), at.z(), at.x(), at.y(), at.z());
  }

  /**
   * Returns a column of chunks in dimension 0, between two block heights.
   *
   * @throws WorldStoreException.Invalid if there is no such chunk, or {@code minY} is the higher
   */
  public static Box column(int chunkX, int chunkZ, int minY, int maxY) {
    Box base = ChunkPos.of(chunkX, 0, chunkZ).box();
    return new Box(0, base.minX, minY, base.minZ, base.maxX, maxY, base.maxZ);
  }

  /** Returns the same box in another dimension. */
  public Box inDimension(int dimension) {
    return new Box(dimension, minX, minY, minZ, maxX, maxY, maxZ);
  }

  /** Returns the number of blocks, or {@link Long#MAX_VALUE} if there are more than that. */
  public long volume() {
    return product((long) maxX - minX + 1, (long) maxY - minY + 1, (long) maxZ - minZ + 1);
  }

  /** Returns the number of chunks that the box touches, or at most {@link Long#MAX_VALUE}. */
  public long chunkCount() {
    return product(span(minX, maxX), span(minY, maxY), span(minZ, maxZ));
  }

  /**
   * Returns the chunks that the box touches, in their natural order.
   *
   * @throws WorldStoreException.LimitExceeded if there are more than 1,048,576
   */
  public List<ChunkPos> chunks() {
    if (chunkCount() > 1 << 20) {
      throw new WorldStoreException.LimitExceeded(this + " touches more than 1,048,576 chunks");
    }
    List<ChunkPos> chunks = new ArrayList<>((int) chunkCount());
    for (int x = minX >> 4; x <= maxX >> 4; x++) {
      for (int z = minZ >> 4; z <= maxZ >> 4; z++) {
        for (int y = minY >> 4; y <= maxY >> 4; y++) {
          chunks.add(new ChunkPos(dimension, x, y, z));
        }
      }
    }
    return chunks;
  }

  /** Returns whether the box holds this block of its dimension. */
  public boolean contains(int x, int y, int z) {
    return x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ;
  }

  /** Returns whether the box holds this block. */
  public boolean contains(BlockPos at) {
    return at.dimension() == dimension && contains(at.x(), at.y(), at.z());
  }

  /**
   * Returns a block's place in an array that covers the box: {@code x + sizeX * (z + sizeZ * y)}.
   * The block must be in the box; that is not checked.
   */
  public int index(int x, int y, int z) {
    return (x - minX) + (maxX - minX + 1) * ((z - minZ) + (maxZ - minZ + 1) * (y - minY));
  }

  private static long span(int min, int max) {
    return (max >> 4) - (min >> 4) + 1L;
  }

  private static long product(long a, long b, long c) {
    return (double) a * b * c >= 0x1p62 ? Long.MAX_VALUE : a * b * c;
  }
}
