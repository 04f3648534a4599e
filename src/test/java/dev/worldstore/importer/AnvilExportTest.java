package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.list;
import static dev.worldstore.importer.Chunks.snbt;
import static dev.worldstore.importer.Chunks.tag;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnvilExportTest {
  private static final String ALICE = "00000001-0000-0002-0000-000300000004";
  private static final CompoundBinaryTag PIG =
      snbt("{id: pig, Pos: [1.5d, 3000d, 2.5d], UUID: [I; 0, 0, 0, 9], Age: -3}");
  private static final CompoundBinaryTag CHEST =
      snbt("{id: chest, x: 1, y: 2, z: 3, Items: [{Slot: 5b, id: gem, Count: 9b}]}");

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(ints = {Chunks.V1_13, Chunks.V1_16, Chunks.V1_21, 5023})
  void anUntouchedWorldComesBackEqual(int version) throws IOException, Unreadable {
    Path source = temp.resolve("source");
    boolean classic = version <= Chunks.V1_16;
    boolean nested = version == 5023;
    String overworld = nested ? "dimensions/minecraft/overworld/" : "";
    ListBinaryTag palette = Chunks.palette(17).add(snbt("{Name: 'a:log', Properties: {axis: x}}"));
    long[] words = Chunks.pack(4096, 5, version > Chunks.V1_13, cell -> cell * 7 % 18);
    byte[] light = new byte[2048];
    new Random(1).nextBytes(light);
    CompoundBinaryTag lit =
        tag().putByteArray("SkyLight", light).putByteArray("BlockLight", light).build();
    CompoundBinaryTag kept = snbt("{InhabitedTime: 77L, TileTicks: [{i: sand}]}");
    CompoundBinaryTag chunk;
    if (classic) {
      int[] biomes = new Random(2).ints(version == Chunks.V1_13 ? 256 : 1024, 0, 180).toArray();
      chunk =
          Chunks.classic(version, 0, 0, biomes, Chunks.classicSection(0, palette, words).put(lit));
      chunk =
          chunk.put(
              "Level",
              chunk
                  .getCompound("Level")
                  .put(kept)
                  .put("TileEntities", list(CHEST))
                  .put("Entities", list(PIG, PIG)));
    } else {
      CompoundBinaryTag biomes = snbt("{biomes: {palette: ['a:b', 'a:c'], data: [L; 123456789L]}}");
      chunk =
          Chunks.modern(0, 0, Chunks.section(0, palette, words).put(lit).put(biomes))
              .put(kept)
              .put("block_entities", list(CHEST))
              .putInt("DataVersion", version);
      new Region()
          .add(0, 0, tag().putInt("DataVersion", version).put("Entities", list(PIG, PIG)).build())
          .write(source.resolve(overworld + "entities/r.0.0.mca"));
    }
    for (String folder :
        List.of(
            overworld,
            nested ? "dimensions/minecraft/the_end/" : "DIM1/",
            "DIM7/",
            "dimensions/a/b/c/")) {
      new Region().add(0, 0, chunk).write(source.resolve(folder + "region/r.0.0.mca"));
    }
    CompoundBinaryTag player =
        snbt("{UUID: [I; 1, 2, 3, 4], Pos: [1d, 2d, 3d], Health: 26f, Air: 299s, EnderItems: [{Slot: 1b, id: gem, count: 2}]}")
            .putInt("DataVersion", version)
            .put(
                snbt(
                    version == Chunks.V1_13
                        ? "{Dimension: 1}"
                        : "{Dimension: 'minecraft:the_end'}"))
            .put(
                snbt(
                    nested
                        ? "{Inventory: [{Slot: 8b, id: gem, count: 5}], equipment: {head: {id: hat, count: 1}}}"
                        : "{Inventory: [{Slot: 8b, id: gem, count: 5}, {Slot: 103b, id: hat, count: 1}]}"));
    String playerFile = (nested ? "players/data/" : "playerdata/") + ALICE + ".dat";
    Files.write(
        SourceFiles.createParents(source.resolve(playerFile)), NbtIo.write(player, NbtIo.GZIP));
    Region.writeDat(
        source.resolve("level.dat"),
        "Data",
        snbt("{LevelName: Home, RandomSeed: 5L, GameRules: {a: 'true'}}").put("Player", player));
    byte[] pack = new byte[600_000];
    new Random(3).nextBytes(pack);
    Files.write(SourceFiles.createParents(source.resolve("datapacks/a#1.zip")), pack);

    assertThat(Importer.run(source, saves(), "w").problems()).isEmpty();
    ExportReport report = AnvilExporter.run(saves(), "w", out());
    Importer.run(out(), saves(), "again");

    assertThat(report.leftOut()).isEmpty();
    assertThat(out().resolve("datapacks/a#1.zip")).hasBinaryContent(pack);
    for (String file : List.of("level.dat", playerFile)) {
      assertThat((Object) NbtIo.read(out().resolve(file), NbtIo.GZIP))
          .isEqualTo(NbtIo.read(source.resolve(file), NbtIo.GZIP));
    }
    CompoundBinaryTag written = read(overworld + "region", 0);
    assertThat(written.getInt("DataVersion")).isEqualTo(version);
    written = written.getCompound("Level", written);
    assertThat(written.getLong("InhabitedTime")).isEqualTo(77);
    assertThat(written.getList(classic ? "TileEntities" : "block_entities")).containsExactly(CHEST);
    assertThat((classic ? written : read(overworld + "entities", 0)).getList("Entities"))
        .containsExactly(PIG, PIG);
    try (World world = saves().openReadOnly("w");
        World again = saves().openReadOnly("again")) {
      assertThat(again.contentHash()).isEqualTo(world.contentHash());
      Player alice = world.get(PlayerFile.TYPE, ALICE).orElseThrow();
      assertThat(alice.position()).isEqualTo(new Position(1, 1, 2, 3));
      assertThat(alice.items())
          .containsExactly(entry(8, Player.Item.of("gem", 5)), entry(41, Player.Item.of("hat", 1)));
    }
  }

  @Test
  void todaysItemsGoIntoAnOldWorldInItsOwnWords() throws IOException, Unreadable {
    Path source = temp.resolve("source");
    int v119 = 3337;
    new Region()
        .add(0, 0, Chunks.of(0, 0, "chest").putInt("DataVersion", v119))
        .write(source.resolve("region/r.0.0.mca"));
    Importer.run(source, saves(), "w");
    String gem = "{id: gem, count: 9}";
    try (World world = saves().open("w")) {
      NbtRecord chest =
          NbtRecord.of(snbt("{id: chest, Items: [{Slot: 5b, id: gem, count: 9}]}"), 4440);
      NbtRecord mob = NbtRecord.of(snbt("{Health: 1f, equipment: {offhand: " + gem + "}}"), v119);
      NbtRecord drop = NbtRecord.of(snbt("{Item: " + gem + "}"), 4440);
      world
          .change("a")
          .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(1, 2, 3), chest)
          .put(NbtRecord.ENTITY, "mob", mob.withPosition(Position.of(1, 2, 3)))
          .put(NbtRecord.ENTITY, "drop", drop.withPosition(Position.of(1, 2, 3)))
          .commit();
    }
    AnvilExporter.run(saves(), "w", out());

    assertThat(read("region", 0).getList("block_entities")).containsExactly(CHEST);
    assertThat(read("entities", 0).getInt("DataVersion")).isEqualTo(v119);
    assertThat(read("entities", 0).getList("Entities"))
        .containsExactlyInAnyOrder(
            snbt("{Pos: [1d, 2d, 3d], Item: {id: gem, Count: 9b}}"),
            snbt(
                "{Pos: [1d, 2d, 3d], Health: 1f, HandItems: [{}, {id: gem, Count: 9b}], ArmorItems: [{}, {}, {}, {}]}"));
  }

  @Test
  void aLootChestKeepsItsTableOnlyWhileItHoldsNoItem() throws IOException, Unreadable {
    CompoundBinaryTag loot = snbt("{id: chest, LootTable: 'a:b', LootTableSeed: 7L}");
    CompoundBinaryTag filled = Nbt.without(CHEST, "x", "y", "z").put(loot);
    exportWith(
        Chunks.V1_16,
        change ->
            change
                .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(1, 2, 3), NbtRecord.of(filled, 0))
                .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(1, 2, 4), NbtRecord.of(loot, 0)));

    assertThat(read("region", 0).getList("block_entities"))
        .containsExactlyInAnyOrder(CHEST, loot.put(snbt("{x: 1, y: 2, z: 4}")));
  }

  @ParameterizedTest
  @CsvSource({
    "chest, 3337, 'a:b', true",
    "mob, 3337, 'a:b', true",
    "player, 3337, 'a:b', true",
    "player, 4440, tag, true",
    "mob, 4440, 'a:b', false",
    "chest, 3337, tag, false"
  })
  @Tag("slow")
  void itemDataOfAnotherVersionIsNoted(String holder, int version, String key, boolean noted)
      throws IOException {
    String data = "{'" + key + "': {a: 1}}";
    CompoundBinaryTag item = Stacks.write(new NbtRecord.Stack(0, "gem", 1, data), Stacks.COUNT);
    CompoundBinaryTag chest = tag().put("Items", list(item.putByte("Slot", (byte) 0))).build();
    CompoundBinaryTag mob = snbt("{Health: 1f}").put("equipment", tag().put("head", item).build());
    ExportReport report =
        exportWith(
            version,
            change ->
                switch (holder) {
                  case "chest" ->
                      change.attach(
                          NbtRecord.BLOCK_ENTITY, BlockPos.of(1, 2, 3), NbtRecord.of(chest, 0));
                  case "mob" ->
                      change.put(
                          NbtRecord.ENTITY,
                          "mob",
                          NbtRecord.of(mob, version).withPosition(Position.of(1, 2, 3)));
                  default ->
                      change.put(
                          Player.TYPE,
                          ALICE,
                          Player.NEW.withItem(0, new Player.Item("gem", 1, data)));
                });

    assertThat(report.notes().stream().anyMatch(note -> note.contains("1.20.5"))).isEqualTo(noted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chest[type=left]        | {}                | {id: 'minecraft:chest'}                                 | false
          minecraft:oak_wall_sign | {id: 'game:shop'} | {id: 'minecraft:sign', 'worldstore:handler': 'game:shop'} | false
          mod:chest               | {id: 'mod:safe'}  | {id: 'mod:safe'}                                        | false
          mod:chest               | {}                | {}                                                      | true
          minecraft:piston_head   | {id: 'game:shop'} | {id: 'game:shop'}                                       | true
          """)
  void aBlockEntityGetsTheIdOfItsBlockOrANote(
      String block, String saved, String written, boolean noted) throws IOException, Unreadable {
    try (World world = saves().create("w", Source.minecraft(Seed.of(1)))) {
      world
          .change("a")
          .setBlock(1, 2, 3, world.blockId(block))
          .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(1, 2, 3), NbtRecord.of(snbt(saved), 4440))
          .commit();
    }
    ExportReport report = AnvilExporter.run(saves(), "w", out());

    assertThat(read("region", 0).getList("block_entities"))
        .containsExactly(snbt(written).put(snbt("{x: 1, y: 2, z: 3}")));
    assertThat(report.notes().stream().anyMatch(note -> note.contains("1,2,3"))).isEqualTo(noted);
  }

  /** Imports a chunk of chests, changes it, and exports it. */
  private ExportReport exportWith(int version, UnaryOperator<Change> edit) throws IOException {
    Path source = temp.resolve("source");
    new Region()
        .add(0, 0, Chunks.of(0, 0, "chest").putInt("DataVersion", version))
        .write(source.resolve("region/r.0.0.mca"));
    Importer.run(source, saves(), "w");
    try (World world = saves().open("w")) {
      edit.apply(world.change("a")).commit();
    }
    return AnvilExporter.run(saves(), "w", out());
  }

  @Test
  void theOwnerInLevelDatIsReplacedOnlyOnceTheyHavePlayed() throws IOException, Unreadable {
    Path source = temp.resolve("source");
    new Region().add(0, 0, Chunks.of(0, 0, "a")).write(source.resolve("region/r.0.0.mca"));
    CompoundBinaryTag owner = snbt("{UUID: [I; 1, 2, 3, 4], Pos: [1d, 2d, 3d], Health: 5f}");
    Region.writeDat(source.resolve("level.dat"), "Data", tag().put("Player", owner).build());
    Files.write(
        SourceFiles.createParents(source.resolve("playerdata/" + ALICE + ".dat")),
        NbtIo.write(owner.putFloat("Health", 6), NbtIo.GZIP));
    assertThat(Importer.run(source, saves(), "w").notes())
        .anyMatch(note -> note.contains("differs"));
    AnvilExporter.run(saves(), "w", out());
    assertThat((Object) ownerIn(out())).isEqualTo(owner);

    try (World world = saves().open("w")) {
      Player alice = world.get(PlayerFile.TYPE, ALICE).orElseThrow();
      assertThat(alice.health()).isEqualTo(6);
      world.change("a").put(PlayerFile.TYPE, ALICE, alice.withHealth(7)).commit();
    }
    AnvilExporter.run(saves(), "w", temp.resolve("played"));
    assertThat(ownerIn(temp.resolve("played")).getFloat("Health")).isEqualTo(7);
  }

  private static CompoundBinaryTag ownerIn(Path folder) throws IOException, Unreadable {
    return NbtIo.read(folder.resolve("level.dat"), NbtIo.GZIP)
        .getCompound("Data")
        .getCompound("Player");
  }

  @Test
  void aRunningWorldGoesOutAsItWasWhenTheExportBegan() throws IOException, Unreadable {
    WorldOptions options =
        WorldOptions.defaults()
            .withBlocks(List.of("air", "stone", "log[axis=x]"))
            .withTerrain((dimension, x, y, z) -> y < 0 ? 1 : 0);
    CompoundBinaryTag huge =
        tag().putLongArray("noise", new Random(4).longs(135_000).toArray()).build();
    try (World world = saves().create("w", WorldSpec.of(Seed.of(7), "hills", 1), options)) {
      world
          .change("a")
          .setBlock(-1, 5, 0, 2)
          .setBlock(0, 5000, 0, 2)
          .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(32, -1, 0), NbtRecord.of(huge, 0))
          .put(NbtRecord.ENTITY, "pig", NbtRecord.of(PIG, 0).withPosition(Position.of(50, 1, 2)))
          .put(
              Player.TYPE, "Notch", Player.NEW.withHealth(7).withItem(38, Player.Item.of("gem", 3)))
          .put(RecordType.bytes("quest", 1), "q", new byte[1])
          .set(Property.GAME_MODE, "creative")
          .commit();
      world.flush();
      Importer.Listener game =
          new Importer.Listener() {
            @Override
            public void onProgress(long done, long total) {
              if (done == 0) {
                world.change("late").setBlock(-1, 5, 0, 1).commit();
                world.flush();
              }
            }
          };
      ExportReport report = AnvilExporter.run(saves(), "w", out(), options, game);
      assertThat(report.leftOut()).isEqualTo(Map.of("quest_records", 1L, "unplaced_sections", 1L));
    }
    assertThat(out().resolve("region/c.2.0.mcc")).exists();
    assertThat(read("entities", 3).getList("Entities"))
        .containsExactly(PIG.put("Pos", Nbt.doubles(50, 1, 2)));
    try (Imported imported = new Imported(out(), temp)) {
      assertThat(
              List.of(
                  imported.block(-1, 5, 0), imported.block(-1, -64, 0), imported.block(-1, 319, 0)))
          .containsExactly("minecraft:log[axis=x]", "minecraft:stone", "minecraft:air");
      assertThat(imported.report.imported())
          .contains(entry("chunks", 2L), entry("block_entities", 1L));
      assertThat(imported.report.seed().value()).isEqualTo(7);
      assertThat(imported.world.get(Property.GAME_MODE)).contains("creative");
      Player notch =
          imported.world.get(Player.TYPE, "b50ad385-829d-3141-a216-7e7d7539ba7f").orElseThrow();
      assertThat(notch.health()).isEqualTo(7);
      assertThat(notch.items()).containsExactly(entry(0, Player.Item.of("gem", 3)));
    }
  }

  @Test
  void aWorldOfTheFirstReleaseGoesOutWithItsChestsAndEdits() throws IOException, Unreadable {
    try (World world = saves().create("w", Source.minecraft(Seed.of(1)))) {
      int[] stone = new int[16 * ChunkPos.VOLUME];
      Arrays.fill(stone, world.blockId("minecraft:stone"));
      world
          .change("import")
          .putChunks(Box.column(0, 0, 0, 255), stone, StoredChunk.Origin.CHANGED)
          .setBlock(1, 2, 3, world.blockId("minecraft:chest"))
          .attach(RecordType.bytes("block_entity", 1), BlockPos.of(1, 2, 3), NbtIo.write(CHEST))
          .set(Column.OLDEST_VERSION, (long) Chunks.V1_16)
          .set(Column.NEWEST_VERSION, (long) Chunks.V1_16)
          .commit();
    }
    assertThat(AnvilExporter.run(saves(), "w", out()).problems()).isEmpty();
    assertThat(read("region", 0).getInt("DataVersion")).isEqualTo(Chunks.V1_16);
    assertThat(read("region", 0).getCompound("Level").getList("TileEntities"))
        .containsExactly(CHEST);
    try (Imported imported = new Imported(out(), temp)) {
      assertThat(List.of(imported.block(1, 2, 3), imported.block(1, 255, 3)))
          .containsExactly("minecraft:chest", "minecraft:stone");
    }
  }

  @Test
  void theCommandNamesMissingLand_overwritesNothing_andLeavesNothingIfItFails() throws IOException {
    try (World world = saves().create("w", WorldSpec.of(Seed.of(7), "hills", 1))) {
      world
          .change("a")
          .setBlock(-1, 40, 5, -20, world.blockId("gold"))
          .setBlock(-1, 40, 99, -20, world.blockId("gold"))
          .put(
              RecordType.json("entity", 1, Position.class).withPosition(at -> at),
              "own",
              Position.of(1, 2, 3))
          .put(KeptFiles.TYPE, KeptFiles.id("../../escaped", 0), new byte[1])
          .commit();
    }
    Path slot = temp.resolve("saves/w");
    String named = "chunk 2,-2 of minecraft:the_nether: its land is not stored";
    assertThat(Cli.run("export", slot, out(), "--format", "anvil", "--strict").refusal(1))
        .contains(named);
    assertThat(SourceFiles.list(temp)).containsExactly(temp.resolve("saves"));

    Files.createDirectory(out());
    Outcome outcome = Cli.run("export", slot, out(), "--format", "anvil");
    assertThat(outcome.successfulOutput()).contains("land_of_chunks: 1");
    assertThat(outcome.err()).containsOnlyOnce(named).contains("leads out", "nbt is missing");
    assertThat(SourceFiles.list(temp)).containsExactly(out(), temp.resolve("saves"));
    assertThat(out().resolve("DIM-1/region/r.0.-1.mca")).exists();

    Map<Path, String> before = Imported.fingerprint(out());
    for (Path taken : List.of(out(), out().resolve("level.dat"))) {
      assertThat(Cli.run("export", slot, taken, "--format", "anvil").refusal(1)).contains("exists");
    }
    assertThat(Imported.fingerprint(out())).isEqualTo(before);
  }

  private CompoundBinaryTag read(String folder, int slot) throws IOException, Unreadable {
    try (RegionFile file = RegionFile.open(out().resolve(folder + "/r.0.0.mca"))) {
      return file.chunk(slot);
    }
  }

  private Saves saves() {
    return Saves.in(temp.resolve("saves"));
  }

  private Path out() {
    return temp.resolve("out");
  }
}
