package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.Terrain;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Journals;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class GeneratorUpgradeTest {
  private static final int AIR = 0;
  private static final int STONE = 1;
  private static final int SAND = 2;
  private static final int CHEST = 3;
  private static final Terrain OLD = (dimension, x, y, z) -> y < 4 ? STONE : AIR;
  private static final Terrain NEW = (dimension, x, y, z) -> SAND;
  private static final WorldSpec V2 = WorldSpec.of(Worlds.SPEC.seed(), "hills", 2);
  private static final WorldOptions GAME =
      WorldOptions.defaults().withBlocks(List.of("air", "stone", "sand", "chest")).withTerrain(NEW);
  private static final WorldOptions UPGRADING =
      GAME.withGeneratorUpgrade("hills", 1, 1, world -> OLD);
  private static final RecordType<String> LOOT = RecordType.json("loot", 1, String.class);
  private static final Box NEAR = Box.of(-16, -16, -16, 31, 47, 31);
  private static final int LONE_EDITS = 20;
  // Two chunks on top of each other, one at the world's corner, and the lone ones.
  private static final int BAKED = 36 + 8 + 27 * LONE_EDITS;

  @TempDir Path folder;
  private Saves saves;
  private int[] before;

  @BeforeEach
  void build() {
    saves = Worlds.saves(folder);
    try (World world = Worlds.open(folder, GAME.withTerrain(OLD))) {
      world
          .change("alice")
          .setBlock(0, 3, 0, AIR)
          .setBlock(0, 16, 0, CHEST)
          .attach(LOOT, BlockPos.of(0, 16, 0), "gold")
          .putChunks(ChunkPos.of(1, 0, 0).box(), new int[4096], StoredChunk.Origin.GENERATED)
          .setBlock(Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, CHEST)
          .commit();
      for (int i = 0; i < LONE_EDITS; i++) {
        world.change("bob").setBlock(1, i * 100, 64, 0, CHEST).commit();
      }
      before = near(world);
    }
  }

  private static int[] near(World world) {
    int[] blocks = new int[(int) NEAR.volume()];
    world.readBlocks(NEAR).copyTo(blocks);
    return blocks;
  }

  private void assertUpgraded(World world) {
    assertThat(world.spec()).isEqualTo(V2);
    assertThat(near(world)).isEqualTo(before);
    assertThat(world.getBlock(32, 0, 0)).isEqualTo(SAND);
    assertThat(world.getBlock(0, 48, 0)).isEqualTo(SAND);
    assertThat(world.getBlock(0, 100, 64, 0)).isEqualTo(SAND);
    assertThat(world.getBlock(1, 101, 64, 0)).isEqualTo(AIR);
    assertThat(world.info().edits()).isEqualTo(3 + LONE_EDITS);
    assertThat(world.repository(LOOT).attachedTo(BlockPos.of(0, 16, 0))).contains("gold");
    assertThat(Worlds.rows(world, "SELECT state, count(*) FROM stored_chunks GROUP BY 1"))
        .containsExactly("changed|" + BAKED);
    Worlds.assertConsistent(world);
  }

  @Test
  void buildsKeepTheirLandAndTheRestIsNew(@TempDir Path other) {
    long revision;
    try (World world = saves.open("w", UPGRADING.withGenerator("hills", 2));
        World replayed = Worlds.open(other, GAME)) {
      assertUpgraded(world);
      Journals.replay(world, replayed);
      assertUpgraded(replayed);
      revision = world.change("alice").removeEdit(0, 3, 0).commit();
      assertThat(world.getBlock(0, 3, 0)).isEqualTo(STONE);
    }
    try (World world = saves.open("w", V2, UPGRADING)) {
      assertThat(world.revision()).isEqualTo(revision);
    }
  }

  @Test
  void onlyTheUpgradeThatWasAskedForIsDone() {
    WorldSpec otherSeed = WorldSpec.of(Seed.of(1), "hills", 2);
    List<Runnable> openings =
        List.of(
            () -> saves.open("w", V2, GAME),
            () -> saves.open("w", otherSeed, UPGRADING),
            () -> saves.open("w", V2, GAME.withGeneratorUpgrade("hills", 0, 1, world -> OLD)),
            () -> saves.openReadOnly("w", UPGRADING.withGenerator("hills", 2)));
    for (Runnable opening : openings) {
      assertThatThrownBy(opening::run).isInstanceOf(WorldStoreException.SpecMismatch.class);
    }
    try (World world = saves.open("w", UPGRADING)) {
      assertThat(world.spec()).isEqualTo(Worlds.SPEC);
      assertThat(world.info().storedChunks()).isOne();
    }
  }

  @Test
  void anOldTerrainThatCannotBeStoredLeavesTheOldGeneratorPinned() {
    Terrain holes = (dimension, x, y, z) -> y == 0 ? World.NO_BLOCK : STONE;
    assertThatThrownBy(
            () -> saves.open("w", V2, GAME.withGeneratorUpgrade("hills", 1, 1, world -> holes)))
        .hasMessageContainingAll("keeps its old generator", "chunk -1,0,-1", "NO_BLOCK");
    saves.open("w", Worlds.SPEC, GAME).close();
  }

  @Test
  void itResumesAfterACrash() {
    Worlds.assumeFiles();
    assertThat(ChildJvm.run(Crash.class, folder).exitCode()).isEqualTo(9);
    long stored;
    try (World world = saves.open("w", Worlds.SPEC, GAME.withTerrain(OLD))) {
      assertThat(near(world)).isEqualTo(before);
      stored = world.info().storedChunks();
      assertThat(stored).isBetween(100L, BAKED - 100L);
    }
    AtomicInteger generated = new AtomicInteger();
    Terrain counting =
        Terrain.ofChunks(
            (chunk, blocks) -> {
              generated.incrementAndGet();
              OLD.fill(chunk, blocks);
            });
    try (World world =
        saves.open("w", V2, GAME.withGeneratorUpgrade("hills", 1, 1, unused -> counting))) {
      assertUpgraded(world);
      assertThat(generated).hasValue((int) (BAKED - stored));
    }
  }

  @Test
  void aProgressCallbackThatThrows_stopsTheUpgradeAndFreesTheWorld() {
    Error gone = new NoClassDefFoundError("plugin/Gone");
    UpgradeProgress failing =
        (stage, done, total) -> {
          if (done == 16) {
            throw gone;
          }
        };
    assertThatThrownBy(() -> saves.open("w", V2, UPGRADING.withUpgradeProgress(failing)))
        .isSameAs(gone);
    try (World world = saves.open("w", V2, UPGRADING)) {
      assertUpgraded(world);
    }
  }

  /** Dies halfway through the baking. */
  public static final class Crash {
    public static void main(String[] args) {
      AtomicReference<World> opening = new AtomicReference<>();
      UpgradeProgress halfway =
          (stage, done, total) -> {
            if (done == 16) {
              opening.get().flush();
              Runtime.getRuntime().halt(9);
            }
          };
      WorldOptions options =
          GAME.withQueueBytes(64 << 10)
              .withUpgradeProgress(halfway)
              .withGeneratorUpgrade(
                  "hills",
                  1,
                  1,
                  world -> {
                    opening.set(world);
                    return OLD;
                  });
      Worlds.saves(Path.of(args[0])).open("w", V2, options);
    }
  }

  @Test
  void nobodyWakesUpInTheNewLand_thoughTheyEditedNothing() {
    RecordType<Position> heroes = RecordType.json("hero", 1, Position.class).withPosition(at -> at);
    try (World world = Worlds.open(folder, GAME.withTerrain(OLD))) {
      world
          .change("server")
          .put(Player.TYPE, "alice", Player.NEW.withPosition(Position.of(1000.5, 15.5, 0)))
          .attach(LOOT, BlockPos.of(2000, 15, 0), "looted")
          .put(heroes, "bob", Position.of(3000, 15, 0))
          .set(Property.SPAWN, Position.of(4000, 15, 0))
          .commit();
    }
    try (World world = saves.open("w", V2, UPGRADING)) {
      assertThat(List.of(1000, 2000, 3000, 4000, 5000))
          .map(x -> world.getBlock(x, 16, 0))
          .containsExactly(AIR, AIR, AIR, AIR, SAND);
      assertThat(world.info().storedChunks()).isEqualTo(BAKED + 4 * 27);
    }
  }
}
