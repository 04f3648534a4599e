package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Blocks;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PaletteTest {
  private static final ChunkPos CHUNK = new ChunkPos(-1, -3, 2, 5);

  @TempDir Path saves;

  @Test
  void aPaletteHoldsTheSameBlocksAsAnArray() {
    Random random = new Random(7);
    try (World world = Worlds.open(saves)) {
      assertSameAsArray(world);
      setCorner(world);
      assertSameAsArray(world);
      // Uniform, modelled, noisy, and past 256 entries.
      for (int kinds : new int[] {1, 3, 40, 600}) {
        int[] cells = new int[ChunkPos.VOLUME];
        Arrays.setAll(
            cells, i -> world.blockId("b" + (kinds > 3 ? random.nextInt(kinds) : i / 99 % kinds)));
        world.change("a").putChunks(CHUNK.box(), cells, StoredChunk.Origin.CHANGED).commit();
        assertSameAsArray(world);
        world.flush();
        assertSameAsArray(world);
        setCorner(world);
        assertSameAsArray(world);
      }
    }
  }

  @Test
  void aLayerHasAllItsValuesOrOneOrNone() {
    try (World world = Worlds.open(saves)) {
      byte[] even = new byte[ChunkPos.VOLUME];
      Arrays.fill(even, (byte) 200);
      byte[] mixed = even.clone();
      mixed[9] = 1;
      world
          .change("a")
          .putLayer(CHUNK.box(), "even", even)
          .putLayer(CHUNK.box(), "mixed", mixed)
          .commit();
      Blocks blocks = world.readBlocks(CHUNK.box());

      blocks.layer(CHUNK, "mixed")[0] = 5;
      assertThat(blocks.layer(CHUNK, "mixed")).isEqualTo(mixed);
      assertThat(blocks.layer(CHUNK, "even")).containsExactly(200);
      assertThat(blocks.layer(CHUNK, "other")).isEmpty();
      assertThatThrownBy(() -> blocks.layer(ChunkPos.of(-3, 2, 5), "even"))
          .isInstanceOf(WorldStoreException.Invalid.class);
      assertThatThrownBy(() -> blocks.palette(CHUNK, new short[16]))
          .isInstanceOf(WorldStoreException.Invalid.class);
    }
  }

  private static void setCorner(World world) {
    world.change("a").setBlock(-1, -48, 32, 80, world.blockId("edit")).commit();
  }

  private static void assertSameAsArray(World world) {
    Blocks blocks = world.readBlocks(CHUNK.box());
    int[] expected = new int[ChunkPos.VOLUME];
    blocks.copyTo(expected);
    short[] indexes = new short[ChunkPos.VOLUME];
    int[] palette = blocks.palette(CHUNK, indexes);

    assertThat(palette).containsExactly(Arrays.stream(expected).distinct().toArray());
    assertThat(IntStream.range(0, indexes.length).map(i -> palette[indexes[i]]).toArray())
        .isEqualTo(expected);
  }
}
