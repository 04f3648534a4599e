package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A helper resolves a large batch beside its writer, and the result is that of small batches. */
class LargeBatchTest {
  private static final int CHANGES = 20;
  private static final int SIDE_CHUNKS = 60;
  private static final String HISTORY =
      "SELECT actor, old_block, new_block, count(*) FROM block_history"
          + " GROUP BY actor, old_block, new_block ORDER BY 1, 2, 3";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesTheSameWorldAndHistory(boolean terrain, @TempDir Path one, @TempDir Path many) {
    WorldOptions plain =
        WorldOptions.defaults().withBlocks(List.of("air", "stone", "dirt")).withBackups(false);
    WorldOptions options = terrain ? plain.withTerrain((dimension, x, y, z) -> x & 1) : plain;
    try (World large = Worlds.open(one, options);
        World small = Worlds.open(many, options)) {
      for (int round = 0; round < 2; round++) {
        Runnable resume = Worlds.stall(large);
        for (int seed = round * CHANGES; seed < (round + 1) * CHANGES; seed++) {
          play(large, seed);
          play(small, seed);
          small.flush();
        }
        resume.run();
        large.savePoints().save("round" + round);
        small.savePoints().save("round" + round);
      }
      assertThat(large.stats().largestBatchChanges()).isGreaterThanOrEqualTo(CHANGES);
      assertThat(large.contentHash()).isEqualTo(small.contentHash());
      assertThat(Worlds.rows(large, HISTORY)).isEqualTo(Worlds.rows(small, HISTORY));
      assertThat(large.care().verify().problems()).isEmpty();
      Worlds.assertConsistent(large);

      large.savePoints().returnTo("round0");
      small.savePoints().returnTo("round0");
      assertThat(large.contentHash()).isEqualTo(small.contentHash());
      Worlds.assertConsistent(large);
    }
  }

  /** Twenty of these touch some 2,700 chunks, with over 256 bytes in the queue for each. */
  private static void play(World world, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Change change = world.change("actor" + seed);
    for (int i = 0; i < 250; i++) {
      int x = 16 * random.nextInt(SIDE_CHUNKS);
      int z = 16 * random.nextInt(SIDE_CHUNKS);
      int y = random.nextInt(4);
      change.fill(Box.of(x, y, z, x + 14, y, z + 9), random.nextInt(3));
    }
    int[] cells = new int[ChunkPos.VOLUME];
    Arrays.setAll(cells, cell -> (cell / 100 + seed) % 3);
    ChunkPos stored = ChunkPos.of(random.nextInt(SIDE_CHUNKS), 0, random.nextInt(SIDE_CHUNKS));
    change.putChunks(stored.box(), cells, StoredChunk.Origin.CHANGED).commit();
  }
}
