package dev.worldstore.internal.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.storage.HistoryCell;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkOrderTest {
  @ParameterizedTest
  @CsvSource({"0, 4", "1, 4", "500, 2", "500, 12", "500, 13", "500, 23", "500, 28"})
  void sortingByDigits_agreesWithComparing(int count, int bits) {
    Random random = new Random(bits);
    int[] dimensions = {Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE};
    List<ChunkPos> chunks =
        Stream.generate(
                () ->
                    new ChunkPos(
                        dimensions[random.nextInt(dimensions.length)],
                        random.nextInt() >> (32 - bits),
                        random.nextInt() >> (32 - bits),
                        random.nextInt() >> (32 - bits)))
            .limit(count)
            .toList();
    assertThat(Arrays.stream(ChunkOrder.of(chunks, HistoryCell.SORT_KEYS)).mapToObj(chunks::get))
        .isEqualTo(chunks.stream().sorted(HistoryCell.ORDER).toList());
  }
}
