package dev.worldstore.cli.demo;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.World;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A player who digs into an inventory and builds out of it. */
final class Bot {
  static final Map<Material, Integer> STARTING_KIT =
      Map.of(Material.PLANKS, 128, Material.BRICKS, 128, Material.GLASS, 64);

  private static final int ACTIONS_A_TICK = 6;
  private static final int STACK = 64;

  private final String name;
  private final Plot plot;
  private final int[] blocks;
  private final Map<Material, Integer> inventory = new EnumMap<>(STARTING_KIT);
  private BlockPos at;

  /** Loads the plot, as a game loads chunks, so that no tick has to read. */
  Bot(String name, Plot plot, World world) {
    this.name = name;
    this.plot = plot;
    this.blocks = new int[(int) plot.box.volume()];
    this.at = plot.quarry.getFirst();
    world.readBlocks(plot.box).copyTo(blocks);
    world.change(name).put(Player.TYPE, name, asPlayer()).commit();
  }

  /** Plays a tick, and returns the number of blocks it dug or placed. */
  int tick(World world) {
    Change change = world.change(name);
    int actions = 0;
    while (actions < ACTIONS_A_TICK && act(change)) {
      actions++;
    }
    if (actions > 0) {
      // The blocks and the inventory they came from are one change: no crash can part them.
      change.put(Player.TYPE, name, asPlayer()).commit();
    }
    return actions;
  }

  private boolean act(Change change) {
    Plot.Placement next = nextPlacement();
    if (next != null && blockAt(next.at()) != Material.AIR) {
      dig(change, next.at());
    } else if (next != null && inventory.getOrDefault(next.material(), 0) > 0) {
      inventory.merge(next.material(), -1, Integer::sum);
      set(change, next.at(), next.material());
    } else if (!plot.quarry.isEmpty()) {
      dig(change, plot.quarry.removeFirst());
    } else {
      return false;
    }
    return true;
  }

  private Plot.@Nullable Placement nextPlacement() {
    Plot.Placement next = plot.building.peekFirst();
    while (next != null && blockAt(next.at()) == next.material()) {
      plot.building.removeFirst();
      next = plot.building.peekFirst();
    }
    return next;
  }

  private void dig(Change change, BlockPos block) {
    inventory.merge(blockAt(block), 1, Integer::sum);
    set(change, block, Material.AIR);
  }

  private Material blockAt(BlockPos block) {
    return Material.of(blocks[plot.box.index(block.x(), block.y(), block.z())]);
  }

  private void set(Change change, BlockPos block, Material material) {
    blocks[plot.box.index(block.x(), block.y(), block.z())] = material.id();
    change.setBlock(block.x(), block.y(), block.z(), material.id());
    at = block;
  }

  private Player asPlayer() {
    Map<Integer, Player.Item> slots = new HashMap<>();
    inventory.forEach(
        (material, count) -> {
          for (int left = count; left > 0; left -= STACK) {
            slots.put(slots.size(), Player.Item.of(material.blockName(), Math.min(left, STACK)));
          }
        });
    return Player.NEW
        .withPosition(Position.of(at.x() + 0.5, at.y() + 1, at.z() + 0.5))
        .withInventory(Player.NEW.slots(), slots);
  }
}
