package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.snbt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Zip files, Polar worlds and schematics. */
class SingleFileTest {
  @TempDir Path temp;

  @Test
  void aZippedWorldIsFoundAndItsProblemsNameTheZip() throws IOException {
    Path region =
        new Region()
            .add(0, 0, Chunks.of(0, 0, "test:a"))
            .add(1, 0, Region.ZLIB, new byte[9])
            .write(temp.resolve("r"));
    Path zip =
        zip(
            Map.of(
                "Download\\§6My map\\region\\r.0.0.mca", Files.readAllBytes(region),
                "__MACOSX/Download/other/._level.dat", new byte[1],
                "readme.txt", new byte[1]));
    try (Imported imported = new Imported(zip, temp)) {
      assertThat(imported.block(0, 0, 0)).isEqualTo("test:a");
      assertThat(imported.report.problems()).singleElement().asString().startsWith(zip.toString());
    }
  }

  @Test
  void aZipIsFoundInAFolderButNotInAnotherZip() throws IOException {
    Path region = new Region().add(0, 0, Chunks.of(0, 0, "test:a")).write(temp.resolve("r"));
    Path folder = Files.createDirectories(temp.resolve("download/maps"));
    Files.createFile(folder.resolveSibling(".DS_Store"));
    Files.writeString(folder.resolve("Thumbs.db"), "pictures");
    Path zip =
        Files.move(
            zip(Map.of("region/r.0.0.mca", Files.readAllBytes(region))), folder.resolve("a.zip"));
    try (Imported imported = new Imported(folder.getParent(), temp)) {
      assertThat(imported.block(0, 0, 0)).isEqualTo("test:a");
    }
    Path outer = zip(Map.of("a.zip", Files.readAllBytes(zip)));
    assertThat(Imported.refusal(outer, temp)).startsWith(outer.toString()).contains("inside a zip");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | Pos: [100.5d, 60.5d, 1.03d], Facing: 3b, TileX: 100, TileY: 60, TileZ: 1 | Pos: [0.5d, 0.5d, 1.03d], Facing: 3b, TileX: 0, TileY: 0, TileZ: 1
          2 | Pos: [101d, 61d, 1.03d], Facing: 0b, TileX: 100, TileY: 60, TileZ: 1 | Pos: [1d, 1d, 1.03d], Facing: 0b, TileX: 0, TileY: 0, TileZ: 1
          3 | Pos: [1d, 1d, 1.97d], Data: {facing: 2b, block_pos: [I; 7, 8, 9]} | Pos: [1d, 1d, 1.97d], facing: 2b, block_pos: [I; 1, 0, 1]
          3 | Pos: [1d, 0d, 1d], Data: {Pos: [9d, 9d, 9d], Passengers: [{Pos: [9d, 10d, 9d]}]} | Pos: [1d, 0d, 1d], Passengers: [{Pos: [1d, 1d, 1d]}]
          """)
  void framesPaintingsAndRidersMoveWithASchematic(int version, String saved, String placed)
      throws IOException {
    String text =
        "{Version: %d, Width: 2s, Height: 2s, Length: 2s, Offset: [I; 100, 60, 0], Palette: {air: 0}, BlockData: [B; 0b, 0b, 0b, 0b, 0b, 0b, 0b, 0b], Entities: [{Id: a, %s}]}";
    try (Imported imported = new Imported(schematic(text.formatted(version, saved)), temp)) {
      assertThat(
              imported.world.readArea(Box.of(0, 0, 0, 1, 1, 1)).records(NbtRecord.ENTITY).values())
          .map(NbtRecord::toNbt)
          .containsExactly(snbt("{id: a, " + placed + "}"));
    }
  }

  @Test
  void aSaveIsFoundAmongADownloadsOtherFiles() throws IOException {
    byte[] castle =
        Files.readAllBytes(
            schematic(
                "{Width: 1s, Height: 1s, Length: 1s, Palette: {stone: 0}, BlockData: [B; 0b]}"));
    Path zip =
        zip(
            Map.of(
                "README.txt",
                new byte[1],
                "textures.zip",
                new byte[1],
                "schematics/castle.schem",
                castle,
                "schematics/parts/tower.schem",
                castle));
    try (Imported imported = new Imported(zip, temp)) {
      assertThat(imported.block(0, 0, 0)).isEqualTo("minecraft:stone");
      assertThat(imported.report.notRead())
          .containsExactly(
              "schematics/parts/tower.schem (another save)", "textures.zip (another save)");
    }
    assertThat(Imported.refusal(zip(Map.of("a/a.schem", castle, "b/b.schem", castle)), temp))
        .contains("holds 2 saves");
  }

  @Test
  void aBadZipIsRefusedWithItsCause() throws IOException {
    Path outside = temp.resolve("outside");
    for (String name : List.of("../" + outside.getFileName(), "a\\..\\..\\b", outside.toString())) {
      Path zip = zip(Map.of(name, new byte[1]));
      assertThat(Imported.refusal(zip, temp)).startsWith(zip.toString()).contains("leads out");
    }
    assertThat(outside).doesNotExist();

    Path zip = zip(Map.of("notes.txt", new byte[5000]));
    assertThat(Imported.refusal(zip, temp)).startsWith(zip + " is in no format");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(zip)).order(ByteOrder.LITTLE_ENDIAN);
    int declaredSize =
        new String(bytes.array(), StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 24;
    Files.write(zip, bytes.putInt(declaredSize, 1 << 30).array());
    assertThat(Imported.refusal(zip, temp)).startsWith(zip + " would unpack to 1073741824 bytes");
    Files.write(zip, bytes.putInt(declaredSize, 10).array());
    assertThat(Imported.refusal(zip, temp)).contains("notes.txt does not match its size");
    Files.write(zip, Arrays.copyOf(bytes.array(), 50));
    assertThat(Imported.refusal(zip, temp)).startsWith(zip + " cannot be unpacked");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void aPolarWorldGivesBlocksLightAndBlockEntities(int version) throws IOException {
    byte[] polar = polar(version);
    Path file = Files.write(temp.resolve("lobby.polar"), polar);
    try (Imported imported = new Imported(file, temp)) {
      assertThat(imported.block(17, -16, 32)).isEqualTo("minecraft:chest[facing=east,type=left]");
      assertThat(imported.block(16, -16, 32)).isEqualTo("minecraft:air");
      assertThat(imported.block(16, 15, 32)).isEqualTo("minecraft:air");
      assertThat(imported.biome(16, -16, 32)).isEqualTo("minecraft:desert");
      assertThat(imported.layer("light", 16, -16, 32)).isEqualTo(version == 7 ? 0xf0 : -1);
      assertThat(
              imported
                  .world
                  .repository(NbtRecord.BLOCK_ENTITY)
                  .attachedTo(BlockPos.of(17, -16, 32))
                  .orElseThrow()
                  .stacks())
          .containsExactly(new NbtRecord.Stack(2, "gem", 1, ""));
    }
    Files.write(file, Arrays.copyOf(polar, polar.length - 9));
    assertThat(Imported.refusal(file, temp))
        .startsWith(file + " is a damaged Polar world: it ends too soon");
    polar[5] = 9;
    assertThat(Imported.refusal(Files.write(file, polar), temp)).contains("version 9 of Polar");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {Version: 2, Width: 1s, Height: 1s, Length: 2s, Offset: [I; 100, 60, 0],
         Palette: {stone: 0, chest: 129}, BlockData: [B; 0b, -127b, 1b],
         BiomePalette: {desert: 0}, BiomeData: [B; 0b, 0b],
         BlockEntities: [{Id: chest, Pos: [I; 0, 0, 1], Lock: key}],
         Entities: [{Id: pig, Pos: [100.5d, 60d, 1.5d], Age: 3}]}""",
        """
        {Schematic: {Version: 3, Width: 1s, Height: 1s, Length: 2s, Offset: [I; 100, 60, 0],
         Blocks: {Palette: {stone: 0, chest: 129}, Data: [B; 0b, -127b, 1b],
           BlockEntities: [{Id: chest, Pos: [I; 0, 0, 1], Data: {Lock: key}}]},
         Biomes: {Palette: {desert: 0}, Data: [B; 0b, 0b]},
         Entities: [{Id: pig, Pos: [0.5d, 0d, 1.5d], Data: {Age: 3, Pos: [100.5d, 60d, 1.5d]}}]}}"""
      })
  void aSchematicStartsAtTheOrigin(String text) throws IOException {
    try (Imported imported = new Imported(schematic(text), temp)) {
      assertThat(List.of(imported.block(0, 0, 0), imported.block(0, 0, 1), imported.block(1, 0, 0)))
          .containsExactly("minecraft:stone", "minecraft:chest", "minecraft:air");
      assertThat(imported.biome(0, 0, 1)).isEqualTo("minecraft:desert");
      Area area = imported.world.readArea(Box.of(0, 0, 1, 0, 0, 1));
      assertThat(area.attached(NbtRecord.BLOCK_ENTITY).values())
          .map(NbtRecord::toNbt)
          .containsExactly(snbt("{id: chest, Lock: key}"));
      assertThat(area.records(NbtRecord.ENTITY).values())
          .map(NbtRecord::toNbt)
          .containsExactly(snbt("{id: pig, Age: 3, Pos: [0.5d, 0d, 1.5d]}"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {Width: -1s, Height: -1s, Length: -1s, BlockData: [B; 0b]} | 1 bytes for 281462092005375
          {Width: 1s, Height: 1s, Length: 1s, BlockData: [B; 4b]}    | palette lacks entry 4
          {Width: 1s, Height: 1s, Length: 1s, BlockData: [B; -1b]}   | ends too soon
          {Width: 1s, Blocks: [B; 1b]}                               | MCEdit
          {Width: 1s, Version: 4}                                    | version 4
          {Data: {}}                                                 | no Sponge schematic
          """)
  void aBadSchematicIsRefusedWithItsCause(String text, String cause) throws IOException {
    Path file = schematic(text);
    assertThat(Imported.refusal(file, temp)).startsWith(file.toString()).contains(cause);
  }

  private Path schematic(String text) throws IOException {
    return Files.write(temp.resolve("house.schem"), NbtIo.write(snbt(text), NbtIo.GZIP));
  }

  /** Chunk 1,2 with the sections -1 and 0. Every length but the array's fits one byte. */
  private static byte[] polar(int version) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBytes("Polr\0" + (char) version + (version == 7 ? "\u00f1\36" : "") + "\0\0");
    out.writeBytes("\u00ff\0" + (version == 7 ? "\0" : "") + "\1\1\2");
    out.writeBytes("\0\2\3air\34chest[type=left,facing=east]\100");
    for (long word : Chunks.pack(4096, 1, true, cell -> cell == 1 ? 1 : 0)) {
      out.writeLong(word);
    }
    out.writeBytes("\1\6desert" + (version == 7 ? "\1\2" : version == 1 ? "\0" : "\0\0") + "\1\1");
    out.writeInt(1 | (16 << 4) | (1 << 27));
    out.writeBytes("\1\5chest" + (version == 1 ? "" : "\1") + (version == 7 ? "\n" : "\n\0\0"));
    byte[] nbt = NbtIo.write(snbt("{Items: [{Slot: 2b, id: gem, count: 1}]}"));
    out.write(nbt, 3, nbt.length - 3);
    out.writeBytes("\0\0\0\0" + (version == 1 ? "" : "\0"));
    return bytes.toByteArray();
  }

  private Path zip(Map<String, byte[]> entries) throws IOException {
    Path zip = temp.resolve("map.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return zip;
  }
}
