package dev.worldstore.internal.engine;

import dev.worldstore.internal.engine.queue.Batch;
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

  EncodeAhead(Batch.Sealed batch) {
    if (batch.chunkWrites().size() >= FEWEST_WRITES) {
      Threads.ENCODERS.offer(() -> encode(batch));
    }
  }

  /** It goes from the far end, so that the two threads seldom take the same thing at once. */
  private void encode(Batch.Sealed batch) {

    List<Effect.OnChunk> writes = batch.chunkWrites();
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
