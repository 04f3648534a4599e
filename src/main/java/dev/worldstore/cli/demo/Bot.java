package dev.worldstore.cli.demo;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A player who digs into an inventory, builds out of it, and puts the rest in a chest. */
final class Bot {
  static final RecordType<Player> TYPE =
      Player.TYPE.withSubtype(Loot.Pickaxe.NAME, Loot.Pickaxe.class);

  private static final Loot NEW_PICKAXE = new Loot.Pickaxe(0).inChest();
  private static final Map<Material, Integer> STARTING_KIT =
      Map.of(Material.PLANKS, 128, Material.BRICKS, 128, Material.GLASS, 64, Material.CHEST, 1);
  private static final List<Loot> STARTING_CHEST =
      List.of(
          new Loot.Pile(Material.GLASS.blockName(), 16),
          new Loot.Pile(Loot.DIAMOND, 12),
          NEW_PICKAXE,
          NEW_PICKAXE,
          NEW_PICKAXE);
  private static final int ACTIONS_A_TICK = 6;
  private static final int STACK = 64;
  private static final int PILE = 32;
  private static final int PICKAXE_LIFE = 120;

  private final String name;
  private final Plot plot;
  private final int[] blocks;
  private final Map<Material, Integer> inventory = new EnumMap<>(STARTING_KIT);
  private final List<Loot> stored = new ArrayList<>(STARTING_CHEST);
  private int wear;
  private BlockPos at;

  /** Loads the plot, as a game loads chunks, so that no tick has to read. */
  Bot(String name, Plot plot, World world) {
    this.name = name;
    this.plot = plot;
    this.blocks = new int[(int) plot.box.volume()];
    this.at = plot.quarry.getFirst();
    world.readBlocks(plot.box).copyTo(blocks);
    Change change = world.change(name);
    place(change, plot.chest, Material.CHEST);
    change.attach(Chest.TYPE, plot.chest, new Chest(stored)).put(TYPE, name, asPlayer()).commit();
  }

  /** Returns how many of each item a bot starts with. */
  static Map<String, Integer> startingItems() {
    Map<String, Integer> items = new HashMap<>(Map.of(Loot.Pickaxe.NAME, 1));
    STARTING_KIT.forEach((material, count) -> items.put(material.blockName(), count));
    STARTING_CHEST.forEach(loot -> items.merge(loot.item(), loot.count(), Integer::sum));
    return items;
  }

  /** Plays a tick, and returns the number of blocks it dug or placed. */
  int tick(World world) {
    Change change = world.change(name);
    int actions = 0;
    while (actions < ACTIONS_A_TICK && act(change)) {
      actions++;
    }
    if (actions > 0) {
      visitChest(change);
      // The blocks, the chest and the inventory are one change: no crash can part them.
      change.put(TYPE, name, asPlayer()).commit();
    }
    return actions;
  }

  private boolean act(Change change) {
    Plot.PlannedBlock next = nextPlanned();
    if (next != null && blockAt(next.at()) != Material.AIR) {
      dig(change, next.at());
    } else if (next != null && inventory.getOrDefault(next.material(), 0) > 0) {
      place(change, next.at(), next.material());
    } else if (!plot.quarry.isEmpty()) {
      dig(change, plot.quarry.removeFirst());
    } else {
      return false;
    }
    return true;
  }

  private Plot.@Nullable PlannedBlock nextPlanned() {
    Plot.PlannedBlock next = plot.building.peekFirst();
    while (next != null && blockAt(next.at()) == next.material()) {
      plot.building.removeFirst();
      next = plot.building.peekFirst();
    }
    return next;
  }

  private void dig(Change change, BlockPos block) {
    inventory.merge(blockAt(block), 1, Integer::sum);
    wear++;
    set(change, block, Material.AIR);
  }

  private void place(Change change, BlockPos block, Material material) {
    inventory.merge(material, -1, Integer::sum);
    set(change, block, material);
  }

  /** Puts away grass, which nothing is built of, and swaps a worn pickaxe for a new one. */
  private void visitChest(Change change) {
    boolean hasPile = inventory.getOrDefault(Material.GRASS, 0) >= PILE;
    if (hasPile) {
      inventory.merge(Material.GRASS, -PILE, Integer::sum);
      stored.add(new Loot.Pile(Material.GRASS.blockName(), PILE));
    }
    boolean swaps = wear >= PICKAXE_LIFE && stored.remove(NEW_PICKAXE);
    if (swaps) {
      stored.add(new Loot.Pickaxe(wear).inChest());
      wear = 0;
    }
    if (hasPile || swaps) {
      change.attach(Chest.TYPE, plot.chest, new Chest(stored));
    }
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
    Map<String, Integer> counts = new LinkedHashMap<>();
    inventory.forEach((material, count) -> counts.put(material.blockName(), count));
    return player(
        at, Map.of(0, Player.Item.of(Loot.Pickaxe.NAME, 1, new Loot.Pickaxe(wear))), counts);
  }

  /** Returns a player on a block, with tools in the first slots and other items stacked after. */
  static Player player(BlockPos at, Map<Integer, Player.Item> tools, Map<String, Integer> counts) {
    Map<Integer, Player.Item> slots = new HashMap<>(tools);
    counts.forEach(
        (item, count) -> {
          for (int left = count; left > 0; left -= STACK) {
            slots.put(slots.size(), Player.Item.of(item, Math.min(left, STACK)));
          }
        });
    return Player.NEW
        .withPosition(Position.of(at.x() + 0.5, at.y() + 1, at.z() + 0.5))
        .withInventory(Player.NEW.slots(), slots);
  }
}
