package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short cuts that make edits fast must not change what is saved. */
class HotPathsTest {
  private static final WorldOptions LISTED =
      WorldOptions.defaults().withBlocks(List.of("air", "stone", "wood")).withBackups(false);

  @TempDir Path saves;

  @Test
  void aBatchOfManySegments_isJournalledWholeAndInOrder() {
    Box box = Box.of(0, 0, 0, 31, 31, 31);
    try (World world = Worlds.open(saves, LISTED)) {
      Runnable resume = Worlds.stall(world);
      for (int round = 0; round < 3; round++) {
        Change change = world.change("builder");
        int[] blocks = stripes(box, round);
        for (int i = 0; i < blocks.length; i++) {
          change.setBlock(i % 32, i / 1024, i / 32 % 32, blocks[i]);
        }
        change.commit();
      }
      resume.run();
      world.flush();
      assertThat(world.stats().largestBatchChanges()).isEqualTo(3);
      for (int round = 0; round < 3; round++) {
        int[] then = new int[(int) box.volume()];
        world.history().readBlocks(box, round + 1).copyTo(then);
        assertThat(then).isEqualTo(stripes(box, round));
      }
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  /** No two neighbours are alike, so each block is a run of its own. */
  private static int[] stripes(Box box, int shift) {
    return IntStream.range(0, (int) box.volume()).map(i -> (i + shift) % 3).toArray();
  }

  @Test
  void changesBuiltSideBySide_shareNoArray() {
    try (World world = Worlds.open(saves, LISTED)) {
      world.change("first").setBlock(0, 0, 0, 0).commit();
      Change slow = world.change("slow").setBlock(0, 1, 0, 1);
      world.change("abandoned").setBlock(0, 2, 0, 2);
      Change handedOver = world.change("handed over").setBlock(0, 3, 0, 2);
      CompletableFuture.runAsync(handedOver::commit).join();
      world.change("quick").setBlock(0, 4, 0, 0).commit();
      slow.setBlock(0, 5, 0, 1).commit();
      world.change("last").setBlock(0, 6, 0, 2).commit();

      int[] column = new int[7];
      world.readBlocks(Box.of(0, 0, 0, 0, 6, 0)).copyTo(column);
      assertThat(column).containsExactly(0, 1, World.NO_BLOCK, 2, 0, 1, 2);
    }
  }

  @Test
  void runsOfEdits_areCutAtTheBoxEvenAtTheLastCoordinate() {
    int max = Integer.MAX_VALUE;
    try (World world = Worlds.open(saves, LISTED)) {
      world.change("builder").fill(Box.of(max - 20, 0, 0, max, 1, 0), 2).commit();
      for (int end : List.of(max, max - 3)) {
        byte[] row = new byte[end - (max - 22) + 1];
        int laid = world.readBlocks(Box.of(max - 22, 0, 0, end, 0, 0)).applyEditsTo(row);

        byte[] expected = new byte[row.length];
        Arrays.fill(expected, 2, row.length, (byte) 2);
        assertThat(row).isEqualTo(expected);
        assertThat(laid).isEqualTo(row.length - 2);
      }
    }
  }
}
