package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.util.Threads;
import java.util.List;

/**
 * Has another thread encode a large batch's stored blocks while the writer saves it. The writer
 * never waits for that: what it finds not yet encoded, it encodes itself.
 */
final class EncodeAhead implements AutoCloseable {
  private static final int FEWEST_WRITES = 64;

  private volatile boolean closed;

  EncodeAhead(List<Effect.OnChunk> writes) {
    if (writes.size() >= FEWEST_WRITES) {
      Threads.ENCODERS.offer(() -> encode(writes));
    }
  }

  private void encode(List<Effect.OnChunk> writes) {
    // From the far end, so that the two seldom take the same chunk at once.
    for (int i = writes.size() - 1; i >= 0 && !closed; i--) {
      if (writes.get(i) instanceof Effect.PutBlocks put) {
        put.blocks().encoded();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
