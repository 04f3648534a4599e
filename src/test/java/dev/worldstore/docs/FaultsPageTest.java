package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Compaction;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultsPageTest {
  @Test
  void compactingARunningGame(@TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      int stone = world.blockId("stone");
      world.change("a").setBlock(0, 0, 0, stone).setBlock(500, 0, 0, stone).commit();
      Box arena = Box.of(-64, 0, -64, 63, 255, 63);

      Compaction compaction = world.care().compaction().dropOutside(arena).dropGenerated();
      long chunks = compaction.preview().droppedChunks();
      long bytes = compaction.run().bytesAfter();

      assertThat(chunks).isEqualTo(1);
      assertThat(bytes).isPositive();
      assertThat(world.editedChunks(null, 9)).hasSize(1);
    }
  }
}
