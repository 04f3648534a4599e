package dev.worldstore.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.ChunkPos;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RewrittenCellsTest {
  @Test
  void givesBackTheCellsOfEachChunkAndChange() {
    Random random = new Random(1);
    int[] changes = {0, 1, 77, (1 << 23) - 1};
    RewrittenCells cells = new RewrittenCells();
    Map<ChunkPos, Map<Integer, BitSet>> expected = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      // Each chunk gets about half as many as the one before it.
      ChunkPos chunk = ChunkPos.of(Integer.numberOfTrailingZeros(random.nextInt()), 0, 0);
      int change = changes[random.nextInt(changes.length)];
      int cell = random.nextInt(ChunkPos.VOLUME);
      cells.add(chunk, change, cell);
      expected
          .computeIfAbsent(chunk, unused -> new HashMap<>())
          .computeIfAbsent(change, unused -> new BitSet())
          .set(cell);
    }
    expected.forEach((chunk, byChange) -> assertThat(cells.in(chunk)).isEqualTo(byChange));
    assertThat(cells.in(ChunkPos.of(0, 1, 0))).isEmpty();
  }
}
