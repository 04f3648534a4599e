package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Compaction;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk.Origin;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DenseCompactionTest {
  private static final int CHUNKS = 300;
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(List.of("air", "stone", "ore")).withBackups(false);

  @TempDir Path saves;

  @Test
  void onlyTheBytesChange() {
    Saves.in(saves).build("w", Worlds.SPEC, OPTIONS, DenseCompactionTest::fill);
    String rows = "SELECT chunk_x, saved_at, state FROM stored_chunks ORDER BY 1";
    String hash;
    long revision;
    List<String> before;
    long estimate;
    long chunkBytes;
    try (World world = Saves.in(saves).open("w", OPTIONS)) {
      hash = world.contentHash();
      revision = world.revision();
      before = Worlds.rows(world, rows);
      chunkBytes =
          Long.parseLong(Worlds.rows(world, "SELECT sum(bytes) FROM stored_chunks").get(0));
      estimate = world.care().compaction().dense().preview().bytesAfter();
    }
    Path slot = saves.resolve("w");
    long plain = Cli.json("compact", slot).get("bytes_after").asLong();
    long dense = Cli.json("compact", slot, "--dense").get("bytes_after").asLong();

    assertThat(plain - dense).isGreaterThan(chunkBytes / 10);
    assertThat(estimate).isBetween(dense * 9 / 10, dense * 11 / 10);
    try (World world = Saves.in(saves).open("w", OPTIONS)) {
      assertThat(world.contentHash()).isEqualTo(hash);
      assertThat(world.revision()).isEqualTo(revision);
      assertThat(Worlds.rows(world, rows)).isEqualTo(before);
      assertThat(world.care().verify().problems()).isEmpty();
      for (int x = 0; x < CHUNKS; x++) {
        assertHolds(world, x, x);
      }
    }
  }

  @Test
  void aPreviewGainsNothingFromChunksThatItDrops() {
    Saves.in(saves).build("w", Worlds.SPEC, OPTIONS, DenseCompactionTest::fill);
    try (World world = Saves.in(saves).open("w", OPTIONS)) {
      Compaction all = world.care().compaction().dropOutside(ChunkPos.of(-1, 0, 0).box());
      assertThat(all.dense().preview().bytesAfter()).isEqualTo(all.preview().bytesAfter());
      Compaction half = world.care().compaction().dropGenerated();
      assertThat(gain(half)).isCloseTo(gain(world.care().compaction()) / 2, withinPercentage(10));
    }
  }

  private static long gain(Compaction compaction) {
    return compaction.preview().bytesAfter() - compaction.dense().preview().bytesAfter();
  }

  @Test
  @Tag("contract")
  void whatIsStoredMeanwhileStays() {
    Worlds.saves(saves).build("w", Worlds.SPEC, OPTIONS, DenseCompactionTest::fill);
    int stored = 0;
    try (World world = Worlds.open(saves, OPTIONS)) {
      var done = CompletableFuture.supplyAsync(world.care().compaction().dense()::run);
      for (; stored < CHUNKS && (stored == 0 || !done.isDone()); stored++) {
        // In strides, so that each step of the compaction meets some.
        store(world, stored * 101 % CHUNKS, CHUNKS + stored);
        world.flush();
      }
      done.join();
    }
    try (World world = Worlds.open(saves, OPTIONS)) {
      for (int i = 0; i < stored; i++) {
        assertHolds(world, i * 101 % CHUNKS, CHUNKS + i);
      }
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  private static void fill(World world) {
    for (int x = 0; x < CHUNKS; x++) {
      store(world, x, x);
    }
  }

  private static void store(World world, int x, int seed) {
    Box box = ChunkPos.of(x, 0, 0).box();
    world
        .change("a")
        .putChunks(box, cells(seed), x % 2 == 0 ? Origin.CHANGED : Origin.GENERATED)
        .putLayer(box, "light", cells(~seed))
        .commit();
  }

  private static void assertHolds(World world, int x, int seed) {
    Blocks read = world.readBlocks(ChunkPos.of(x, 0, 0).box());
    byte[] cells = new byte[ChunkPos.VOLUME];
    read.copyTo(cells);
    assertThat(cells).isEqualTo(cells(seed));
    read.copyLayerTo("light", cells);
    assertThat(cells).isEqualTo(cells(~seed));
  }

  /** Stone with small veins of ore. */
  private static byte[] cells(int seed) {
    Random random = new Random(seed);
    byte[] cells = new byte[ChunkPos.VOLUME];
    for (int vein = 0; vein < 40; vein++) {
      int at = random.nextInt(cells.length - 273);
      for (int step : new int[] {0, 1, 16, 17, 256, 257, 272, 273}) {
        cells[at + step] = (byte) (1 + vein % 2);
      }
    }
    return cells;
  }
}
