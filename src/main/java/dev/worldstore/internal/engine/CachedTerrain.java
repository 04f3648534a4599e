package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.Terrain;
import dev.worldstore.internal.format.Cells;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Remembers the chunks that a generator made last, so that reading a chunk block by block generates
 * it once. They are held softly, because hundreds of worlds may share a small heap.
 */
final class CachedTerrain implements Terrain.ByChunk {
  private static final int CHUNKS = 128;

  private final Terrain generator;
  private final Map<ChunkPos, SoftReference<int[]>> recent = new LinkedHashMap<>(16, 0.75f, true);

  CachedTerrain(Terrain generator) {
    this.generator = generator;
  }

  @Override
  public int blockAt(int dimension, int x, int y, int z) {
    return generated(new ChunkPos(dimension, x >> 4, y >> 4, z >> 4))[Cells.of(x, y, z)];
  }

  @Override
  public void fill(ChunkPos chunk, int[] blocks) {
    System.arraycopy(generated(chunk), 0, blocks, 0, Cells.COUNT);
  }

  private int[] generated(ChunkPos chunk) {
    int[] blocks;
    synchronized (recent) {
      SoftReference<int[]> known = recent.get(chunk);
      blocks = known == null ? null : known.get();
    }
    if (blocks == null) {
      blocks = new int[Cells.COUNT];
      generator.fill(chunk, blocks);
      synchronized (recent) {
        recent.put(chunk, new SoftReference<>(blocks));
        if (recent.size() > CHUNKS) {
          recent.remove(recent.keySet().iterator().next());
        }
      }
    }
    return blocks;
  }
}
