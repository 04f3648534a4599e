package dev.worldstore.schema;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.OperationType;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.SavePoints;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.maintenance.DensePacking;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Plays a small world that uses every table, kind of effect and encoding of cells. */
final class GoldenWorld {
  record Chest(String owner, List<String> items) {}

  record Mob(String name, Position at, String rides) {}

  static final RecordType<Chest> CHESTS =
      RecordType.json("chest", 2, Chest.class).withIndex("owner", Chest::owner);
  static final RecordType<Mob> MOBS =
      RecordType.json("mob", 1, Mob.class)
          .withPosition(Mob::at)
          .withParent(mob -> mob.rides == null ? null : new RecordKey("mob", mob.rides))
          .withUniqueIndex("name", Mob::name);

  record Pile(String name, int amount) {}

  record Crate(List<Pile> stacks) {}

  static final RecordType<Crate> CRATES =
      RecordType.json("crate", 1, Crate.class).withStacks("stacks", "name", "amount");
  static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);
  static final OperationType BRUSH =
      OperationType.of(3, "brush").withInt("x", -99, 99).withFloat("strength", 0, 1);
  static final WorldOptions OPTIONS =
      WorldOptions.defaults()
          .withRecordTypes(CHESTS, CRATES, MOBS, BLOBS, Player.TYPE)
          .withOperationTypes(BRUSH);

  private static final Instant START = Instant.parse("2026-01-01T12:00:00Z");
  private static final WorldSpec SPEC =
      WorldSpec.of(Seed.parse("golden ёж"), "hills", 3).withSettings("{\"sea\":62}");
  private static final BlockPos CHEST = BlockPos.of(10, 64, -3);
  private static final BlockPos BROKEN = BlockPos.of(12, 64, -3);

  private GoldenWorld() {}

  static void play(Saves saves, String slot) {
    WorldOptions options = OPTIONS.withClock(Clock.fixed(START, ZoneOffset.UTC));
    try (World world = saves.create(slot, SPEC, options)) {
      edit(world, world.change("alice", START.plusSeconds(1)));
      store(world, world.change("generator", START.plusSeconds(2)));
      people(world, world.change("Bjørn", START.plusMillis(3500)));
      // What is stored by now gets the dense encoding, and what follows stays in rows.
      DensePacking.packAll(world);
      Change griefing = world.change("mallory", START.plusSeconds(60));
      hill(world, griefing, ChunkPos.of(8, 0, 0).box());
      griefing.addOperation(BRUSH, -7, 0.1);
      griefing.addOperation(BRUSH, 99, 1);
      griefing
          .setBlock(BROKEN.x(), BROKEN.y(), BROKEN.z(), world.blockId("air"))
          .removeEdit(0, 0, 0)
          .removeChunks(ChunkPos.of(6, 0, 0).box())
          .delete(BLOBS, "gone")
          .unset(Property.GAME_MODE)
          .commit();
      Crate full = new Crate(List.of(new Pile("gem", 50)));
      Crate empty = new Crate(List.of());
      world.change("alice").put(CRATES, "own", full).put(CRATES, "loot", empty).commit();
      world
          .change("eve")
          .setBlock(64, 0, 0, world.blockId("air"))
          .put(CRATES, "own", empty)
          .put(CRATES, "loot", full)
          .commit();
      world
          .history()
          .rollback(History.Filter.all().by("eve"), "admin", History.RollbackOption.ITEMS);
      partlySpentTheft(world);
      savePoints(world);
    }
    saves
        .open(slot, options.withBlockRename("wood", "oak_log").withItemRename("gem", "ruby"))
        .close();
  }

  /** Its rollback notes a debt, which the note of one that returns everything does not. */
  private static void partlySpentTheft(World world) {
    Crate half = new Crate(List.of(new Pile("gem", 25)));
    world.change("trudy").put(CRATES, "own", half).put(CRATES, "loot", half).commit();
    world.change("lava").put(CRATES, "loot", new Crate(List.of(new Pile("gem", 20)))).commit();
    world
        .history()
        .rollback(History.Filter.all().by("trudy"), "admin", History.RollbackOption.ITEMS);
  }

  /** Leaves a point with a row of each kind, and the contents as they were. */
  private static void savePoints(World world) {
    SavePoints points = world.savePoints();
    points.save("dawn", new byte[] {(byte) 0x89, 'P', 'N', 'G'});
    Change detour = world.change("alice");
    detour.addOperation(BRUSH, 1, 0.5);
    detour
        .setBlock(0, 0, 0, world.blockId("glass"))
        .removeChunks(ChunkPos.of(5, 0, 0).box())
        .delete(BLOBS, "kept")
        .set(Property.GAME_MODE, "survival")
        .commit();
    points.save("dusk");
    points.save("deleted");
    points.returnTo("dawn");
    points.delete("deleted");
  }

  private static void edit(World world, Change change) {
    change
        .fill(Box.of(-2, 0, -1, 1, 1, 0), world.blockId("wood"))
        .fill(Box.of(CHEST.x(), 64, -3, BROKEN.x(), 64, -3), world.blockId("chest[facing=east]"))
        .attach(CHESTS, CHEST, new Chest("alice", List.of("apple", "宝石")))
        .attach(CHESTS, BROKEN, new Chest("alice", List.of("map")))
        .setBlock(-1, Integer.MIN_VALUE, Integer.MAX_VALUE, 0, world.blockId("glass"))
        .set(Property.DISPLAY_NAME, "The golden world")
        .set(Property.GAME_MODE, "creative")
        .set(Property.SPAWN, Position.of(0.5, 65, -0.5))
        .set(Property.ofLong("time_of_day"), 0L)
        .commit();
  }

  private static void store(World world, Change change) {
    int[] uniform = new int[ChunkPos.VOLUME];
    Arrays.fill(uniform, world.blockId("stone"));
    hill(world, change, ChunkPos.of(4, 0, 0).box());
    stripes(world, change, ChunkPos.of(9, 0, 0).box(), 16);
    stripes(world, change, ChunkPos.of(10, 0, 0).box(), 257);
    change
        .setBlock(64, 15, 0, world.blockId("glass"))
        .putChunks(ChunkPos.of(5, 0, 0).box(), uniform, StoredChunk.Origin.GENERATED)
        .putChunks(ChunkPos.of(6, 0, 0).box(), uniform, StoredChunk.Origin.GENERATED)
        .putLayer(ChunkPos.of(7, 0, 0).box(), "moisture", new byte[ChunkPos.VOLUME])
        .commit();
  }

  private static void hill(World world, Change change, Box box) {
    int[] names = {world.blockId("stone"), world.blockId("wood"), world.blockId("air")};
    int[] hill = new int[ChunkPos.VOLUME];
    Arrays.setAll(
        hill,
        cell ->
            cell % 1021 == 7 ? names[1] : (cell >> 8) < (cell & 15) / 4 + 5 ? names[0] : names[2]);
    byte[] light = new byte[ChunkPos.VOLUME];
    for (int cell = 0; cell < light.length; cell++) {
      light[cell] = (byte) (hill[cell] == names[2] ? 255 : 0);
    }
    change.putChunks(box, hill, StoredChunk.Origin.CHANGED).putLayer(box, "light", light);
  }

  /** Every cell differs from the one on its left, which is a case for Zstd. */
  private static void stripes(World world, Change change, Box box, int kinds) {
    int[] blocks = new int[ChunkPos.VOLUME];
    byte[] biomes = new byte[ChunkPos.VOLUME];
    for (int cell = 0; cell < blocks.length; cell++) {
      blocks[cell] = world.blockId("wool_" + (cell < kinds ? cell : cell % 16));
      biomes[cell] = (byte) (cell % 16);
    }
    change.putChunks(box, blocks, StoredChunk.Origin.CHANGED).putLayer(box, "biome", biomes);
  }

  private static void people(World world, Change change) {
    String horse = Long.toString(world.newId());
    Player player =
        Player.NEW
            .withPosition(new Position(-1, 0.1, 64, -1e6))
            .withRotation(new Player.Rotation(0, 0.6, 0, 0.8))
            .withHealth(7.5)
            .withItem(0, Player.Item.of("gem", 3))
            .withItem(40, new Player.Item("sword", 1, "{\"wear\":2}"))
            .withField("quests", Map.of("done", List.of(1, 2)));
    change
        .put(Player.TYPE, "Bjørn", player)
        .put(MOBS, horse, new Mob("Blaze", Position.of(-20.5, 70, 3), null))
        .put(MOBS, "rider", new Mob("Bones", Position.of(-20.5, 71, 3), horse))
        .put(BLOBS, "kept", new byte[] {0, 1, -1})
        .put(BLOBS, "gone", new byte[0])
        .commit();
  }
}
