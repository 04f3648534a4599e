package dev.worldstore.cli.demo;

import dev.worldstore.Seed;
import dev.worldstore.Terrain;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;

/** Rolling hills of grass over dirt over stone. None of it is saved: the seed brings it back. */
final class Hills implements Terrain {
  static final WorldSpec SPEC = WorldSpec.of(Seed.parse("demo"), "demo-hills", 1);
  static final int MIN_HEIGHT = 56;
  static final int MAX_HEIGHT = 72;

  private final long seed;

  Hills(Seed seed) {
    this.seed = seed.value();
  }

  static WorldOptions options() {
    return WorldOptions.defaults()
        .withBlocks(Material.names())
        .withRecordTypes(Bot.TYPE, Chest.TYPE)
        .withTerrainFrom(world -> new Hills(world.spec().seed()));
  }

  @Override
  public int blockAt(int dimension, int x, int y, int z) {
    int depth = height(x, z) - y;
    if (depth < 0) {
      return Material.AIR.id();
    }
    return (depth == 0 ? Material.GRASS : depth < 3 ? Material.DIRT : Material.STONE).id();
  }

  /** Returns the y of the grass. */
  int height(int x, int z) {
    double level = 0.8 * noise(x, z, 48) + 0.2 * noise(x, z, 16);
    return MIN_HEIGHT + (int) (level * (MAX_HEIGHT - MIN_HEIGHT));
  }

  private double noise(int x, int z, int spacing) {
    int cellX = Math.floorDiv(x, spacing);
    int cellZ = Math.floorDiv(z, spacing);
    double alongX = Math.floorMod(x, spacing) / (double) spacing;
    double alongZ = Math.floorMod(z, spacing) / (double) spacing;
    return blend(
        blend(corner(cellX, cellZ), corner(cellX + 1, cellZ), alongX),
        blend(corner(cellX, cellZ + 1), corner(cellX + 1, cellZ + 1), alongX),
        alongZ);
  }

  private double corner(int x, int z) {
    long hash = (seed + x * 0x9e3779b97f4a7c15L + z * 0xc2b2ae3d27d4eb4fL) * 0xff51afd7ed558ccdL;
    return (((hash ^ (hash >>> 32)) * 0xc4ceb9fe1a85ec53L) >>> 11) * 0x1p-53;
  }

  private static double blend(double from, double to, double along) {
    return from + (to - from) * along * along * (3 - 2 * along);
  }
}
