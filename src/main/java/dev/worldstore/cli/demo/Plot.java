package dev.worldstore.cli.demo;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;

/**
 * One bot's land, with its plans: a place for a chest, a quarry to dig, and a house and a path to
 * build from it.
 */
final class Plot {
  record PlannedBlock(BlockPos at, Material material) {}

  private static final int PLOTS_IN_A_ROW = 6;
  private static final int SIZE_X = 28;
  private static final int SIZE_Z = 24;
  private static final int QUARRY_DEPTH = 10;
  private static final int MAX_BUILDING_HEIGHT = 20;

  final Box box;
  final BlockPos chest;
  final Deque<BlockPos> quarry = new ArrayDeque<>();
  final Deque<PlannedBlock> building = new ArrayDeque<>();
  private final Hills hills;

  Plot(int number, Hills hills) {
    this.hills = hills;
    int x = (number % PLOTS_IN_A_ROW - PLOTS_IN_A_ROW / 2) * SIZE_X;
    int z = (number / PLOTS_IN_A_ROW - 2) * SIZE_Z;
    this.box =
        Box.of(
            x,
            Hills.MIN_HEIGHT - QUARRY_DEPTH,
            z,
            x + SIZE_X - 1,
            Hills.MAX_HEIGHT + MAX_BUILDING_HEIGHT,
            z + SIZE_Z - 1);
    Random random = new Random(number * 0x9e3779b97f4a7c15L);
    int houseX = x + 6 + random.nextInt(3);
    int houseZ = z + 6 + random.nextInt(5);
    int radius = 3 + random.nextInt(2);
    chest = BlockPos.of(x, hills.height(x, z) + 1, z);
    planQuarry(x + 21, z + 6 + random.nextInt(8));
    planPath(houseX, houseZ + radius + 1);
    planHouse(
        houseX,
        houseZ,
        radius,
        4 + random.nextInt(4),
        random.nextBoolean() ? Material.PLANKS : Material.BRICKS);
  }

  private void planQuarry(int centreX, int centreZ) {
    for (int ring = 0; ring <= 5; ring++) {
      for (int dx = -5; dx <= 5; dx++) {
        for (int dz = -5; dz <= 5; dz++) {
          if (Math.round(Math.hypot(dx, dz)) == ring) {
            int top = hills.height(centreX + dx, centreZ + dz);
            for (int depth = 0; depth < QUARRY_DEPTH - ring; depth++) {
              quarry.add(BlockPos.of(centreX + dx, top - depth, centreZ + dz));
            }
          }
        }
      }
    }
  }

  private void planPath(int doorX, int doorZ) {
    int streetZ = box.maxZ() - 2;
    for (int z = doorZ; z < streetZ; z++) {
      plan(doorX, hills.height(doorX, z), z, Material.DIRT);
    }
    for (int x = box.minX(); x <= box.maxX(); x++) {
      plan(x, hills.height(x, streetZ), streetZ, Material.DIRT);
      plan(x, hills.height(x, streetZ + 1), streetZ + 1, Material.DIRT);
    }
  }

  private void planHouse(int x, int z, int radius, int height, Material roof) {
    int floor = hills.height(x, z + radius);
    for (int level = 0; level <= height; level++) {
      for (int along = -radius; along < radius; along++) {
        boolean window = level % 3 == 2 && along % 2 != 0 && along != -radius;
        Material wall = window ? Material.GLASS : Material.STONE;
        boolean door = along == 0 && (level == 1 || level == 2);
        plan(x + along, floor + level, z - radius, wall);
        plan(x + radius, floor + level, z + along, wall);
        plan(x - along, floor + level, z + radius, door ? Material.AIR : wall);
        plan(x - radius, floor + level, z - along, wall);
      }
    }
    int eaves = radius + 1;
    for (int dx = -eaves; dx <= eaves; dx++) {
      for (int dz = -eaves; dz <= eaves; dz++) {
        int rise = eaves - Math.max(Math.abs(dx), Math.abs(dz));
        plan(x + dx, floor + height + rise, z + dz, roof);
      }
    }
  }

  private void plan(int x, int y, int z, Material material) {
    building.add(new PlannedBlock(BlockPos.of(x, y, z), material));
  }
}
