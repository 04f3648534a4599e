package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.blockEntity;
import static dev.worldstore.importer.Chunks.list;
import static dev.worldstore.importer.Chunks.modern;
import static dev.worldstore.importer.Chunks.pack;
import static dev.worldstore.importer.Chunks.palette;
import static dev.worldstore.importer.Chunks.section;
import static dev.worldstore.importer.Chunks.snbt;
import static dev.worldstore.importer.Chunks.tag;
import static dev.worldstore.importer.Region.NONE;
import static dev.worldstore.importer.Region.ZLIB;
import static dev.worldstore.importer.Region.compress;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegionFileTest {
  @TempDir Path temp;

  @Test
  void everyCompressionWorksInsideTheFileAndBesideIt() throws IOException {
    Path folder = Files.createDirectory(temp.resolve("source"));
    Region region = new Region();
    for (int type = 1; type <= 4; type++) {
      region.add(
          -type, -1, type, compress(NbtIo.write(Chunks.of(-type, -1, "test:in" + type)), type));
      region.add(-type, -2, 128 + type, new byte[0]);
      CompoundBinaryTag huge =
          Chunks.of(-type, -2, "test:out" + type).putByteArray("filler", new byte[1 << 20]);
      Files.write(folder.resolve("c." + -type + ".-2.mcc"), compress(NbtIo.write(huge), type));
    }
    region.write(folder.resolve("r.-1.-1.mca"));
    Files.createFile(folder.resolve("r.7.7.mca"));
    new Region().write(folder.resolve("r.8.8.mca"));
    try (Imported imported = new Imported(folder, temp)) {
      for (int type = 1; type <= 4; type++) {
        assertThat(imported.block(-16 * type, 0, -1)).isEqualTo("test:in" + type);
        assertThat(imported.block(-16 * type, 0, -17)).isEqualTo("test:out" + type);
      }
      assertThat(imported.report.problems()).isEmpty();
      assertThat(imported.report.imported())
          .contains(entry("chunks", 8L), entry("empty_region_files", 2L));
    }
  }

  @Test
  void eachBadChunkIsNamedAndLeftOutWhole() throws IOException {
    byte[] badChecksum = compress(NbtIo.write(Chunks.of(33, 0, "test:bad")), ZLIB);
    badChecksum[badChecksum.length - 1] ^= 1;
    CompoundBinaryTag good = section(0, palette(1));
    Region region =
        new Region()
            .add(32, 0, Chunks.of(32, 0, "test:good"))
            .add(33, 0, ZLIB, badChecksum)
            .add(34, 0, 9, new byte[3])
            .add(35, 0, 127, new byte[] {0, 3, 'a', ':', 'b'})
            .add(36, 0, 128 + ZLIB, new byte[0])
            .add(37, 0, NONE, new byte[] {10, 0, 0, 12, 0, 0, 0x7f, -1, -1, 0})
            .add(38, 0, NONE, "\n\0\0".repeat(100_000).getBytes(UTF_8))
            .add(39, 0, tag().putInt("DataVersion", 1343).put("Level", tag().build()).build())
            .add(40, 0, Chunks.of(32, 0, "test:misplaced"))
            .add(41, 0, modern(41, 0, good, section(1, palette(2), 1, 2, 3)))
            .add(42, 0, modern(42, 0, good, section(1, palette(2), pack(4096, 4, true, i -> 2))))
            .add(43, 0, modern(43, 0, good, good))
            .add(44, 0, modern(44, 0, good.putByteArray("SkyLight", new byte[5])))
            .add(45, 0, Chunks.of(45, 0, "test:a\nb"))
            .add(46, 0, tag().putInt("DataVersion", 4000).build())
            .add(47, 0, ZLIB, compress(new byte[NbtIo.MAX_BYTES + 1], ZLIB))
            .locate(48, 0, 1)
            .locate(49, 0, 90_000);
    List<String> causes =
        List.of(
            "cannot be decompressed",
            "type 9 is unknown",
            "own compression, a:b",
            "c.36.0.mcc is missing",
            "NBT is malformed",
            "NBT is malformed",
            "before Minecraft 1.13 (DataVersion 1343)",
            "holds chunk 32,0",
            "3 words do not fit",
            "entry 2 of a block palette of 2",
            "two sections at Y 0",
            "SkyLight has 5 bytes",
            "holds the name",
            "no Status",
            "larger than 64 MiB",
            "inside the file's header",
            "the file ends after");
    Path file = region.write(temp.resolve("source/r.1.0.mca"));
    try (Imported imported = new Imported(file, temp)) {
      assertThat(imported.report.problems()).hasSameSizeAs(causes);
      for (int i = 0; i < causes.size(); i++) {
        assertThat(imported.report.problems().get(i))
            .startsWith(file + ", chunk " + (33 + i) + ",0: ")
            .contains(causes.get(i));
      }
      assertThat(imported.world.storedChunks(null, 100)).containsExactly(ChunkPos.of(32, 0, 0));
      assertThat(imported.block(512, 0, 0)).isEqualTo("test:good");
      assertThat(imported.report.leftOut())
          .isEqualTo(
              Map.of(
                  "damaged_chunks",
                  14L,
                  "too_old_chunks",
                  1L,
                  "unsupported_chunks",
                  1L,
                  "oversized_chunks",
                  1L));
    }
  }

  @Test
  void randomDamageIsReportedOrHarmlessAndTheReportIsBounded() throws IOException {
    Random random = new Random(3);
    Region region = new Region();
    for (int slot = 0; slot < 600; slot++) {
      int x = slot % 32;
      int z = slot / 32;
      CompoundBinaryTag section =
          section(0, palette(2)).put("biomes", tag().put("palette", Chunks.strings("a:b")).build());
      CompoundBinaryTag chunk =
          modern(x, z, section.put("block_states", tag().put("palette", palette(1)).build()))
              .putInt("yPos", 0)
              .put("block_entities", list(blockEntity(16 * x, 0, 16 * z)));
      byte[] plain = NbtIo.write(chunk);
      plain[random.nextInt(plain.length)] ^= (byte) (1 << random.nextInt(8));
      region.add(x, z, NONE, plain);
    }
    try (Imported imported = new Imported(region.write(temp.resolve("source/r.0.0.mca")), temp)) {
      Map<String, Long> leftOut = new HashMap<>(imported.report.leftOut());
      leftOut.keySet().removeIf(kind -> !kind.endsWith("_chunks"));
      assertThat(
              leftOut.values().stream().reduce(imported.report.imported().get("chunks"), Long::sum))
          .isEqualTo(600);
      assertThat(imported.report.problemCount()).isGreaterThan(Tally.MAX_LISTED);
      assertThat(imported.report.problems()).hasSize(Tally.MAX_LISTED);
    }
  }

  @Test
  void aRegionsNameSaysWhereItLiesIfItCan() throws IOException {
    Region region =
        new Region()
            .add(
                -1,
                2,
                Chunks.of(-1, 2, "test:a").put("block_entities", list(blockEntity(-3, 4, 33))));
    try (Imported imported = new Imported(region.write(temp.resolve("a/upload.MCA")), temp)) {
      assertThat(imported.block(-3, 4, 33)).isEqualTo("test:a");
    }
    try (Imported imported = new Imported(region.write(temp.resolve("b/r.0.0.mca")), temp)) {
      assertThat(imported.block(509, 4, 33)).isEqualTo("test:a");
      assertThat(
              imported.world.repository(NbtRecord.BLOCK_ENTITY).attachedTo(BlockPos.of(509, 4, 33)))
          .isPresent();
      assertThat(imported.report.notes()).anyMatch(note -> note.contains("renamed"));
    }
  }

  @Test
  void entitiesMoveWithARenamedRegion() throws IOException {
    String frame = "[{id: %s, Pos: [%s.5d, 4.5d, 33.03d], TileX: %s, TileY: 4, TileZ: 33}]";
    new Region()
        .add(
            -1,
            2,
            Chunks.of(-1, 2, "a").put(snbt("{entities: " + frame.formatted("old", -2, -3) + "}")))
        .write(temp.resolve("a/region/r.0.0.mca"));
    new Region()
        .add(
            -1, 2, snbt("{Position: [I; -1, 2], Entities: " + frame.formatted("new", -2, -3) + "}"))
        .write(temp.resolve("a/entities/r.0.0.mca"));
    try (Imported imported = new Imported(temp.resolve("a"), temp)) {
      assertThat(
              imported
                  .world
                  .repository(NbtRecord.ENTITY)
                  .in(Box.of(509, 4, 33, 509, 4, 33))
                  .values())
          .map(entity -> entity.nbt().get("TileX"))
          .containsExactly(509, 509);
    }
  }
}
