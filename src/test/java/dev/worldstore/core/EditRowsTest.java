package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("contract")
class EditRowsTest {
  private static final String BLOCKS = "SELECT x, y, z, block FROM block_edits ORDER BY y, z, x";
  private static final String ROW_BYTES = "SELECT length(data) FROM edit_rows";

  @TempDir Path saves;

  @ParameterizedTest
  @CsvSource({
    "1, 255, 3",
    "255, 255, 3",
    "256, 255, 3",
    "257, 255, 3",
    "4096, 255, 3",
    "1, 256, 4",
    "256, 256, 4",
    "257, 256, 4",
    "4096, 256, 4"
  })
  void aRowOfEitherWidth_readsTheSameInTheView(int runs, int highestId, int width) {
    try (World world = Worlds.open(saves)) {
      IntStream.rangeClosed(1, highestId).forEach(id -> world.blockId("b" + id));
      Change change = world.change("a");
      List<String> expected = new ArrayList<>();
      for (int cell = 0; cell < runs; cell++) {
        String name = "b" + (highestId - cell % 7);
        change.setBlock(cell % 16, cell / 256, cell / 16 % 16, world.blockId(name));
        expected.add(cell % 16 + "|" + cell / 256 + "|" + cell / 16 % 16 + "|" + name);
      }
      change.commit();
      assertThat(Worlds.rows(world, ROW_BYTES)).containsExactly("" + (1 + width * runs));
      assertThat(Worlds.rows(world, BLOCKS)).isEqualTo(expected);
      Worlds.assertConsistent(world);
      assertThat(Sqlite3.query(Worlds.database(saves), BLOCKS)).isEqualTo(expected);
    }
  }

  @Test
  void aLongBlockList_leavesSmallIdsToTheBlocksInUse() {
    List<String> names = IntStream.range(0, 20_000).mapToObj(id -> "b" + id).toList();
    WorldOptions options = WorldOptions.defaults().withBlocks(names);
    for (int x = 0; x < 2; x++) {
      try (World world = Worlds.open(saves, options)) {
        world.change("a").fill(Box.of(x, 0, 0, x, 0, 0), 19_999 - x).commit();
        assertThat(Worlds.rows(world, ROW_BYTES)).containsExactly("" + (4 + 3 * x));
      }
    }
    try (World world = Worlds.open(saves, options)) {
      int[] cells = new int[ChunkPos.VOLUME];
      world.readBlocks(ChunkPos.of(0, 0, 0).box()).applyEditsTo(cells);
      assertThat(cells).startsWith(19_999, 19_998, 0);
    }
  }
}
