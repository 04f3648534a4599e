package dev.worldstore;

/**
 * A block's position. Dimension 0 is the default one; the game numbers any others. A plain value.
 */
public record BlockPos(int dimension, int x, int y, int z) {
  /** Returns a position in dimension 0. */
  public static BlockPos of(int x, int y, int z) {
    return new BlockPos(0, x, y, z);
  }

  /** Returns the chunk that holds this block. */
  public ChunkPos chunk() {
    return new ChunkPos(dimension, x >> 4, y >> 4, z >> 4);
  }
}
