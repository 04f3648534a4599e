package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.History;
import java.util.List;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.tag.Tag;
import org.junit.jupiter.api.Test;

/** The generator of chunk 1 forks leaves and a full chest into chunk 0. */
class ForksTest extends Game {
  private static final Block LOOT = Block.CHEST.withTag(Tag.Integer("diamonds"), 64);
  private static final List<Block> GROWN = List.of(Block.OAK_LEAVES, LOOT);

  @Override
  InstanceContainer newInstance() {
    InstanceContainer created = super.newInstance();
    created.setGenerator(
        unit -> {
          if (unit.absoluteStart().chunkX() == 1) {
            unit.modifier().setBlock(16, -3, 0, LOOT);
            unit.fork(
                setter -> {
                  setter.setBlock(16, -2, 0, Block.OAK_LOG);
                  setter.setBlock(15, -2, 0, Block.OAK_LEAVES);
                  setter.setBlock(15, -1, 0, LOOT);
                });
          }
        });
    return created;
  }

  private List<Block> afterLoading(int first, int second) {
    load(first, 0);
    load(second, 0);
    return List.of(instance.getBlock(15, -2, 0), instance.getBlock(15, -1, 0));
  }

  @Test
  void aForkIsTerrainAndComesBackWithEitherChunk() {
    assertThat(afterLoading(0, 1)).isEqualTo(GROWN);
    instance.unloadChunk(0, 0);
    assertThat(afterLoading(0, 1)).isEqualTo(GROWN);
    instance.unloadChunk(1, 0);
    instance.unloadChunk(0, 0);
    assertThat(afterLoading(0, 0)).isEqualTo(GROWN);
    assertThat(blockAt(16, -2, 0)).isEqualTo(Block.OAK_LOG);
    assertThat(blockAt(16, -3, 0)).isEqualTo(LOOT);
    tick();

    assertThat(world.revision()).isZero();
  }

  @Test
  void editsLieOverAForkInEitherOrderUntilTheyAreRolledBack() {
    afterLoading(1, 0);
    instance.setBlock(15, -2, 0, Block.AIR);
    instance.setBlock(15, -1, 0, Block.GOLD_BLOCK);
    for (int first : new int[] {1, 0}) {
      restart();
      assertThat(afterLoading(first, 1 - first)).containsExactly(Block.AIR, Block.GOLD_BLOCK);
    }

    world.history().rollback(History.Filter.all(), "admin");
    tickUntil(() -> afterLoading(0, 1).equals(GROWN));
  }

  @Test
  void aChunkThatIsStoredWholeTakesNoFork() {
    afterLoading(1, 0);
    instance.setBlock(15, -2, 0, Block.AIR);
    instance.setBlock(15, -1, 0, Block.AIR);
    store.storeWhole(List.of(load(0, 0)));
    restart();

    assertThat(afterLoading(0, 1)).containsOnly(Block.AIR);
  }

  @Test
  void aChunkThatIsStoredWholeStillGivesItsForks() {
    instance.setBlock(16, -3, 0, Block.AIR);
    store.storeWhole(List.of(load(1, 0)));
    restart();

    assertThat(afterLoading(0, 1)).isEqualTo(GROWN);
    assertThat(blockAt(16, -3, 0)).isEqualTo(Block.AIR);
  }
}
