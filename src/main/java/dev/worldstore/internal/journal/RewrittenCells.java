package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Some cells for each chunk and change of a batch. A set of bits for each would take ten times the
 * memory that a change of one block has in the queue, so only the words with a bit set are kept.
 */
final class RewrittenCells {
  private static final int WORDS_IN_A_CHUNK = Cells.COUNT / Integer.SIZE;

  /** Each long has a word's bits in its low half, and its change and place in the high half. */
  private static final class Words {
    long[] words = new long[2];
    int size;

    void add(int place, int bit) {
      if (size == words.length) {
        merge();
        words = Arrays.copyOf(words, Math.max(words.length, 2 * size));
      }
      words[size++] = (long) place << Integer.SIZE | 1L << bit;
    }

    private void merge() {
      Arrays.sort(words);
      size = 1;
      for (int i = 1; i < words.length; i++) {
        if (words[i] >>> Integer.SIZE == words[size - 1] >>> Integer.SIZE) {
          words[size - 1] |= words[i];
        } else {
          words[size++] = words[i];
        }
      }
    }
  }

  private final Map<ChunkPos, Words> byChunk = new HashMap<>();

  void add(ChunkPos chunk, int change, int cell) {
    byChunk
        .computeIfAbsent(chunk, unused -> new Words())
        .add(change * WORDS_IN_A_CHUNK + cell / Integer.SIZE, cell % Integer.SIZE);
  }

  /** Returns a chunk's cells by change. */
  Map<Integer, BitSet> in(ChunkPos chunk) {
    Words found = byChunk.isEmpty() ? null : byChunk.get(chunk);
    if (found == null) {
      return Map.of();
    }
    Map<Integer, BitSet> byChange = new HashMap<>();
    for (int i = 0; i < found.size; i++) {
      int place = (int) (found.words[i] >>> Integer.SIZE);
      BitSet cells = byChange.computeIfAbsent(place / WORDS_IN_A_CHUNK, unused -> new BitSet());
      for (int bits = (int) found.words[i]; bits != 0; bits &= bits - 1) {
        cells.set(place % WORDS_IN_A_CHUNK * Integer.SIZE + Integer.numberOfTrailingZeros(bits));
      }
    }
    return byChange;
  }
}
