package dev.worldstore.importer;

import dev.worldstore.BlockPos;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.World;
import java.io.IOException;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** Makes a world's level.dat: the imported one or a new one, with today's properties. */
final class LevelExport {
  /** The number by which level.dat says that its world is in Anvil files. */
  private static final int ANVIL = 19133;

  private static final String GENERATORS =
      """
      {generate_features: 1b, bonus_chest: 0b, dimensions: {
        "minecraft:overworld": {type: "minecraft:overworld", generator: {
          type: "minecraft:noise", settings: "minecraft:overworld",
          biome_source: {type: "minecraft:multi_noise", preset: "minecraft:overworld"}}},
        "minecraft:the_nether": {type: "minecraft:the_nether", generator: {
          type: "minecraft:noise", settings: "minecraft:nether",
          biome_source: {type: "minecraft:multi_noise", preset: "minecraft:nether"}}},
        "minecraft:the_end": {type: "minecraft:the_end", generator: {
          type: "minecraft:noise", settings: "minecraft:end",
          biome_source: {type: "minecraft:the_end"}}}}}""";

  private LevelExport() {}

  static CompoundBinaryTag of(World world, String name, Dimensions dimensions) throws IOException {
    CompoundBinaryTag file =
        world
            .get(LevelFile.TYPE, LevelFile.NAME)
            .map(NbtRecord::toNbt)
            .orElse(CompoundBinaryTag.empty());
    CompoundBinaryTag data = file.size() == 0 ? fresh(world, name) : file.getCompound("Data");
    CompoundBinaryTag.Builder now = CompoundBinaryTag.builder().put(data);
    world.get(Property.DISPLAY_NAME).ifPresent(text -> now.putString("LevelName", text));
    world
        .get(Property.GAME_MODE)
        .filter(LevelFile.GAME_MODES::contains)
        .ifPresent(mode -> now.putInt("GameType", LevelFile.GAME_MODES.indexOf(mode)));
    String difficulty = world.get(Property.DIFFICULTY).orElse("");
    if (LevelFile.DIFFICULTIES.contains(difficulty)) {
      if (data.get("difficulty_settings") instanceof CompoundBinaryTag settings) {
        now.put("difficulty_settings", settings.putString("difficulty", difficulty));
      } else {
        now.putByte("Difficulty", (byte) LevelFile.DIFFICULTIES.indexOf(difficulty));
      }
    }
    BlockPos spawn = world.get(Property.SPAWN).map(Position::block).orElse(null);
    if (spawn != null && data.get("spawn") instanceof CompoundBinaryTag old) {
      String dimension = dimensions.name(spawn.dimension());
      now.put(
          "spawn",
          old.putIntArray("pos", new int[] {spawn.x(), spawn.y(), spawn.z()})
              .putString("dimension", dimension));
    } else if (spawn != null) {
      now.putInt("SpawnX", spawn.x()).putInt("SpawnY", spawn.y()).putInt("SpawnZ", spawn.z());
    }
    return file.put("Data", now.build());
  }

  /** It claims a version whose generator settings are known here, and Minecraft upgrades it. */
  private static CompoundBinaryTag fresh(World world, String name) throws IOException {
    int version = ColumnExport.version(world, Column.NEWEST_VERSION);
    long seed = world.spec().seed().value();
    CompoundBinaryTag data =
        CompoundBinaryTag.builder()
            .putInt("version", ANVIL)
            .putString("LevelName", name)
            .putBoolean("initialized", true)
            .putInt("SpawnX", 0)
            .putInt("SpawnY", 64)
            .putInt("SpawnZ", 0)
            .build();
    boolean presets = version >= DataVersions.SHARED_SEED;
    int claimed = Math.min(version, presets ? DataVersions.V1_21_8 : DataVersions.V1_15_2);
    data =
        data.putInt("DataVersion", claimed)
            .put("Version", CompoundBinaryTag.empty().putInt("Id", claimed));
    return presets
        ? data.put("WorldGenSettings", Nbt.TEXT.asCompound(GENERATORS).putLong("seed", seed))
        : data.putLong("RandomSeed", seed).putString("generatorName", "default");
  }
}
