package dev.worldstore.internal.journal;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;

/**
 * Bounds the memory that a page of decoded changes takes. A few kilobytes of rows can unpack to
 * gigabytes, in a forged save or where a real change clears a great many edits.
 */
final class PageBudget {
  private static final long BYTES = Runtime.getRuntime().maxMemory() / 3;
  private static final int CHANGE_BYTES = 384;
  private static final int EFFECT_BYTES = 128;
  private static final int CHUNK_BYTES = 48;

  /** A run takes 20 bytes, in arrays that grow by doubling. */
  private static final int RUN_BYTES = 40;

  private final long first;
  private final ByteSink encoded = new ByteSink();
  private long used;

  PageBudget(long first, long last) {
    this.first = first;
    spend(Math.min(last - first, BYTES) * CHANGE_BYTES);
  }

  void addRun(boolean inNewChunk) {
    spend(RUN_BYTES + (inNewChunk ? CHUNK_BYTES : 0));
  }

  void add(Effect effect) {
    EffectCodec.write(encoded.clear(), effect);
    spend(EFFECT_BYTES + (long) encoded.size());
  }

  private void spend(long bytes) {
    used += bytes;
    if (used > BYTES) {
      throw new WorldStoreException.LimitExceeded(
          "The journal's entry for revision "
              + first
              + " unpacks to more than "
              + (BYTES >> 20)
              + " MiB, a third of the heap");
    }
  }
}
