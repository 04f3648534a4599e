package dev.worldstore.internal.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChunkWatchersTest {
  @Test
  void eachWatchHearsExactlyTheWritesSinceItBegan() {
    Random random = new Random(5);
    ChunkWatchers chunk = new ChunkWatchers();
    Map<ChunkWatchers.Watch, BitSet> expected = new LinkedHashMap<>();
    for (int step = 0; step < 3000; step++) {
      if (random.nextInt(20) == 0) {
        expected.put(chunk.add(), new BitSet());
      }
      int cell = random.nextInt(4096);
      chunk.written(Write.box(cell, cell, 1));
      expected.forEach(
          (watch, cells) -> {
            cells.set(cell);
            if (random.nextInt(300) == 0) {
              assertThat(watch.written()).isEqualTo(cells);
            }
          });
    }
    expected.forEach((watch, cells) -> assertThat(watch.written()).isEqualTo(cells));
  }
}
