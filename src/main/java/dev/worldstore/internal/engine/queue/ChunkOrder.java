package dev.worldstore.internal.engine.queue;

import dev.worldstore.ChunkPos;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/** Sorts chunks by their digits, which for a large batch is many times faster than comparing. */
final class ChunkOrder {
  private static final int DIGIT_BITS = 10;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private ChunkOrder() {}

  /** Returns the chunks' indexes in order of some keys, of which the first counts most. */
  static int[] of(List<ChunkPos> chunks, List<ToIntFunction<ChunkPos>> keys) {
    int[] order = new int[chunks.size()];
    Arrays.setAll(order, i -> i);
    int[] values = new int[order.length];
    for (int key = keys.size() - 1; key >= 0; key--) {
      ToIntFunction<ChunkPos> valueOf = keys.get(key);
      int min = Integer.MAX_VALUE;
      int max = Integer.MIN_VALUE;
      for (int i = 0; i < values.length; i++) {
        values[i] = valueOf.applyAsInt(chunks.get(i));
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
      long range = (long) max - min;
      for (int shift = 0; range >> shift > 0; shift += DIGIT_BITS) {
        order = byDigit(order, values, min, shift, (int) Math.min(range >> shift, DIGIT_MASK));
      }
    }
    return order;
  }

  /** Keeps the order of those with equal digits. */
  private static int[] byDigit(int[] order, int[] values, int min, int shift, int highest) {
    int[] starts = new int[highest + 2];
    for (int value : values) {
      starts[((value - min) >>> shift & DIGIT_MASK) + 1]++;
    }
    for (int digit = 0; digit < highest; digit++) {
      starts[digit + 1] += starts[digit];
    }
    int[] sorted = new int[order.length];
    for (int index : order) {
      sorted[starts[(values[index] - min) >>> shift & DIGIT_MASK]++] = index;
    }
    return sorted;
  }
}
