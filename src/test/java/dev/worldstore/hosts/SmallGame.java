package dev.worldstore.hosts;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Uses each library that the store needs at run time, and says what it read back. */
public final class SmallGame implements Function<Path, String> {
  record Purse(int coins) {}

  public static void main(String[] args) {
    try {
      System.out.println(
          play(
              args[0].startsWith("jdbc:")
                  ? Saves.inDatabase(args[0])
                  : Saves.in(Path.of(args[0]))));
    } catch (WorldStoreException e) {
      System.out.println(e.getMessage());
    }
    System.out.println(World.class.getName() + " in " + World.class.getModule().getName());
  }

  @Override
  public String apply(Path folder) {
    return play(Saves.in(folder));
  }

  private static String play(Saves saves) {
    RecordType<Purse> purses =
        RecordType.json("purse", 1, Purse.class).withIndex("rich", purse -> "yes");
    WorldOptions options = WorldOptions.defaults().withBlocks(List.of("air", "stone"));
    try (World world =
        saves.openOrCreate("w", WorldSpec.of(Seed.parse("hello"), "hills", 1), options)) {
      int[] blocks = new int[ChunkPos.VOLUME];
      Arrays.setAll(blocks, cell -> cell % 3 % 2);
      world
          .change("alice")
          .putChunks(ChunkPos.of(0, 0, 0).box(), blocks, StoredChunk.Origin.CHANGED)
          .put(purses, "alice", new Purse(90))
          .commit();
    }
    try (World world = saves.open("w", options)) {
      return world.blockName(world.getBlock(1, 0, 0))
          + " "
          + world.repository(purses).find("rich", "yes");
    }
  }
}
