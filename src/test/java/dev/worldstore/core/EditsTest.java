package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class EditsTest {
  private static final List<String> NAMES = List.of("air", "stone", "wood");
  private static final int AIR = 0;
  private static final int STONE = 1;
  private static final int WOOD = 2;
  private static final WorldOptions LISTED = WorldOptions.defaults().withBlocks(NAMES);
  private static final WorldOptions FLAT =
      LISTED.withTerrain((dimension, x, y, z) -> y < 0 ? STONE : AIR);

  @TempDir Path saves;

  @Test
  void puttingTheGeneratedBlockBack_removesTheEditAndItsRow() {
    try (World world = Worlds.open(saves, FLAT)) {
      world.change("a").setBlock(5, -1, 5, AIR).commit();
      assertThat(Worlds.rows(world, "SELECT x, y, z, block FROM block_edits"))
          .containsExactly("5|-1|5|air");
      world.change("a").setBlock(5, -1, 5, STONE).commit();
      assertThat(world.editedChunks(null, 10)).isEmpty();
      assertThat(Worlds.rows(world, "SELECT count(*) FROM edit_rows")).containsExactly("0");
      assertThat(world.contentHash()).isEqualTo("0".repeat(16));
      assertThat(world.getBlock(5, -1, 5)).isEqualTo(STONE);
    }
  }

  @Test
  void theSameContent_givesTheSameBytesAndHashInAnyOrder() {
    List<BlockPos> blocks = new ArrayList<>();
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      blocks.add(BlockPos.of(random.nextInt(20), random.nextInt(8), random.nextInt(20)));
    }
    Set<List<String>> outcomes = new HashSet<>();
    for (int run = 0; run < 3; run++) {
      Collections.shuffle(blocks, random);
      try (World world = Worlds.saves(saves).create("w" + run, Worlds.SPEC, LISTED)) {
        // Stored ids go by first use, and the bytes hold them.
        NAMES.forEach(world::blockId);
        for (BlockPos at : blocks) {
          world
              .change("a")
              .setBlock(at.x(), at.y(), at.z(), AIR)
              .setBlock(at.x(), at.y(), at.z(), at.x() < 7 ? WOOD : STONE)
              .commit();
          if (random.nextInt(500) == 0) {
            world.flush();
          }
        }
        List<String> outcome =
            Worlds.rows(world, "SELECT data, checksum FROM edit_rows ORDER BY chunk_x, chunk_z");
        outcome.add(world.contentHash());
        outcomes.add(outcome);
      }
    }
    assertThat(outcomes).hasSize(1);
  }

  @Test
  void theView_showsWhatTheApiShowsInStockSqlite() {
    Box busy = Box.of(-16, -16, -16, -1, -1, -1).inDimension(7);
    List<String> expected = new ArrayList<>();
    try (World world = Worlds.open(saves)) {
      Change change = world.change("a");
      // A chunk with no two neighbours alike, and ids past one byte.
      for (int i = 0; i < ChunkPos.VOLUME; i++) {
        change.setBlock(
            7, i % 16 - 16, i / 256 - 16, i / 16 % 16 - 16, world.blockId("b" + i % 601));
      }
      Box corner =
          Box.of(
              Integer.MAX_VALUE - 20,
              Integer.MIN_VALUE,
              0,
              Integer.MAX_VALUE,
              Integer.MIN_VALUE + 1,
              1);
      change.fill(corner, world.blockId("é|'")).commit();
      for (Box box : List.of(busy, corner)) {
        world
            .readBlocks(box)
            .forEachEdit(
                (x, y, z, block) ->
                    expected.add(
                        box.dimension()
                            + "|"
                            + x
                            + "|"
                            + y
                            + "|"
                            + z
                            + "|"
                            + world.blockName(block)));
      }
      world.flush();
      assertThat(expected).hasSize(4096 + 84);
      assertThat(
              new TreeSet<>(
                  Sqlite3.query(
                      Worlds.database(saves), "SELECT dimension, x, y, z, block FROM block_edits")))
          .isEqualTo(new TreeSet<>(expected));
    }
  }

  @Test
  void edits_areLaidOverTheGamesArrayInTheDocumentedOrder() {
    Box box = Box.of(-1, 0, 15, 1, 1, 16);
    try (World world = Worlds.open(saves, LISTED)) {
      world
          .change("a")
          .setBlock(0, 0, 15, WOOD)
          .setBlock(-1, 0, 16, STONE)
          .setBlock(1, 1, 16, AIR)
          .setBlock(2, 0, 15, WOOD)
          .commit();
      byte[] own = new byte[12];
      Arrays.fill(own, (byte) 9);
      Blocks blocks = world.readBlocks(box);
      assertThat(blocks.applyEditsTo(own)).isEqualTo(3);
      assertThat(own).containsExactly(9, 2, 9, 1, 9, 9, 9, 9, 9, 9, 9, 0);
      short[] whole = new short[12];
      assertThat(blocks.copyTo(whole)).isEqualTo(box.chunks());
      assertThat(whole).containsExactly(-1, 2, -1, 1, -1, -1, -1, -1, -1, -1, -1, 0);
      assertThat(blocks.getBlock(-1, 0, 16)).isEqualTo(STONE);
      assertThatThrownBy(() -> blocks.copyTo(new int[11])).hasMessageContaining("11 cells");
    }
  }

  @Test
  void namesThatTheGameNoLongerKnows_surviveAndAreReported() {
    try (World world = Worlds.open(saves, LISTED)) {
      world.change("a").setBlock(0, 0, 0, WOOD).setBlock(1, 0, 0, STONE).commit();
    }
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    try (World world =
        Worlds.open(saves, Worlds.warningsTo(warnings).withBlocks(Map.of("stone", 900)))) {
      assertThat(world.getBlock(1, 0, 0)).isEqualTo(900);
      assertThat(world.unknownBlocks()).containsExactly("wood");
      world.change("a").setBlock(2, 0, 0, 900).commit();
      assertThatThrownBy(() -> world.change("a").setBlock(0, 0, 0, 5))
          .hasMessageContaining("No block has id 5");
      assertThatThrownBy(() -> world.blockName(World.NO_BLOCK))
          .hasMessageContaining("NO_BLOCK has no name");
      assertThatThrownBy(() -> world.readBlocks(Box.of(1, 0, 0, 1, 0, 0)).copyTo(new byte[1]))
          .hasMessageContaining("does not fit");
      Worlds.eventually(
          () -> warnings.stream().anyMatch(warning -> warning.message().contains("wood")));
    }
    try (World world = Worlds.open(saves, LISTED)) {
      assertThat(world.getBlock(0, 0, 0)).isEqualTo(WOOD);
    }
  }

  @Test
  void aTerrainThatThrows_keepsTheEditAndIsNeverCalledByCommit() {
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    Set<Thread> callers = ConcurrentHashMap.newKeySet();
    WorldOptions options =
        Worlds.warningsTo(warnings)
            .withBlocks(NAMES)
            .withTerrain(
                (dimension, x, y, z) -> {
                  callers.add(Thread.currentThread());
                  throw new ArithmeticException("bad noise");
                });
    try (World world = Worlds.open(saves, options)) {
      world.change("a").setBlock(0, 0, 0, AIR).commit();
      assertThat(Worlds.rows(world, "SELECT block FROM block_edits")).containsExactly("air");
      assertThat(callers).isNotEmpty().doesNotContain(Thread.currentThread());
      Worlds.eventually(
          () ->
              warnings.stream().anyMatch(warning -> warning.kind() == Warning.Kind.TERRAIN_FAILED));
    }
  }

  @Test
  void aChangePastItsCap_isRefusedAndStaysUsable() {
    try (World world = Worlds.open(saves, LISTED)) {
      Change change = world.change("a").setBlock(0, 0, 0, WOOD);
      int min = Integer.MIN_VALUE;
      int max = Integer.MAX_VALUE;
      for (Box box : List.of(Box.of(0, 0, 0, 255, 63, 255), Box.of(min, min, min, max, max, max))) {
        assertThatThrownBy(() -> change.fill(box, STONE))
            .isInstanceOf(WorldStoreException.LimitExceeded.class)
            .hasMessageContaining("4194304");
      }
      change.commit();
      assertThat(Worlds.rows(world, "SELECT block FROM block_edits")).containsExactly("wood");
      assertThatThrownBy(change::commit).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(() -> change.setBlock(0, 0, 0, AIR))
          .isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aBusyChunk_readsRightWhileUnsaved() {
    Random random = new Random(2);
    int[] expected = new int[ChunkPos.VOLUME];
    Arrays.fill(expected, World.NO_BLOCK);
    try (World world = Worlds.open(saves, LISTED)) {
      Runnable resume = Worlds.stall(world);
      List<Integer> wrong = new ArrayList<>();
      for (int i = 0; i < 5000; i++) {
        int cell = random.nextInt(expected.length);
        expected[cell] = random.nextInt(3);
        world.change("a").setBlock(cell & 15, cell >> 8, cell >> 4 & 15, expected[cell]).commit();
        int other = random.nextInt(expected.length);
        if (world.getBlock(other & 15, other >> 8, other >> 4 & 15) != expected[other]) {
          wrong.add(i);
        }
      }
      resume.run();
      assertThat(wrong).isEmpty();
    }
  }

  @Test
  void aBoxRead_seesOneRevisionWhileOthersWrite() {
    Box row = Box.of(0, 0, 0, 159, 0, 0);
    try (World world = Worlds.open(saves, LISTED.withCacheBytes(1000))) {
      CompletableFuture<Long> writing =
          world.readAsync(
              same -> {
                for (int revision = 1; revision <= 600; revision++) {
                  world.change("a").fill(row, revision % 3).commit();
                  if (revision % 2 == 0) {
                    world.flush();
                  }
                }
                return world.revision();
              });
      int[] cells = new int[160];
      while (!writing.isDone()) {
        long before = world.revision();
        Blocks blocks = world.readBlocks(row);
        blocks.copyTo(cells);
        assertThat(blocks.revision()).isGreaterThanOrEqualTo(before);
        assertThat(Arrays.stream(cells).distinct())
            .containsExactly(
                blocks.revision() == 0 ? World.NO_BLOCK : (int) (blocks.revision() % 3));
      }
      assertThat(writing.join()).isEqualTo(600);
    }
  }
}
