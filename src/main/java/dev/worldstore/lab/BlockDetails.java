package dev.worldstore.lab;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colours;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One block: its name at the revision shown, its data today, and its history.
 *
 * @param exact false if it is today's stored block, which may have been another at that revision
 * @param column the newest edits above and below it
 * @param complete whether the world still has all of its history
 */
record BlockDetails(
    BlockPos position,
    @Nullable String name,
    @Nullable String colour,
    boolean edited,
    boolean exact,
    Map<String, String> layers,
    List<ShownRecord> records,
    List<Edit> history,
    List<Edit> column,
    boolean complete) {
  private static final int MAX_EDITS = 200;
  private static final int MAX_RECORDS = 20;

  record Edit(
      long revision,
      Instant time,
      String actor,
      int y,
      @Nullable String from,
      @Nullable String to) {}

  /** Without a y, it takes the height of the newest edit: where a block that is gone has been. */
  static BlockDetails of(World world, Request request) {
    int dimension = request.integer("dimension");
    int x = request.integer("x");
    int z = request.integer("z");
    List<Edit> column =
        edits(world, new Box(dimension, x, Integer.MIN_VALUE, z, x, Integer.MAX_VALUE, z));
    int y = request.has("y") ? request.integer("y") : column.isEmpty() ? 0 : column.get(0).y;
    BlockPos position = new BlockPos(dimension, x, y, z);
    Box box = Box.of(position);
    Area today = world.readArea(box);
    long revision = request.revision(today.revision());
    Blocks then = revision < today.revision() ? world.history().readBlocks(box, revision) : today;
    int block = then.getBlock(x, y, z);
    String name = block == World.NO_BLOCK ? null : world.blockName(block);
    boolean edited = then.applyEditsTo(new int[1]) > 0;
    boolean undated = name != null && !edited && revision < today.revision();
    Inventories inventories = new Inventories(world);
    return new BlockDetails(
        position,
        name,
        name == null || Colours.isAir(name) ? null : Colours.hex(Colours.ofBlock(name)),
        edited,
        !undated || world.history().covers(box, revision),
        Layers.of(world, today),
        today.rawRecords().stream()
            .limit(MAX_RECORDS)
            .map(record -> ShownRecord.of(record, inventories))
            .toList(),
        edits(world, box),
        column.stream().filter(edit -> edit.y != y).toList(),
        world.history().covers(History.Filter.all()));
  }

  private static List<Edit> edits(World world, Box box) {
    return world
        .history()
        .edits(History.Filter.all().in(box), History.Order.NEWEST_FIRST)
        .limit(MAX_EDITS)
        .map(
            e ->
                new Edit(
                    e.revision(),
                    e.time(),
                    e.actor(),
                    e.position().y(),
                    e.oldBlock(),
                    e.newBlock()))
        .toList();
  }
}
