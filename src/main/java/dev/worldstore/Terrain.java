package dev.worldstore;

/**
 * The game's generator, implemented by the game: what lies under the edits where no chunk is
 * stored. Answers are block ids, or {@link World#NO_BLOCK}.
 *
 * <p><b>Threads.</b> The writer and every reading thread call it, so it must be pure and
 * thread-safe.
 *
 * <p><b>Blocking.</b> Readers wait for it. The writer waits about three seconds for a chunk, and
 * then saves without it until it answers: edits are kept, and the game gets a {@link Warning}.
 *
 * <p><b>Failures.</b> What it throws reaches a reader. Whatever it throws on the writer, the edit
 * is kept and the game gets a {@link Warning}.
 */
@FunctionalInterface
public interface Terrain {
  /** Returns a generator that works a chunk at a time as a terrain. */
  static Terrain ofChunks(ByChunk generator) {
    return generator;
  }

  /** Returns the generated block at one position. */
  int blockAt(int dimension, int x, int y, int z);

  /** Fills 4,096 cells, at {@code x + 16 * z + 256 * y}, with a chunk's generated blocks. */
  default void fill(ChunkPos chunk, int[] blocks) {
    Box box = chunk.box();
    for (int i = 0; i < ChunkPos.VOLUME; i++) {
      blocks[i] =
          blockAt(
              chunk.dimension(),
              box.minX() + (i & 15),
              box.minY() + (i >> 8),
              box.minZ() + (i >> 4 & 15));
    }
  }

  /**
   * A generator that works a chunk at a time; implemented by the game. The store then never asks it
   * for single blocks.
   */
  interface ByChunk extends Terrain {
    @Override
    void fill(ChunkPos chunk, int[] blocks);

    @Override
    default int blockAt(int dimension, int x, int y, int z) {
      ChunkPos chunk = new BlockPos(dimension, x, y, z).chunk();
      int[] blocks = new int[ChunkPos.VOLUME];
      fill(chunk, blocks);
      return blocks[chunk.box().index(x, y, z)];
    }
  }
}
