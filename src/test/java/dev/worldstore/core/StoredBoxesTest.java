package dev.worldstore.core;

import static dev.worldstore.StoredChunk.Origin.CHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way out of a stored chunk gives what went in, whichever encoding holds it. */
@Tag("contract")
class StoredBoxesTest {
  private static final Box ALL = Box.of(-16, -32, 16, 15, 15, 47);
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults()
          .withBlocks(IntStream.range(0, 1000).mapToObj(id -> "b" + id).toList());

  @TempDir Path saves;

  @ParameterizedTest
  @ValueSource(ints = {3, 256, 1000})
  void anyBoxReadsBack(int kinds) {
    Random random = new Random(kinds);
    int[] blocks = terrain(random, kinds);
    byte[] light = lowBytes(terrain(random, 256));
    try (World world = Worlds.open(saves, OPTIONS)) {
      world.change("a").putChunks(ALL, blocks, CHANGED).putLayer(ALL, "light", light).commit();
      world.change("a").setBlock(-3, -20, 20, 2).commit();
      blocks[ALL.index(-3, -20, 20)] = 2;
      assertReadsBack(world, random, kinds, blocks, light);
    }
    for (int round = 0; round < 2; round++) {
      try (World world = Worlds.open(saves, OPTIONS)) {
        assertReadsBack(world, random, kinds, blocks, light);
        assertThat(world.care().verify().problems()).isEmpty();
        world.care().compaction().dense().run();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 256, 257, 768})
  void idsWithTheSameLowByteStayApart_inPlanesThatRepeat(int kinds) {
    Box box = ChunkPos.of(0, 0, 0).box();
    int[] blocks = new int[ChunkPos.VOLUME];
    for (int cell = 0; cell < blocks.length; cell++) {
      // Each plane comes twice, and neighbours are 256 ids apart.
      int kind = (cell / 512 * 256 + cell % 256) % kinds;
      blocks[cell] = kind % 3 * 256 + kind / 3;
    }
    try (World world = Worlds.open(saves, OPTIONS)) {
      world.change("a").putChunks(box, blocks, CHANGED).commit();
      world.flush();

      int[] read = new int[ChunkPos.VOLUME];
      world.readBlocks(box).copyTo(read);
      assertThat(read).isEqualTo(blocks);
    }
  }

  @Test
  void anIdThatDoesNotFitAByteIsRefused() {
    Box box = ChunkPos.of(0, 0, 0).box();
    int[] blocks = new int[ChunkPos.VOLUME];
    blocks[700] = 256;
    try (World world = Worlds.open(saves, OPTIONS)) {
      world.change("a").putChunks(box, blocks, CHANGED).commit();
      world.flush();
      assertThatThrownBy(() -> world.readBlocks(box).copyTo(new byte[ChunkPos.VOLUME]))
          .hasMessageContaining("256 does not fit");
    }
  }

  private static void assertReadsBack(
      World world, Random random, int kinds, int[] blocks, byte[] light) {
    for (int round = 0; round < 12; round++) {
      Box box = round == 0 ? ALL : someOf(random);
      int[] expected = new int[(int) box.volume()];
      byte[] expectedLight = new byte[expected.length];
      for (int y = box.minY(); y <= box.maxY(); y++) {
        for (int z = box.minZ(); z <= box.maxZ(); z++) {
          int from = ALL.index(box.minX(), y, z);
          int width = box.maxX() - box.minX() + 1;
          System.arraycopy(blocks, from, expected, box.index(box.minX(), y, z), width);
          System.arraycopy(light, from, expectedLight, box.index(box.minX(), y, z), width);
        }
      }
      Blocks read = world.readBlocks(box);
      int[] ints = new int[expected.length];
      byte[] bytes = new byte[expected.length];
      assertThat(read.copyTo(ints)).isEmpty();
      assertThat(Arrays.mismatch(ints, expected)).isEqualTo(-1);
      assertThat(read.copyLayerTo("light", bytes)).isEmpty();
      assertThat(Arrays.mismatch(bytes, expectedLight)).isEqualTo(-1);
      if (kinds <= 256) {
        assertThat(read.copyTo(bytes)).isEmpty();
        assertThat(Arrays.mismatch(bytes, lowBytes(expected))).isEqualTo(-1);
      }
      assertPalette(world, box.chunks().get(0));
    }
  }

  private static void assertPalette(World world, ChunkPos chunk) {
    Blocks read = world.readBlocks(chunk.box());
    short[] indexes = new short[ChunkPos.VOLUME];
    int[] palette = read.palette(chunk, indexes);
    int[] cells = new int[ChunkPos.VOLUME];
    read.copyTo(cells);
    assertThat(IntStream.range(0, cells.length)).allMatch(i -> palette[indexes[i]] == cells[i]);
  }

  private static Box someOf(Random random) {
    int x = ALL.minX() + random.nextInt(32);
    int y = ALL.minY() + random.nextInt(48);
    int z = ALL.minZ() + random.nextInt(32);
    return Box.of(
        x,
        y,
        z,
        random.nextInt(x, ALL.maxX() + 1),
        random.nextInt(y, ALL.maxY() + 1),
        random.nextInt(z, ALL.maxZ() + 1));
  }

  /** Chunks with many short runs at the bottom, few in the middle, and none at the top. */
  private static int[] terrain(Random random, int kinds) {
    int[] cells = new int[(int) ALL.volume()];
    int third = cells.length / 3;
    for (int run = 0; run < 3000; run++) {
      int start = random.nextInt(third - 8) + (run % 20 == 0 ? third : 0);
      Arrays.fill(cells, start, start + 1 + random.nextInt(4), random.nextInt(kinds));
    }
    return cells;
  }

  private static byte[] lowBytes(int[] ids) {
    byte[] bytes = new byte[ids.length];
    for (int i = 0; i < ids.length; i++) {
      bytes[i] = (byte) ids[i];
    }
    return bytes;
  }
}
