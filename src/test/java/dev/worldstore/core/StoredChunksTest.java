package dev.worldstore.core;

import static dev.worldstore.StoredChunk.Origin.CHANGED;
import static dev.worldstore.StoredChunk.Origin.GENERATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkFacts;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class StoredChunksTest {
  private static final int SIDE = 48;
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(IntStream.range(0, 256).mapToObj(id -> "b" + id).toList());
  private static final Box CHUNK = ChunkPos.of(-1, 0, 2).box();

  @TempDir Path saves;

  private static Box bigChunk(int number) {
    int x = (number % 12 - 11) * SIDE;
    int z = (number / 12 % 12 - 6) * SIDE;
    int y = (number / 144 - 5) * SIDE;
    return Box.of(x, y, z, x + SIDE - 1, y + SIDE - 1, z + SIDE - 1);
  }

  /** Ground below a slope, air above it, and one block that tells the chunks apart. */
  private static void generate(int number, byte[] blocks) {
    int height = number / 144 < 5 ? SIDE : 0;
    Arrays.fill(blocks, (byte) (height > 0 ? 200 : 0));
    if (number / 144 == 5) {
      for (int i = 0; i < SIDE * SIDE * 20; i++) {
        blocks[i] = (byte) (i / (SIDE * SIDE) < (i % SIDE + number % 7) / 4 ? 1 + i % 2 : 0);
      }
    }
    blocks[number * 71] = (byte) (number % 255 + 1);
  }

  @Test
  void aRefusedLayer_leavesNoNameBehind() {
    try (World world = Worlds.open(saves)) {
      Change change = world.change("a");
      assertThatThrownBy(() -> change.putLayer(Box.of(1, 0, 0, 16, 15, 15), "heat", new byte[4096]))
          .hasMessageContaining("multiples of 16");
      assertThat(change.commit()).as("an empty change takes no revision").isZero();
    }
  }

  @Test
  @Tag("slow")
  void aGameWithLargeChunks_saves1440OnQuitting() {
    byte[] blocks = new byte[SIDE * SIDE * SIDE];
    try (World world = Worlds.open(saves, OPTIONS.withCacheBytes(1 << 20))) {
      for (int number = 0; number < 1440; number++) {
        generate(number, blocks);
        world.change("quit").putChunks(bigChunk(number), blocks, CHANGED).commit();
      }
      world.flush();
      assertThat(world.stats().cacheBytes()).isLessThanOrEqualTo(1 << 20);
      assertThat(world.stats().queuedBytes()).isZero();
    }
    byte[] loaded = new byte[blocks.length];
    try (World world = Worlds.open(saves, OPTIONS)) {
      assertThat(world.info().storedChunks()).isEqualTo(1440 * 27);
      for (int number = 0; number < 1440; number++) {
        generate(number, blocks);
        assertThat(world.readBlocks(bigChunk(number)).copyTo(loaded)).isEmpty();
        assertThat(Arrays.mismatch(loaded, blocks))
            .as("first difference in chunk %d", number)
            .isEqualTo(-1);
      }
    }
  }

  @Test
  void aUniformChunkIsTiny_andAnUnchangedOneWritesNothing() {
    ManualClock clock = new ManualClock();
    short[] blocks = new short[ChunkPos.VOLUME];
    String everything = "SELECT * FROM stored_chunks, (SELECT sum(items) FROM journal_redo) redo";
    try (World world = Worlds.open(saves, OPTIONS.withClock(clock))) {
      world.change("a").putChunks(CHUNK, blocks, GENERATED).commit();
      assertThat(
              Worlds.rows(
                  world,
                  "SELECT chunk_x, chunk_y, chunk_z, saved_at, state, bytes <= 5 FROM stored_chunks"))
          .containsExactly("-1|0|2|2026-01-02T03:04:05Z|generated|1");
      blocks[77] = 3;
      clock.advance(Duration.ofHours(1));
      world
          .change("a")
          .putChunks(CHUNK, blocks, CHANGED)
          .putLayer(CHUNK, "light", new byte[ChunkPos.VOLUME])
          .commit();
    }
    Instant changed = clock.instant();
    clock.advance(Duration.ofHours(1));
    try (World world = Worlds.open(saves, OPTIONS.withClock(clock))) {
      List<String> before = Worlds.rows(world, everything);
      world
          .change("a")
          .putChunks(CHUNK, blocks, CHANGED)
          .putLayer(CHUNK, "light", new byte[ChunkPos.VOLUME])
          .commit();
      assertThat(Worlds.rows(world, everything)).isEqualTo(before);
      assertThat(world.readBlocks(CHUNK).storedChunks().values())
          .containsExactly(new ChunkFacts(CHANGED, changed));
    }
  }

  @Test
  void oneCall_givesAColumnWithBlocksEditsLayersAndRecords() {
    RecordType<Position> cows = RecordType.json("cow", 1, Position.class).withPosition(at -> at);
    RecordType<String> signs = RecordType.json("sign", 1, String.class);
    Box column = Box.column(-1, 2, 0, 31);
    int[] blocks = new int[ChunkPos.VOLUME];
    Arrays.fill(blocks, 7);
    byte[] light = new byte[ChunkPos.VOLUME];
    light[1] = 15;
    try (World world = Worlds.open(saves, OPTIONS)) {
      world
          .change("a")
          .setBlock(-16, 0, 32, 1)
          .putChunks(CHUNK, blocks, GENERATED)
          .setBlock(-15, 0, 32, 2)
          .commit();
      world.flush();
      world
          .change("a")
          .putLayer(CHUNK, "light", light)
          .attach(signs, BlockPos.of(-15, 0, 32), "hi")
          .put(cows, "in", Position.of(-0.001, 31.9, 32))
          .put(cows, "out", Position.of(0, 5, 32))
          .commit();
      light[1] = 0;

      Area area = world.readAsync(same -> same.readArea(column)).join();
      int[] loaded = new int[2 * ChunkPos.VOLUME];
      byte[] loadedLight = new byte[loaded.length];
      assertThat(area.copyTo(loaded)).containsExactly(ChunkPos.of(-1, 1, 2));
      assertThat(area.copyLayerTo("light", loadedLight)).containsExactly(ChunkPos.of(-1, 1, 2));
      assertThat(List.of(loaded[0], loaded[1], loaded[4096], (int) loadedLight[1]))
          .containsExactly(7, 2, World.NO_BLOCK, 15);
      assertThat(area.records(cows)).containsOnlyKeys("in");
      assertThat(area.attached(signs)).isEqualTo(Map.of(BlockPos.of(-15, 0, 32), "hi"));
      assertThat(area.revision()).isEqualTo(2);
    }
  }

  @Test
  void aBadPut_isRefusedWhole() {
    try (World world = Worlds.open(saves, OPTIONS)) {
      Change change = world.change("a");
      int[] blocks = new int[2 * ChunkPos.VOLUME];
      assertThatThrownBy(() -> change.putChunks(Box.column(0, 0, 1, 32), blocks, CHANGED))
          .hasMessageContaining("multiples of 16");
      assertThatThrownBy(() -> change.putChunks(CHUNK, blocks, CHANGED))
          .hasMessageContaining("8192 cells");
      for (int bad : List.of(256, World.NO_BLOCK)) {
        blocks[8191] = bad;
        assertThatThrownBy(() -> change.putChunks(Box.column(0, 0, 0, 31), blocks, CHANGED))
            .isInstanceOf(WorldStoreException.Invalid.class);
      }
      assertThat(change.commit()).isZero();
      Change layers = world.change("a");
      IntStream.range(0, 32)
          .forEach(i -> layers.putLayer(CHUNK, "l" + i, new byte[ChunkPos.VOLUME]));
      assertThatThrownBy(() -> layers.putLayer(CHUNK, "more", new byte[ChunkPos.VOLUME]))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
    }
  }
}
