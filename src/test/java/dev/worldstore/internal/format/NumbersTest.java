package dev.worldstore.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NumbersTest {
  /** Each power of two, its neighbours and their negatives. */
  private static final long[] EDGES =
      IntStream.range(0, Long.SIZE)
          .mapToLong(bit -> 1L << bit)
          .flatMap(power -> LongStream.of(power - 1, power, power + 1, -power))
          .toArray();

  @Test
  void aNumber_takesTheFewestBytesAndReadsBack() {
    for (long value : EDGES) {
      byte[] bytes = new ByteSink(0).unsigned(value).toArray();
      assertThat(bytes).hasSize((Long.SIZE - Long.numberOfLeadingZeros(value | 1) + 6) / 7);
      assertThat(new ByteSource(bytes, "A number").unsigned()).isEqualTo(value);
    }
  }
}
