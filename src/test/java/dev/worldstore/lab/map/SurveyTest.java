package dev.worldstore.lab.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurveyTest {
  private static final Box BOX = Box.of(-20, -20, -9, 19, 20, 22);

  private World world;

  @BeforeEach
  void open(@TempDir Path saves) {
    world = Worlds.open(saves);
  }

  @AfterEach
  void close() {
    world.close();
  }

  @Test
  void showsTheHighestBlockAtEveryRevision() {
    int[] ground = new int[ChunkPos.VOLUME];
    Arrays.fill(ground, world.blockId("stone"));
    world
        .change("import")
        .putChunks(ChunkPos.of(0, -1, 0).box(), ground, StoredChunk.Origin.GENERATED)
        .commit();
    Random random = new Random(8);
    List<List<String>> expected = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      Change change = world.change("alice");
      for (int i = 0; i < 6; i++) {
        Box box = randomBox(random, 30, 14);
        int kind = random.nextInt(4);
        if (kind == 3) {
          change.fill(box, World.NO_BLOCK);
        } else {
          change.fill(box, world.blockId(List.of("air", "sand", "glass").get(kind)));
        }
      }
      change.commit();
      expected.add(highestSolid(world.readBlocks(BOX)));
    }
    world.change("bob").fill(Box.of(-32, -32, -32, 47, 47, 47), World.NO_BLOCK).commit();
    for (int round = 0; round < expected.size(); round++) {
      assertThat(solid(read(round + 2, () -> {}))).isEqualTo(expected.get(round));
    }
  }

  @Test
  void thePastStaysPutWhileTheGameMovesOn() {
    world.change("alice").fill(Box.of(-20, 0, 0, 19, 0, 9), world.blockId("sand")).commit();
    List<String> before = highestSolid(world.readBlocks(BOX));
    AtomicBoolean played = new AtomicBoolean();
    Runnable play =
        () -> {
          if (!played.getAndSet(true)) {
            world.change("bob").fill(Box.of(-20, 0, 0, 19, 1, 9), world.blockId("lava")).commit();
          }
        };
    assertThat(solid(read(1, play))).isEqualTo(before);
    assertThat(world.revision()).isEqualTo(2);
  }

  @Test
  void aPastThatIsTrimmedWhileItIsReadIsRefused(@TempDir Path saves) {
    WorldOptions options = WorldOptions.defaults().withBackups(false);
    try (World game = Worlds.open(saves, options)) {
      game.change("alice").fill(BOX, game.blockId("sand")).commit();
      // The journal is trimmed by whole rows, so this one must be too full for the later save.
      for (int x = 1000; x < 1600; x++) {
        game.change("alice").setBlock(x, 0, 0, game.blockId("sand")).commit();
      }
    }
    Clock nextYear = Clock.offset(Clock.systemUTC(), Duration.ofDays(365));
    try (World game = Worlds.open(saves, options.withClock(nextYear))) {
      game.change("bob").set(Property.DISPLAY_NAME, "Later").commit();
    }
    // History trusts a clock that has jumped only once it has gone on from a save.
    Clock later = Clock.offset(nextYear, Duration.ofDays(365));
    try (World game = Worlds.open(saves, options.withClock(later))) {
      AtomicBoolean trimmed = new AtomicBoolean();
      Runnable trim =
          () -> {
            if (!trimmed.getAndSet(true)) {
              Inside.of(game).trimmer().trimNow(true);
            }
          };
      assertThatThrownBy(() -> Survey.read(game, new Grid(BOX, 1), 0, Colouring.BLOCK, 1000, trim))
          .isInstanceOf(WorldStoreException.NotFound.class)
          .hasMessageContaining("revision 0");
    }
  }

  @Test
  void walksExactlyTheChunksOfABox() {
    Random random = new Random(8);
    Change change = world.change("alice");
    for (int i = 0; i < 3000; i++) {
      change.fill(randomBox(random, 200, 1).inDimension(i % 3 - 1), world.blockId("stone"));
    }
    change.setBlock(Integer.MIN_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE, 0);
    change.setBlock(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, 0).commit();
    world.flush();
    List<ChunkPos> all = world.editedChunks(null, 10_000);
    for (int i = 0; i < 30; i++) {
      Box box = i == 0 ? Grid.everywhere(0) : randomBox(random, 200, 300);
      List<ChunkPos> walked = new ArrayList<>();
      Columns.forEach(world, box, Collections.emptyNavigableSet(), walked::addAll);
      assertThat(walked).isEqualTo(all.stream().filter(c -> touches(c.box(), box)).toList());
    }
  }

  @Test
  void aSampleStillCoversEveryColumn() {
    Box field = Box.of(0, 0, 0, 127, 0, 127);
    world.change("alice").fill(field, world.blockId("sand")).commit();
    Surface surface =
        Survey.read(world, new Grid(field, 16), Survey.NOW, Colouring.BLOCK, 4, () -> {});
    assertThat(surface.sampled()).isTrue();
    assertThat(surface.filled()).isEqualTo(64);
  }

  private Surface read(long revision, Runnable tick) {
    return Survey.read(world, new Grid(BOX, 1), revision, Colouring.BLOCK, 1000, tick);
  }

  private static List<String> solid(Surface surface) {
    List<String> tops = new ArrayList<>();
    for (int cell = 0; cell < surface.cells(); cell++) {
      boolean none = surface.block(cell) < 0 || surface.isDug(cell);
      tops.add(none ? "" : surface.names().get(surface.block(cell)) + surface.height(cell));
    }
    return tops;
  }

  private List<String> highestSolid(Blocks blocks) {
    List<String> tops = new ArrayList<>();
    for (int z = BOX.minZ(); z <= BOX.maxZ(); z++) {
      for (int x = BOX.minX(); x <= BOX.maxX(); x++) {
        String top = "";
        for (int y = BOX.minY(); y <= BOX.maxY(); y++) {
          int block = blocks.getBlock(x, y, z);
          if (block != World.NO_BLOCK && block != world.blockId("air")) {
            top = world.blockName(block) + y;
          }
        }
        tops.add(top);
      }
    }
    return tops;
  }

  private static Box randomBox(Random random, int reach, int side) {
    int[] at = random.ints(3, -reach, reach).toArray();
    int[] more = random.ints(3, 0, side).toArray();
    return Box.of(at[0], at[1], at[2], at[0] + more[0], at[1] + more[1], at[2] + more[2]);
  }

  private static boolean touches(Box a, Box b) {
    return a.dimension() == b.dimension()
        && Math.max(a.minX(), b.minX()) <= Math.min(a.maxX(), b.maxX())
        && Math.max(a.minY(), b.minY()) <= Math.min(a.maxY(), b.maxY())
        && Math.max(a.minZ(), b.minZ()) <= Math.min(a.maxZ(), b.maxZ());
  }
}
