package dev.worldstore.cli.demo;

import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Saves;
import dev.worldstore.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A count of every item in a reopened world, from its saved edits, inventories and chests alone.
 *
 * @param revision the revision that survived
 * @param items the account of each kind of item
 * @param sheep the sheep that were saved
 * @param headCount how many sheep the births and deaths should have left
 */
public record Audit(long revision, List<Account> items, long sheep, long headCount) {
  private static final int PAGE = 1000;

  /**
   * Where the items of one kind came from, and where they are.
   *
   * @param item its name
   * @param given what the bots started with
   * @param dug generated blocks that are gone
   * @param built blocks that stand where the generator put something else
   * @param carried what the inventories hold
   * @param stored what the chests hold
   */
  public record Account(String item, long given, long dug, long built, long carried, long stored) {
    /** Returns how many appeared from nowhere; negative if some vanished. */
    public long surplus() {
      return built + carried + stored - given - dug;
    }
  }

  /** Opens the world as the game would after a crash, and counts. */
  public static Audit of(Saves saves, String slot) {
    try (World world = saves.open(slot, Hills.SPEC, Hills.options())) {
      Map<String, Long> dug = new HashMap<>();
      Map<String, Long> built = new HashMap<>();
      countEdits(world, dug, built);
      Map<String, Long> carried = new HashMap<>();
      for (Player player : world.repository(Bot.TYPE).scan(null, PAGE).values()) {
        player
            .items()
            .values()
            .forEach(item -> carried.merge(item.name(), (long) item.count(), Long::sum));
      }
      Map<String, Long> stored = new HashMap<>();
      for (Chest chest : world.repository(Chest.TYPE).scan(null, PAGE).values()) {
        chest.contents().forEach(loot -> stored.merge(loot.item(), (long) loot.count(), Long::sum));
      }
      List<String> names = new ArrayList<>(Material.names());
      names.remove(Material.AIR.blockName());
      names.addAll(List.of(Loot.Pickaxe.NAME, Loot.DIAMOND));
      List<Account> items = new ArrayList<>();
      for (String name : names) {
        items.add(
            new Account(
                name,
                (long) Bot.startingItems().getOrDefault(name, 0) * Game.BOTS.size(),
                dug.getOrDefault(name, 0L),
                built.getOrDefault(name, 0L),
                carried.getOrDefault(name, 0L),
                stored.getOrDefault(name, 0L)));
      }
      return new Audit(
          world.revision(),
          items,
          world.repository(Flock.TYPE).count(),
          world.get(Flock.HEAD_COUNT).orElse(0L));
    }
  }

  private static void countEdits(World world, Map<String, Long> dug, Map<String, Long> built) {
    Hills hills = new Hills(world.spec().seed());
    List<ChunkPos> page = world.editedChunks(null, PAGE);
    while (!page.isEmpty()) {
      for (ChunkPos chunk : page) {
        world
            .readBlocks(chunk.box())
            .forEachEdit(
                (x, y, z, block) -> {
                  dug.merge(world.blockName(hills.blockAt(0, x, y, z)), 1L, Long::sum);
                  built.merge(world.blockName(block), 1L, Long::sum);
                });
      }
      page = world.editedChunks(page.get(page.size() - 1), PAGE);
    }
  }

  /** Returns whether no item was gained or lost. */
  public boolean balances() {
    return items.stream().allMatch(account -> account.surplus() == 0);
  }
}
