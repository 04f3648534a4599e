package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.V1_13;
import static dev.worldstore.importer.Chunks.V1_16;
import static dev.worldstore.importer.Chunks.blockEntity;
import static dev.worldstore.importer.Chunks.classic;
import static dev.worldstore.importer.Chunks.classicSection;
import static dev.worldstore.importer.Chunks.list;
import static dev.worldstore.importer.Chunks.modern;
import static dev.worldstore.importer.Chunks.pack;
import static dev.worldstore.importer.Chunks.palette;
import static dev.worldstore.importer.Chunks.section;
import static dev.worldstore.importer.Chunks.strings;
import static dev.worldstore.importer.Chunks.tag;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.StoredChunk;
import dev.worldstore.internal.format.ChunkFacts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnvilChunkTest {
  private static final int[] NO_BIOMES = {};

  @TempDir Path temp;

  @Test
  void bothPackingsCanShareAFile() throws IOException {
    int[][] sizesAndBits = {
      {2, 4}, {16, 4}, {17, 5}, {33, 6}, {100, 7}, {300, 9}, {1100, 11}, {5, 6}
    };
    Region region = new Region();
    for (int x = 0; x < sizesAndBits.length; x++) {
      int size = sizesAndBits[x][0];
      long[] tight = pack(4096, sizesAndBits[x][1], false, i -> i * 7 % size);
      long[] padded = pack(4096, sizesAndBits[x][1], true, i -> i * 7 % size);
      region.add(x, 0, classic(V1_13, x, 0, NO_BIOMES, classicSection(2, palette(size), tight)));
      region.add(x, 1, classic(V1_16, x, 1, NO_BIOMES, classicSection(2, palette(size), padded)));
      region.add(x, 2, modern(x, 2, section(2, palette(size), padded)));
    }
    try (Imported imported = run(region)) {
      for (int x = 0; x < sizesAndBits.length; x++) {
        int size = sizesAndBits[x][0];
        for (int z = 0; z < 3; z++) {
          int[] blocks = new int[4096];
          imported.world.readBlocks(ChunkPos.of(x, 2, z).box()).copyTo(blocks);
          assertThat(IntStream.of(blocks).mapToObj(imported.world::blockName).toList())
              .isEqualTo(IntStream.range(0, 4096).mapToObj(i -> "test:b" + i * 7 % size).toList());
        }
      }
      assertThat(imported.block(0, 0, 0)).isEqualTo("minecraft:air");
      assertThat(imported.block(0, 255, 0)).isEqualTo("minecraft:air");
      assertThat(imported.block(0, 256, 0)).isEmpty();
      assertThat(imported.stored(0, 32, 0))
          .isEqualTo(
              new ChunkFacts(StoredChunk.Origin.CHANGED, Instant.ofEpochSecond(Region.SAVED_AT)));
      assertThat(imported.world.get(Property.ofLong("data_version_min"))).contains((long) V1_13);
    }
  }

  @Test
  void aStateIsNamedWithItsPropertiesSortedInEveryPaletteFormat() throws IOException {
    CompoundBinaryTag properties =
        tag()
            .putString("waterlogged", "true")
            .putString("facing", "east")
            .putString("half", "top")
            .build();
    CompoundBinaryTag named =
        tag().putString("Name", "minecraft:oak_stairs").put("Properties", properties).build();
    CompoundBinaryTag byId =
        tag().putString("id", "minecraft:oak_stairs").put("properties", properties).build();
    long[] alternating = pack(4096, 4, true, i -> i % 2);
    CompoundBinaryTag chunk =
        modern(
            0,
            0,
            section(0, list(named)),
            section(1, list(byId, tag().putString("", "minecraft:dirt").build()), alternating),
            section(2, strings("stone", "minecraft:sand"), alternating));
    try (Imported imported = run(new Region().add(0, 0, chunk.putInt("DataVersion", 5023)))) {
      assertThat(List.of(imported.block(0, 0, 0), imported.block(0, 16, 0)))
          .containsOnly("minecraft:oak_stairs[facing=east,half=top,waterlogged=true]");
      assertThat(imported.block(1, 16, 0)).isEqualTo("minecraft:dirt");
      assertThat(imported.block(0, 32, 0)).isEqualTo("minecraft:stone");
      assertThat(imported.block(1, 32, 0)).isEqualTo("minecraft:sand");
      assertThat(imported.report.notes()).anyMatch(note -> note.contains("default state"));
    }
  }

  @Test
  void lightIsPackedAndMissingSkyLightComesFromAbove() throws IOException {
    byte[] sky = new byte[2048];
    byte[] torch = new byte[2048];
    sky[0] = 0x7c;
    sky[128] = 0x03;
    torch[0] = (byte) 0xe1;
    CompoundBinaryTag lit =
        section(1, palette(1)).putByteArray("SkyLight", sky).putByteArray("BlockLight", torch);
    Region region =
        new Region()
            .add(0, 0, modern(0, 0, section(0, palette(1)), lit, section(2, palette(1))))
            .add(1, 0, modern(1, 0, lit.remove("SkyLight"), section(2, palette(1))))
            .add(2, 0, Chunks.of(2, 0, "test:unlit"));
    try (Imported imported = run(region)) {
      assertThat(imported.layer("light", 0, 16, 0)).isEqualTo(0xc1);
      assertThat(imported.layer("light", 1, 16, 0)).isEqualTo(0x7e);
      assertThat(imported.layer("light", 0, 17, 0)).isEqualTo(0x30);
      assertThat(imported.layer("light", 1, 5, 0)).isEqualTo(0x70);
      assertThat(imported.layer("light", 9, 40, 9)).isEqualTo(0xf0);
      assertThat(imported.layer("light", 17, 16, 0)).as("no sky").isEqualTo(0x0e);
      assertThat(imported.layer("light", 17, 40, 0)).as("no sky").isZero();
      assertThat(imported.layer("light", 32, 0, 0)).as("never lit").isEqualTo(-1);
      assertThat(imported.report.imported()).contains(entry("chunks_with_light", 2L));
    }
  }

  @Test
  void biomesOfAllThreeLayoutsShareOneList() throws IOException {
    int[] flat = new int[256];
    flat[3 + 16 * 5] = 175;
    int[] cubes = new int[1024];
    cubes[1 + 4 * 2 + 16 * 7] = 50;
    cubes[0] = 99;
    CompoundBinaryTag biomes =
        tag()
            .put("palette", strings("minecraft:ocean", "a:b", "a:c", "a:d", "a:e"))
            .putLongArray("data", pack(64, 3, true, i -> i == 1 + 4 * 2 + 16 * 3 ? 4 : 0))
            .build();
    Region region =
        new Region()
            .add(0, 0, classic(V1_13, 0, 0, flat))
            .add(1, 0, classic(V1_16, 1, 0, cubes))
            .add(
                2,
                0,
                modern(2, 0, section(-4, palette(1)).put("biomes", biomes)).putInt("yPos", -4));
    try (Imported imported = run(region)) {
      assertThat(imported.biome(3, 200, 5)).isEqualTo("minecraft:lush_caves");
      assertThat(imported.biome(16 + 7, 28, 8)).isEqualTo("minecraft:deep_frozen_ocean");
      assertThat(imported.biome(16, 0, 0)).isEqualTo("unknown:99");
      assertThat(imported.biome(32 + 4, -49, 11)).isEqualTo("a:e");
      assertThat(
              List.of(
                  imported.biome(5, 0, 3), imported.biome(24, 28, 8), imported.biome(35, -49, 11)))
          .containsOnly("minecraft:ocean");
      assertThat(imported.block(32, 319, 0)).isEqualTo("minecraft:air");
    }
  }

  @Test
  void moreThan256BiomesTakeASecondLayer() throws IOException {
    Region region = new Region();
    for (int x = 0; x < 5; x++) {
      String[] names =
          IntStream.range(64 * x, 64 * x + 64).mapToObj(i -> "mod:" + i).toArray(String[]::new);
      CompoundBinaryTag biomes =
          tag()
              .put("palette", strings(names))
              .putLongArray("data", pack(64, 6, true, i -> i))
              .build();
      region.add(x, 0, modern(x, 0, section(0, palette(1)).put("biomes", biomes)));
    }
    try (Imported imported = run(region)) {
      assertThat(imported.biome(63, 15, 15)).isEqualTo("mod:255");
      assertThat(imported.biome(79, 15, 15)).isEqualTo("mod:319");
    }
  }

  @Test
  void blockEntitiesAreAttachedAndTheRestIsCounted() throws IOException {
    CompoundBinaryTag chest =
        blockEntity(3, 4, 5).put("Items", list(tag().putString("id", "é😀").build()));
    CompoundBinaryTag chunk =
        Chunks.of(0, 0, "minecraft:chest")
            .put(
                "block_entities",
                list(chest, blockEntity(3, 4, 5), blockEntity(99, 4, 5), tag().build()))
            .put("block_ticks", list(tag().build(), tag().build()));
    CompoundBinaryTag old = classic(V1_16, 1, 0, NO_BIOMES);
    CompoundBinaryTag level =
        old.getCompound("Level")
            .put("TileEntities", list(blockEntity(16, 9, 0)))
            .put("Entities", list(tag().build()));
    Region region =
        new Region()
            .add(0, 0, chunk)
            .add(1, 0, old.put("Level", level))
            .add(2, 0, Chunks.of(2, 0, "test:early").putString("Status", "minecraft:features"));
    try (Imported imported = run(region)) {
      Map<BlockPos, NbtRecord> attached =
          imported.world.readArea(Box.of(0, 0, 0, 111, 15, 15)).attached(NbtRecord.BLOCK_ENTITY);
      assertThat(attached).containsOnlyKeys(BlockPos.of(3, 4, 5), BlockPos.of(16, 9, 0));
      assertThat((Object) attached.get(BlockPos.of(3, 4, 5)).toNbt())
          .isEqualTo(Nbt.without(chest, "x", "y", "z"));
      assertThat(imported.block(32, 0, 0)).isEmpty();
      assertThat(imported.report.leftOut())
          .isEqualTo(
              Map.of(
                  "damaged_block_entities", 3L, "damaged_entities", 1L, "unfinished_chunks", 1L));
    }
  }

  @Test
  void finishedLandIsImportedWhicheverUpgradeItWentThrough() throws IOException {
    CompoundBinaryTag land = Chunks.of(0, 0, "test:land").remove("xPos").remove("zPos");
    CompoundBinaryTag empty = land.putString("Status", "empty");
    Function<String, CompoundBinaryTag> deepening =
        target ->
            empty.put("below_zero_retrogen", tag().putString("target_status", target).build());
    List<CompoundBinaryTag> finished =
        List.of(
            deepening.apply("heightmaps"),
            deepening.apply("minecraft:spawn").putString("Status", "minecraft:noise"),
            land.putString("Status", "mobs_spawned"),
            land.putString("Status", "decorated").putBoolean("TerrainPopulated", true),
            deepening.apply("features").putLong("InhabitedTime", 9));
    List<CompoundBinaryTag> unfinished =
        List.of(empty, deepening.apply("carvers"), land.putString("Status", "decorated"));
    Region region = new Region();
    for (int x = 0; x < finished.size(); x++) {
      region.add(x, 0, finished.get(x)).add(x, 1, unfinished.get(x % unfinished.size()));
    }
    try (Imported imported = run(region)) {
      assertThat(imported.world.storedChunks(null, 99))
          .isEqualTo(IntStream.range(0, 5).mapToObj(x -> ChunkPos.of(x, 0, 0)).toList());
      assertThat(imported.report.leftOut()).isEqualTo(Map.of("unfinished_chunks", 5L));
    }
  }

  @ParameterizedTest
  @CsvSource({"24, 0, -4", "24, 22, -1", "32, 3, 0", "32, -8, -8", "8, 2, 0"})
  void theBiomesOf117TellItsHeight(int sections, int built, int bottom) throws IOException {
    int[] biomes = new int[64 * sections];
    Arrays.fill(biomes, 0, 64, 2);
    CompoundBinaryTag section = classicSection(built, palette(1), new long[256]);
    try (Imported imported = run(new Region().add(0, 0, classic(2730, 0, 0, biomes, section)))) {
      assertThat(imported.world.storedChunks(null, 99))
          .hasSize(sections)
          .startsWith(ChunkPos.of(0, bottom, 0));
      assertThat(imported.block(0, 16 * built, 0)).isEqualTo("test:b0");
      assertThat(imported.biome(0, 16 * bottom + 15, 0)).isEqualTo("minecraft:desert");
      assertThat(imported.biome(0, 16 * (bottom + sections) - 1, 0)).isEqualTo("minecraft:ocean");
      assertThat(imported.report.notes())
          .anyMatch(note -> note.contains("Y " + 16 * bottom + " is"));
    }
  }

  private Imported run(Region region) throws IOException {
    return new Imported(region.write(temp.resolve("source/r.0.0.mca")), temp);
  }
}
