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

  @Test
  void aColumn_isItsNumbersOneByOne() {
    ByteSink oneByOne = new ByteSink();
    for (int i = 0; i < EDGES.length; i++) {
      oneByOne.signed(EDGES[i] - (i == 0 ? 5 : EDGES[i - 1]));
    }
    LongStream.of(EDGES).forEach(value -> oneByOne.unsigned(value >> 16 & 0xffff));
    ByteSink columns = new ByteSink(0).differences(EDGES, EDGES.length, 0, 5);
    assertThat(columns.shorts(EDGES, EDGES.length, 16).toArray()).isEqualTo(oneByOne.toArray());
  }
}
