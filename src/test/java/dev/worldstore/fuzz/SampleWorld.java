package dev.worldstore.fuzz;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.OperationType;
import dev.worldstore.Player;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;

/** A small world with something of every kind, whose encodings are the seeds. */
public final class SampleWorld {
  private static final OperationType DIG = OperationType.of(1, "dig").withInt("depth", 0, 9);

  private SampleWorld() {}

  public static World open(Path saves) {
    World world = Worlds.open(saves, WorldOptions.defaults().withOperationTypes(DIG));
    if (world.revision() > 0) {
      return world;
    }
    RecordType<byte[]> chests = RecordType.bytes("chest", 1).withIndex("size", b -> "" + b.length);
    int stone = world.blockId("stone");
    int air = world.blockId("air");
    int[] hill = new int[ChunkPos.VOLUME];
    Arrays.setAll(hill, cell -> cell / 256 < cell % 16 ? stone : air);
    byte[] light = new byte[ChunkPos.VOLUME];
    Arrays.fill(light, 2000, 3000, (byte) 15);
    Box chunk = ChunkPos.of(1, 0, -1).box();
    var change = world.change("alice").fill(Box.of(-2, 0, 0, 2, 1, 0), stone);
    change.putChunks(chunk, hill, StoredChunk.Origin.GENERATED).putLayer(chunk, "light", light);
    change.attach(chests, new BlockPos(0, 1, 2, 3), new byte[] {1, 2}).addOperation(DIG, 3);
    change.put(Player.TYPE, "alice", stones(3)).commit();
    change = world.change("bob").setBlock(0, 0, 0, air).set(Property.ofText("motd"), "hi");
    change.removeChunks(ChunkPos.of(9, 9, 9).box()).delete(chests, "none").commit();
    theft(world, "eve", 2);
    theft(world, "trudy", 1);
    world.flush();
    return world;
  }

  /** The thief takes two of alice's stones. If she has not kept both, the rollback notes a debt. */
  private static void theft(World world, String thief, int kept) {
    world
        .change(thief)
        .put(Player.TYPE, "alice", stones(1))
        .put(Player.TYPE, thief, stones(2))
        .commit();
    world.change("lava").put(Player.TYPE, thief, stones(kept)).commit();
    world.history().rollback(History.Filter.all().by(thief), "admin", History.RollbackOption.ITEMS);
  }

  private static Player stones(int count) {
    return Player.NEW.withItem(0, Player.Item.of("stone", count));
  }
}
