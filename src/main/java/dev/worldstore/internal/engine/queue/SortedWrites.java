package dev.worldstore.internal.engine.queue;

import dev.worldstore.ChunkPos;
import java.util.Arrays;
import java.util.List;

/** A sealed batch's writes to blocks and stored chunks, by chunk. */
public final class SortedWrites {
  private final List<ChunkPos> chunks;
  private final int[] starts;
  private final long[] writes;

  SortedWrites(List<ChunkPos> chunks, int[] starts, long[] writes) {
    this.chunks = chunks;
    this.starts = starts;
    this.writes = writes;
  }

  public List<ChunkPos> chunks() {
    return chunks;
  }

  /** Returns the {@link Write}s of the chunk at an index of {@link #chunks}, oldest first. */
  public long[] of(int chunk) {
    return Arrays.copyOfRange(writes, starts[chunk], starts[chunk + 1]);
  }
}
