package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.History;
import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.batch.ChunkBatch;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.world.biome.Biome;
import org.junit.jupiter.api.Test;

class BlocksTest extends Game {
  private static Block chest(String loot) {
    return Block.CHEST
        .withProperty("facing", "east")
        .withHandler(BlockHandler.Dummy.get("minecraft:chest"))
        .withNbt(CompoundBinaryTag.builder().putString("loot", loot).build());
  }

  @Test
  void editsNbtAndBiomesLieOverTheGeneratorAfterARestart() {
    instance.setBlock(-1, -1, -17, Block.AIR);
    instance.setBlock(-2, 319, -17, chest("gold"));
    instance.setBiome(-4, -60, -20, Biome.DESERT);
    restart();

    assertThat(blockAt(-1, -1, -17)).isEqualTo(Block.AIR);
    assertThat(blockAt(-1, -2, -17)).isEqualTo(Block.STONE);
    assertThat(blockAt(-2, 319, -17)).isEqualTo(chest("gold"));
    assertThat(instance.getBiome(-1, -57, -17)).isEqualTo(Biome.DESERT);
    assertThat(instance.getBiome(-5, -60, -20)).isNotEqualTo(Biome.DESERT);
    assertThat(rows("SELECT block FROM block_edits ORDER BY y"))
        .containsExactly(
            "minecraft:air", "minecraft:chest[facing=east,type=single,waterlogged=false]");
    long revision = world.revision();
    store.close();
    assertThat(world.revision()).as("loading writes nothing").isEqualTo(revision);
  }

  @Test
  void everyStateHasANameThatGivesItBack() {
    BlockNames names = new BlockNames(world);
    for (int state = 0; state < Block.statesCount(); state++) {
      assertThat(names.shown(names.idOf(state)))
          .isEqualTo(new BlockNames.Shown(Block.fromStateId(state), null));
    }
  }

  @Test
  void puttingBackWhatWasGeneratedRemovesTheEdit() {
    instance.setBlock(0, -1, 0, chest("gold"));
    restart();
    instance.setBlock(0, -1, 0, Block.STONE);
    tick();

    assertThat(rows("SELECT * FROM block_edits")).isEmpty();
    assertThat(rows("SELECT * FROM records WHERE type = 'block_entity'")).isEmpty();
  }

  @Test
  void aBatchAndAResetAreSeen() {
    Chunk cleared = load(1, 0);
    cleared.reset();
    ChunkBatch batch = new ChunkBatch();
    batch.setBlock(3, 4, 5, Block.GLASS);
    CompletableFuture<Chunk> applied = new CompletableFuture<>();
    batch.unsafeApply(instance, load(0, 0), applied::complete);
    applied.join();
    restart();

    assertThat(blockAt(3, 4, 5)).isEqualTo(Block.GLASS);
    assertThat(load(1, 0).getSections()).allMatch(section -> section.blockPalette().isEmpty());
  }

  @Test
  void aChunkThatIsReloadedBeforeTheTickEndsKeepsItsEdits() {
    instance.setBlock(0, 0, 0, chest("gold"));
    instance.setBiome(0, 0, 0, Biome.DESERT);
    instance.unloadChunk(0, 0);

    assertThat(blockAt(0, 0, 0)).isEqualTo(chest("gold"));
    assertThat(instance.getBiome(0, 0, 0)).isEqualTo(Biome.DESERT);
    assertThat(world.revision()).isZero();
  }

  @Test
  void aRollbackShowsInLoadedChunksAndSparesANewerEdit() {
    instance.setBlock(0, 0, 0, chest("gold"));
    tick();
    InstanceStore.editAs(
        "vandal",
        () -> {
          instance.setBlock(0, 0, 0, Block.AIR);
          instance.setBlock(1, -1, 0, Block.TNT);
          instance.setBlock(2, -1, 0, Block.TNT);
        });
    tick();
    instance.setBlock(2, -1, 0, Block.GLASS);
    world.history().rollback(History.Filter.all().by("vandal"), "admin");
    tickUntil(() -> instance.getBlock(1, -1, 0).equals(Block.STONE));

    for (int run = 0; run < 2; run++) {
      assertThat(blockAt(0, 0, 0)).isEqualTo(chest("gold"));
      assertThat(blockAt(1, -1, 0)).isEqualTo(Block.STONE);
      assertThat(blockAt(2, -1, 0)).isEqualTo(Block.GLASS);
      restart();
    }
  }

  @Test
  void whileTheDiskIsStuckTicksGoOnAndNothingIsLost() throws SQLException {
    options = options.withQueueBytes(64 << 10);
    restart();
    load(0, 0);
    int placed = 0;
    try (var other = DriverManager.getConnection("jdbc:sqlite:" + saves.resolve("w/world.db"));
        var sql = other.createStatement()) {
      sql.execute("BEGIN IMMEDIATE");
      for (; placed < 40_000; placed++) {
        instance.setBlock(placed & 15, placed >> 8, placed >> 4 & 15, Block.GLASS);
        if (placed % 200 == 0) {
          tick();
        }
      }
      assertThat(world.getBlock(0, 150, 0)).as("held back").isEqualTo(World.NO_BLOCK);
      sql.execute("ROLLBACK");
    }
    restart();

    assertThat(
            load(0, 0).getSections().stream()
                .mapToInt(s -> s.blockPalette().count(Block.GLASS.stateId()))
                .sum())
        .isEqualTo(placed);
  }

  @Test
  void aValueThatIsRefusedIsReportedAndTheRestIsSaved() {
    var huge = CompoundBinaryTag.builder().putByteArray("data", new byte[5 << 20]).build();
    instance.setBlock(0, 0, 0, Block.CHEST.withNbt(huge));
    instance.setBlock(1, 0, 0, Block.GLASS);
    tick();

    assertThat(failures).singleElement().isInstanceOf(WorldStoreException.class);
    failures.clear();
    assertThat(world.blockName(world.getBlock(1, 0, 0))).isEqualTo("minecraft:glass");
  }

  @Test
  void theGamesOwnRecordsGoWithTheTick() {
    Property<Long> age = Property.ofLong("age");
    store.onSave(change -> change.set(age, instance.getWorldAge()));
    instance.setBlock(0, 0, 0, Block.GLASS);
    tick();

    assertThat(world.get(age)).hasValue(instance.getWorldAge());
    assertThat(world.revision()).isOne();
  }

  @Test
  void aWorldWithoutAuthorityIsShownButNotWritten() {
    instance.setBlock(0, 0, 0, Block.GLASS);
    restart();
    world.yieldAuthority();
    instance.setBlock(new Vec(1, 0, 0), Block.TNT);
    tick();
    restart();

    assertThat(blockAt(0, 0, 0)).isEqualTo(Block.GLASS);
    assertThat(blockAt(1, 0, 0)).isEqualTo(Block.AIR);
  }

  @Test
  void anInstanceWhoseEditsWouldBeMissedIsRefused() {
    InstanceContainer loaded = newInstance();
    loaded.loadChunk(0, 0).join();
    InstanceContainer custom = newInstance();
    custom.setChunkSupplier((owner, x, z) -> new DynamicChunk(owner, x, z) {});

    assertThatThrownBy(() -> InstanceStore.attach(world, instance)).hasMessageContaining("already");
    assertThatThrownBy(() -> store.addDimension(1, loaded)).hasMessageContaining("before it loads");
    assertThatThrownBy(() -> store.addDimension(1, custom)).hasMessageContaining("DynamicChunk or");
    assertThatThrownBy(() -> store.addDimension(0, newInstance()))
        .hasMessageContaining("Dimension 0");
    instance.setChunkSupplier(DynamicChunk::new);
    assertThatThrownBy(() -> instance.getChunkLoader().loadChunk(instance, 0, 0))
        .hasMessageContaining("before attaching");
  }
}
