package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.Terrain;
import dev.worldstore.Warning;
import dev.worldstore.internal.format.Cells;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The game's terrain, if it has one. It is set once, before the world is used. */
public final class TerrainSource {
  private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final BlockTable blocks;
  private final Consumer<Warning> warnings;
  private volatile @Nullable Terrain terrain;
  private volatile long quietUntilNanos = System.nanoTime();

  public TerrainSource(BlockTable blocks, Consumer<Warning> warnings) {
    this.blocks = blocks;
    this.warnings = warnings;
  }

  public void set(Terrain terrain) {
    this.terrain = terrain instanceof Terrain.ByChunk ? new CachedTerrain(terrain) : terrain;
  }

  public @Nullable Terrain terrain() {
    return terrain;
  }

  /** Returns what tells whether a cell of a chunk is generated as a stored id, or null if never. */
  @Nullable Probe probe(ChunkPos chunk) {
    Terrain known = terrain;
    return known == null ? null : new Probe(known, chunk);
  }

  /** Asks the terrain about one chunk. If it fails, nothing counts as generated: edits are kept. */
  final class Probe {
    private final Terrain terrain;
    private final ChunkPos chunk;
    private int @Nullable [] filled;
    private boolean failed;

    private Probe(Terrain terrain, ChunkPos chunk) {
      this.terrain = terrain;
      this.chunk = chunk;
    }

    boolean generates(int cell, int storedId) {
      try {
        return !failed && blockAt(cell) == blocks.toGame(storedId);
      } catch (Throwable e) {
        failed = true;
        if (System.nanoTime() - quietUntilNanos >= 0) {
          quietUntilNanos = System.nanoTime() + WARNING_GAP_NANOS;
          warnings.accept(
              new Warning(
                  Warning.Kind.TERRAIN_FAILED,
                  "The terrain failed in " + chunk + ", so its edits are kept as they are: " + e,
                  e));
        }
        return false;
      }
    }

    private int blockAt(int cell) {
      if (!(terrain instanceof Terrain.ByChunk)) {
        return terrain.blockAt(
            chunk.dimension(), Cells.x(chunk, cell), Cells.y(chunk, cell), Cells.z(chunk, cell));
      }
      if (filled == null) {
        filled = new int[Cells.COUNT];
        terrain.fill(chunk, filled);
      }
      return filled[cell];
    }
  }
}
