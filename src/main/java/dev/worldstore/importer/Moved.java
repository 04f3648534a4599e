package dev.worldstore.importer;

import java.util.function.UnaryOperator;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;

/** Moves tags that hold a position, for land that is imported elsewhere than it was saved. */
final class Moved {
  private static final String PASSENGERS = "Passengers";

  // A painting's facing.
  private static final int SOUTH = 0;
  private static final int WEST = 1;

  private Moved() {}

  /** Moves block entities or scheduled ticks. */
  static ListBinaryTag blocks(ListBinaryTag tags, int byX, int byZ) {
    return each(
        tags,
        tag ->
            tag.get("x") == null
                ? tag
                : tag.putInt("x", tag.getInt("x") + byX).putInt("z", tag.getInt("z") + byZ));
  }

  static ListBinaryTag entities(ListBinaryTag entities, double byX, double byY, double byZ) {
    return each(
        entities,
        entity -> {
          ListBinaryTag at = entity.getList("Pos");
          return at.size() == 3
              ? entity(entity, at.getDouble(0) + byX, at.getDouble(1) + byY, at.getDouble(2) + byZ)
              : entity;
        });
  }

  /** Returns an entity at a new position, with its passengers and the block that it hangs in. */
  static CompoundBinaryTag entity(CompoundBinaryTag entity, double x, double y, double z) {
    CompoundBinaryTag moved = entity.put("Pos", Nbt.doubles(x, y, z));
    ListBinaryTag old = entity.getList("Pos");
    if (entity.get(PASSENGERS) instanceof ListBinaryTag riders && old.size() == 3) {
      moved =
          moved.put(
              PASSENGERS,
              entities(riders, x - old.getDouble(0), y - old.getDouble(1), z - old.getDouble(2)));
    }
    // The middle of a painting of even size lies on an edge: above its block, and to the right.
    int facing = entity.getInt("facing", entity.getInt("Facing", -1));
    int[] block = {blockOf(x, facing == SOUTH), blockOf(y, true), blockOf(z, facing == WEST)};
    if (entity.get("TileX") != null) {
      moved = moved.putInt("TileX", block[0]).putInt("TileY", block[1]).putInt("TileZ", block[2]);
    }
    return entity.get("block_pos") == null ? moved : moved.putIntArray("block_pos", block);
  }

  private static int blockOf(double coordinate, boolean lowerAtEdge) {
    return (int) (lowerAtEdge ? Math.ceil(coordinate) - 1 : Math.floor(coordinate));
  }

  private static ListBinaryTag each(ListBinaryTag list, UnaryOperator<CompoundBinaryTag> move) {
    return Nbt.list(
        list.stream()
            .map(entry -> entry instanceof CompoundBinaryTag tag ? move.apply(tag) : entry)
            .toList());
  }
}
