package dev.worldstore.importer;

import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * A Minecraft world's level.dat, and the files that later versions moved its seed to.
 *
 * @param file all its tags, or none if the world has no such file
 */
record LevelFile(CompoundBinaryTag file, Seed seed) {
  /** The type of the record that keeps the file, whose id is {@link #NAME}. */
  static final RecordType<NbtRecord> TYPE = RecordType.json("minecraft_level", 1, NbtRecord.class);

  static final String NAME = "level.dat";

  /**
   * The id of a record with the owner as imported, if level.dat has them otherwise. While they stay
   * so, an export leaves level.dat's copy alone.
   */
  static final String OWNER = "owner";

  /** Whether the world has the folders of 26.1 and later. */
  static final Property<Boolean> NESTED = Property.ofBoolean("nested_folders");

  static final List<String> GAME_MODES = List.of("survival", "creative", "adventure", "spectator");
  static final List<String> DIFFICULTIES = List.of("peaceful", "easy", "normal", "hard");

  /** From 26.1 on: the first is Minecraft's own, the second Paper's. */
  private static final List<String> GENERATOR_FILES =
      List.of(
          "data/minecraft/world_gen_settings.dat",
          "dimensions/minecraft/overworld/data/minecraft/world_gen_settings.dat");

  static LevelFile read(@Nullable Path root, Tally tally) throws IOException {
    CompoundBinaryTag file = readFirst(root, List.of(NAME, "level.dat_old"), "Data", tally);
    CompoundBinaryTag data = file.getCompound("Data");
    Seed found = seedIn(data.getCompound("WorldGenSettings"), "seed");
    if (found == null) {
      found = seedIn(data, "RandomSeed");
    }
    if (found == null) {
      found = seedIn(readFirst(root, GENERATOR_FILES, "data", tally).getCompound("data"), "seed");
    }
    if (found == null) {
      tally.note("No level.dat gives a seed, so the world's is 0.");
    }
    return new LevelFile(file, found == null ? Seed.of(0) : found);
  }

  CompoundBinaryTag data() {
    return file.getCompound("Data");
  }

  void copyTo(World world, Dimensions dimensions, boolean nested, Tally tally) throws IOException {
    CompoundBinaryTag data = data();
    Change change = world.change(Source.ACTOR);
    if (file.size() > 0) {
      tally.attempt(
          "files",
          NAME,
          () -> change.put(TYPE, NAME, NbtRecord.of(file, data.getInt("DataVersion"))));
    }
    if (nested) {
      change.set(NESTED, true);
    }
    try {
      if (!data.getString("LevelName").isEmpty()) {
        change.set(Property.DISPLAY_NAME, data.getString("LevelName"));
      }
    } catch (WorldStoreException.Invalid e) {
      tally.problem(Tally.METADATA, "level.dat, LevelName", Unreadable.invalid(e));
    }
    setNamed(change, Property.GAME_MODE, GAME_MODES, data.getInt("GameType", -1));
    setNamed(change, Property.DIFFICULTY, DIFFICULTIES, data.getInt("Difficulty", -1));
    String difficulty = data.getCompound("difficulty_settings").getString("difficulty");
    setNamed(change, Property.DIFFICULTY, DIFFICULTIES, DIFFICULTIES.indexOf(difficulty));

    CompoundBinaryTag spawn = data.getCompound("spawn");
    int[] at = spawn.getIntArray("pos");
    if (at.length == 3) {
      int dimension = dimensions.number(spawn.getString("dimension"));
      change.set(Property.SPAWN, new Position(dimension, at[0], at[1], at[2]));
    } else if (data.get("SpawnX") != null) {
      change.set(
          Property.SPAWN,
          Position.of(data.getInt("SpawnX"), data.getInt("SpawnY"), data.getInt("SpawnZ")));
    }
    change.commit();
  }

  private static void setNamed(Change change, Property<String> key, List<String> names, int index) {
    if (index >= 0 && index < names.size()) {
      change.set(key, names.get(index));
    }
  }

  private static @Nullable Seed seedIn(CompoundBinaryTag tag, String key) {
    return tag.get(key) instanceof NumberBinaryTag number ? Seed.of(number.longValue()) : null;
  }

  /** The first file that can be read and has a compound under {@code key}, or an empty tag. */
  private static CompoundBinaryTag readFirst(
      @Nullable Path root, List<String> names, String key, Tally tally) throws IOException {
    for (Path file : root == null ? List.<Path>of() : names.stream().map(root::resolve).toList()) {
      try {
        if (Files.exists(file)) {
          CompoundBinaryTag found = NbtIo.read(file, NbtIo.GZIP);
          if (found.get(key) instanceof CompoundBinaryTag) {
            return found;
          }
          throw new Unreadable("it has no " + key + " tag");
        }
      } catch (Unreadable e) {
        tally.problem("files", file.toString(), e);
      }
    }
    return CompoundBinaryTag.empty();
  }
}
