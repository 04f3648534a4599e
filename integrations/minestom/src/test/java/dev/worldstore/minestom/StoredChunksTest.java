package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.Property;
import dev.worldstore.StoredChunk;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.block.Block;
import net.minestom.server.world.biome.Biome;
import org.junit.jupiter.api.Test;

class StoredChunksTest extends Game {
  private static final Box SECTION = ChunkPos.of(0, -1, 0).box();
  private static final List<String> UNKNOWN =
      List.of("mod:ore", "minecraft:oak_log[axis=x,mossy=true]", "Not a key[", "minecraft:stone[]");

  private static Block sign() {
    return Block.OAK_SIGN.withNbt(CompoundBinaryTag.builder().putString("text", "hi").build());
  }

  @Test
  void anotherLoadersChunkIsCopiedWithItsNbtBiomesAndLight() {
    InstanceContainer other = newInstance();
    Chunk source = other.loadChunk(-3, 2).join();
    Random random = new Random(1);
    // Every width of Minestom's packing, up to the one with no palette.
    for (int y = 0; y < 10; y++) {
      int kinds = 2 << y;
      source.getSection(y).blockPalette().setAll((x, up, z) -> 1 + random.nextInt(kinds));
    }
    // Only blocks that are set one at a time leave a section its palette.
    for (int y = 10; y < 18; y++) {
      for (int cell = 0; cell < ChunkPos.VOLUME; cell++) {
        int state = random.nextInt(2 << (y - 10));
        source.getSection(y).blockPalette().set(cell & 15, cell >> 8, cell >> 4 & 15, state);
      }
    }
    byte[] light = new byte[2048];
    random.nextBytes(light);
    source.getSection(1).setSkyLight(light);
    source.getSection(2).setBlockLight(light);
    other.setBlock(-40, -5, 40, sign());
    other.setBiome(-44, 8, 36, Biome.DESERT);
    instance.saveChunkToStorage(source).join();
    restart();
    instance.setGenerator(null);
    Chunk copy = load(-3, 2);

    for (int y = -4; y < 20; y++) {
      Section expected = source.getSection(y);
      Section actual = copy.getSection(y);
      assertThat(actual.blockPalette().compare(expected.blockPalette())).isTrue();
      assertThat(BiomeLines.namesOf(actual.biomePalette(), null))
          .isEqualTo(BiomeLines.namesOf(expected.biomePalette(), null));
    }
    assertThat(copy.getSection(1).skyLight().array()).isEqualTo(light);
    assertThat(copy.getSection(2).blockLight().array()).isEqualTo(light);
    assertThat(copy.getSection(1).blockLight().getLevel(1, 2, 3)).isZero();
    assertThat(blockAt(-40, -5, 40)).isEqualTo(sign());
  }

  @Test
  void unknownBlocksAndBiomesSurviveLoadingEditingAndSaving() {
    int[] cells = new int[ChunkPos.VOLUME];
    Arrays.setAll(cells, i -> world.blockId(i < 4 ? UNKNOWN.get(i) : "minecraft:dirt"));
    Change change =
        world
            .change("import")
            .putChunks(SECTION, cells, StoredChunk.Origin.CHANGED)
            .putLayer(SECTION, "biome", new byte[ChunkPos.VOLUME])
            .set(Property.ofText("biomes"), "mod:moor")
            .setBlock(0, 9, 0, world.blockId("mod:lamp"));
    BlockEntities.attach(change, BlockPos.of(0, 9, 0), sign());
    change.commit();

    for (int run = 0; run < 2; run++) {
      assertThat(blockAt(0, -16, 0)).isEqualTo(Block.BEDROCK);
      assertThat(blockAt(1, -16, 0)).isEqualTo(Block.OAK_LOG.withProperty("axis", "x"));
      assertThat(blockAt(0, -17, 0)).as("generated below it").isEqualTo(Block.STONE);
      assertThat(blockAt(0, 9, 0)).isEqualTo(Block.BEDROCK.withNbt(sign().nbt()));
      assertThat(instance.getBiome(0, -16, 0)).isEqualTo(Biome.PLAINS);
      instance.setBlock(9, -16, 0, Block.GLASS);
      instance.setBiome(12, -16, 0, Biome.DESERT);
      store.storeWhole(List.of(load(0, 0)));
      restart();
    }

    for (int x = 0; x < UNKNOWN.size(); x++) {
      assertThat(world.blockName(world.getBlock(x, -16, 0))).isEqualTo(UNKNOWN.get(x));
    }
    assertThat(world.blockName(world.getBlock(0, 9, 0))).isEqualTo("mod:lamp");
    assertThat(rows("SELECT * FROM block_edits")).isEmpty();
    assertThat(new BiomeLines(world).read(world.readBlocks(SECTION), ChunkPos.of(0, -1, 0)))
        .startsWith("mod:moor", "mod:moor", "mod:moor", "minecraft:desert", "mod:moor");
  }

  @Test
  void biomesPastLine255AreKept() {
    world
        .change("import")
        .set(Property.ofText("biomes"), "mod:old\n".repeat(299) + "mod:last")
        .commit();
    restart();
    load(0, 0);
    instance.setBiome(0, 0, 0, Biome.DESERT);
    restart();
    load(0, 0);

    assertThat(instance.getBiome(0, 0, 0)).isEqualTo(Biome.DESERT);
  }

  @Test
  void aStoredSectionReplacesTheGeneratorsBlockEntities() {
    int[] air = new int[ChunkPos.VOLUME];
    Arrays.fill(air, world.blockId("minecraft:air"));
    world.change("import").putChunks(SECTION, air, StoredChunk.Origin.CHANGED).commit();
    instance.setGenerator(unit -> unit.modifier().setBlock(1, -1, 1, sign()));

    assertThat(blockAt(1, -1, 1)).isEqualTo(Block.AIR);
    assertThat(load(0, 0).worldSurfaceHeightmap().getHeight(1, 1)).isLessThan(-16);
  }

  @Test
  void aRollbackBringsBackAStoredBlockWithItsNbt() {
    instance.setBlock(0, 0, 0, sign());
    store.storeWhole(List.of(load(0, 0)));
    InstanceStore.editAs("vandal", () -> instance.setBlock(0, 0, 0, Block.TNT));
    restart();
    assertThat(blockAt(0, 0, 0)).isEqualTo(Block.TNT);
    world.history().rollback(History.Filter.all().by("vandal"), "admin");

    tickUntil(() -> instance.getBlock(0, 0, 0).equals(sign()));
  }

  @Test
  void aLightingChunkUsesStoredLightOnlyUntilItIsEdited() {
    byte[] lit = new byte[2048];
    Arrays.fill(lit, (byte) 0x77);
    for (int x = 0; x < 2; x++) {
      load(x * 5, 0).getSection(0).setSkyLight(lit);
    }
    store.storeWhole(instance.getChunks());
    instance.setBlock(80, 0, 0, Block.GLOWSTONE);
    tick();
    InstanceContainer relit = newInstance();
    relit.setChunkSupplier(LightingChunk::new);
    store.close();
    store = InstanceStore.attach(world, relit);

    Section untouched = relit.loadChunk(0, 0).join().getSection(0);
    assertThat(untouched.skyLight().requiresUpdate()).isFalse();
    assertThat(untouched.skyLight().getLevel(0, 0, 0)).isEqualTo(7);
    assertThat(relit.loadChunk(5, 0).join().getSection(0).skyLight().requiresUpdate()).isTrue();
  }
}
