package dev.worldstore.bench.workload;

import dev.worldstore.ChunkPos;

/**
 * Positions packed into numbers. A chunk's key has 18 bits for each of x and z and 12 for y; a
 * block's key is that and 12 bits for its cell. A run is a cell, a length along x and a block.
 */
public final class Keys {
  public static final int CELLS = 4096;

  private Keys() {}

  /** Returns the key of the chunk that holds a block. */
  public static long chunk(int x, int y, int z) {
    return ((x >> 4) + (1L << 17)) << 30 | ((z >> 4) + (1L << 17)) << 12 | ((y >> 4) + (1L << 11));
  }

  public static ChunkPos position(long chunk) {
    return ChunkPos.of(
        (int) (chunk >> 30) - (1 << 17),
        (int) (chunk & 0xfff) - (1 << 11),
        (int) (chunk >> 12 & 0x3ffff) - (1 << 17));
  }

  public static int cell(int x, int y, int z) {
    return (y & 15) << 8 | (z & 15) << 4 | (x & 15);
  }

  public static long block(long chunk, int cell) {
    return chunk << 12 | cell;
  }

  public static int run(int cell, int length, int block) {
    return cell << 20 | (length - 1) << 16 | block;
  }

  public static int runStart(int run) {
    return run >>> 20;
  }

  /** Returns the cell after a run's last. */
  public static int runEnd(int run) {
    return (run >>> 20) + (run >> 16 & 15) + 1;
  }

  public static int runBlock(int run) {
    return run & 0xffff;
  }
}
