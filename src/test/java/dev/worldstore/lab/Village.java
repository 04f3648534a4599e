package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Instant;

/** Alice builds a house with a chest far from the origin, and someone tears it down. */
final class Village {
  record Chest(int diamonds) {}

  static final RecordType<Chest> CHESTS = RecordType.json("chest", 1, Chest.class);
  static final Box HOUSE = Box.of(-5000, 64, 7000, -4996, 66, 7004);
  static final Box AROUND = Box.of(-5050, 0, 6950, -4950, 255, 7050);
  static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");

  private Village() {}

  /** Leaves revision 1, of 75 blocks. */
  static void build(World world) {
    world
        .change("alice", NOON)
        .fill(HOUSE, world.blockId("planks"))
        .setBlock(-4998, 65, 7002, world.blockId("chest"))
        .attach(CHESTS, BlockPos.of(-4998, 65, 7002), new Chest(3))
        .put(
            Player.TYPE,
            "alice",
            Player.NEW.withPosition(Position.of(1, 2, 3)).withItem(4, Player.Item.of("torch", 9)))
        .commit();
    world.flush();
  }

  static void tearDown(World world, String actor) {
    world.change(actor, NOON.plusSeconds(3600)).fill(HOUSE, world.blockId("air")).commit();
    world.flush();
  }

  static void ruined(Path saves, String actor) {
    try (World world = Worlds.open(saves)) {
      build(world);
      tearDown(world, actor);
    }
  }
}
