package dev.worldstore.cli.demo;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Saves;
import dev.worldstore.World;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A griefing and a theft, for an admin to find in the lab. Neither makes or loses an item. */
final class Mischief {
  private static final String POINT = "Before the night";
  private static final String VANDAL = "mallory";
  private static final String THIEF = "eve";
  private static final int RUINED_PLOT = 8;
  private static final List<Integer> ROBBED_PLOTS = List.of(15, 16);
  private static final int BLOCKS_A_CHANGE = 8;

  private final World world;
  private final Hills hills;

  private Mischief(World world) {
    this.world = world;
    this.hills = new Hills(world.spec().seed());
  }

  /** Saves a point while the village is whole, and then lets the two in. */
  static void visit(Saves saves, String slot) {
    try (World world = saves.open(slot, Hills.SPEC, Hills.options())) {
      Mischief night = new Mischief(world);
      Optional<byte[]> picture = Thumbnail.of(world);
      picture.ifPresent(world::setThumbnail);
      picture.ifPresentOrElse(
          png -> world.savePoints().save(POINT, png), () -> world.savePoints().save(POINT));
      night.tearDown();
      night.steal();
    }
  }

  /** Takes a house apart from the roof down, as far as it has been built. */
  private void tearDown() {
    Plot plot = new Plot(RUINED_PLOT, hills);
    Set<BlockPos> standing = new LinkedHashSet<>();
    plot.building
        .descendingIterator()
        .forEachRemaining(
            planned -> {
              if (planned.material() != Material.AIR
                  && planned.material() != Material.DIRT
                  && materialAt(planned.at()) == planned.material()) {
                standing.add(planned.at());
              }
            });
    List<BlockPos> blocks = List.copyOf(standing);
    Map<String, Integer> carried = new TreeMap<>();
    for (int i = 0; i < blocks.size(); i += BLOCKS_A_CHANGE) {
      Change change = world.change(VANDAL);
      for (BlockPos at : blocks.subList(i, Math.min(i + BLOCKS_A_CHANGE, blocks.size()))) {
        carried.merge(materialAt(at).blockName(), 1, Integer::sum);
        change.setBlock(at.x(), at.y(), at.z(), Material.AIR.id());
      }
      change.put(Bot.TYPE, VANDAL, Bot.player(blocks.get(i), Map.of(), carried)).commit();
    }
  }

  private void steal() {
    Map<String, Integer> carried = new TreeMap<>();
    for (int number : ROBBED_PLOTS) {
      BlockPos at = new Plot(number, hills).chest;
      Chest chest =
          world.readArea(Box.of(at)).attached(Chest.TYPE).getOrDefault(at, new Chest(List.of()));
      Map<Boolean, List<Loot>> precious =
          chest.contents().stream()
              .collect(Collectors.partitioningBy(loot -> loot.item().equals(Loot.DIAMOND)));
      precious
          .getOrDefault(true, List.of())
          .forEach(loot -> carried.merge(loot.item(), loot.count(), Integer::sum));
      world
          .change(THIEF)
          .attach(Chest.TYPE, at, new Chest(precious.getOrDefault(false, List.of())))
          .put(Bot.TYPE, THIEF, Bot.player(at, Map.of(), carried))
          .commit();
    }
  }

  private Material materialAt(BlockPos at) {
    return Material.of(world.getBlock(at.x(), at.y(), at.z()));
  }
}
