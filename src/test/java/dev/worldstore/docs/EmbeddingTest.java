package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Autosave;
import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.SaveSchedule;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of README.md and docs/embedding.md. */
class EmbeddingTest {
  record Chest(int diamonds) {}

  record Mob(String kind, Position at, String owner) {}

  @TempDir Path folder;

  @Test
  void firstExample() {
    record Purse(int coins) {}
    RecordType<Purse> purses = RecordType.json("purse", 1, Purse.class);

    Saves saves = Saves.in(folder);
    WorldSpec spec = WorldSpec.of(Seed.parse("hello"), "hills", 1);
    try (World world = saves.openOrCreate("my-world", spec)) {
      Change change = world.change("alice");
      change.setBlock(10, 64, -3, world.blockId("chest"));
      change.put(purses, "alice", new Purse(90));
      change.commit(); // no I/O; both are saved, or neither

      System.out.println(world.blockName(world.getBlock(10, 64, -3))); // chest
      world.flush(); // returns when it would survive a power cut
    }
    try (World world = saves.open("my-world")) {
      assertThat(world.get(purses, "alice")).contains(new Purse(90));
      assertThat(world.blockName(world.getBlock(10, 64, -3))).isEqualTo("chest");
    }
  }

  @Test
  void openingAndBlocks() {
    Saves saves = Saves.in(folder);
    saves.create("my-world", Worlds.SPEC).close();
    WorldOptions options =
        WorldOptions.defaults()
            .withGenerator("hills", 1)
            .withBlocks(List.of("air", "stone", "wood")) // the game's own ids: 0, 1, 2
            .withTerrainFrom(opened -> hills(opened.spec().seed()));
    World world = saves.open("my-world", options);
    try (world) {
      world.change("alice").fill(Box.of(0, 70, 0, 3, 70, 3), 2).removeEdit(0, 70, 0).commit();

      Box column = Box.column(0, 0, 0, 127);
      short[] blocks = new short[(int) column.volume()];
      CompletableFuture<Blocks> loading = world.readAsync(w -> w.readBlocks(column));
      loading.join().copyTo(blocks); // edits over stored chunks over the terrain
      short wood = blocks[column.index(1, 70, 1)];
      assertThat(wood).isEqualTo((short) 2);
      assertThat(blocks[column.index(0, 70, 0)]).isZero();
      byte[] light = new byte[blocks.length];
      world
          .change("unload")
          .putChunks(column, blocks, StoredChunk.Origin.CHANGED)
          .putLayer(column, "light", light)
          .keepAttached(column) // chests and signs stay
          .commit();
      assertThat(world.storedChunks(null, 99)).hasSize(8);
      assertThat(world.editedChunks(null, 99)).isEmpty();
    }
  }

  @Test
  void aPositionNamesItsDimension() {
    BlockPos at = new BlockPos(-1, 10, 64, -3);
    try (World world = Worlds.open(folder)) {
      int lava = world.blockId("lava");
      Change change = world.change("alice").setBlock(at, lava);
      assertThat(change.getBlock(at)).isEqualTo(lava);
      change.commit();
      assertThat(world.getBlock(at)).isEqualTo(world.getBlock(-1, 10, 64, -3)).isEqualTo(lava);
      assertThat(world.getBlock(10, 64, -3)).isEqualTo(World.NO_BLOCK);
    }
  }

  private static Terrain hills(Seed seed) {
    return (dimension, x, y, z) -> y < 60 + (seed.value32() & 3) ? 1 : 0;
  }

  @Test
  void records() {
    RecordType<Chest> chests = RecordType.json("chest", 1, Chest.class);
    RecordType<Mob> mobs =
        RecordType.json("mob", 1, Mob.class).withPosition(Mob::at).withIndex("owner", Mob::owner);
    BlockPos at = BlockPos.of(1, 2, 3);
    try (World world = Worlds.open(folder)) {
      world.change("a").attach(chests, at, new Chest(5)).commit();
      Change change = world.change("alice");
      Chest chest = change.getAttached(chests, at).orElseThrow();
      Player alice = change.get(Player.TYPE, "alice").orElse(Player.NEW);
      change.attach(chests, at, new Chest(0));
      change.put(Player.TYPE, "alice", alice.withItem(0, Player.Item.of("gem", chest.diamonds())));
      change.commit(); // throws Conflict if someone else got there first
      assertThat(world.get(Player.TYPE, "alice").orElseThrow().items().get(0).count()).isEqualTo(5);

      Mob wolf = new Mob("wolf", Position.of(0, 64, 0), "alice");
      Property<Long> timeOfDay = Property.ofLong("time_of_day");
      DirtySet<Mob> dirtyMobs = world.dirtySet(mobs);
      Autosave autosave =
          world.autosave(
              SaveSchedule.defaults(),
              save -> dirtyMobs.drainInto(save.set(timeOfDay, 6000L))); // also runs on close

      // Each tick: one change for everything that happened in it.
      Change tick = world.change("world");
      tick.setBlock(0, 63, 0, world.blockId("dirt"));
      dirtyMobs.markChanged("wolf-1", () -> wolf);
      dirtyMobs.drainInto(tick);
      tick.commit();
      autosave.tick();
      assertThat(world.repository(mobs).find("owner", "alice")).containsOnlyKeys("wolf-1");
    }
    try (World world = Worlds.open(folder)) {
      assertThat(world.get(Property.ofLong("time_of_day"))).contains(6000L);
    }
  }
}
