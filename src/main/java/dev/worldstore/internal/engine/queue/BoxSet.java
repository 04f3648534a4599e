package dev.worldstore.internal.engine.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Boxes that can quickly be asked whether any contains a block. Each box is filed in a grid whose
 * cells are about its own size, so a look-up meets only the boxes that are near.
 */
final class BoxSet {
  /** A grid, by the powers of two of its cells' sides. */
  private record Grid(int x, int y, int z) {
    static Grid fitting(Box box) {
      return new Grid(
          bits(box.minX(), box.maxX()), bits(box.minY(), box.maxY()), bits(box.minZ(), box.maxZ()));
    }

    private static int bits(int min, int max) {
      return Math.min(Integer.SIZE - 1, Integer.SIZE - Integer.numberOfLeadingZeros(max - min));
    }
  }

  private final Map<Grid, Map<BlockPos, List<Box>>> grids = new HashMap<>();

  void add(Box box) {
    Grid grid = Grid.fitting(box);
    Map<BlockPos, List<Box>> cells = grids.computeIfAbsent(grid, unused -> new HashMap<>());
    for (long x = box.minX() >> grid.x; x <= box.maxX() >> grid.x; x++) {
      for (long y = box.minY() >> grid.y; y <= box.maxY() >> grid.y; y++) {
        for (long z = box.minZ() >> grid.z; z <= box.maxZ() >> grid.z; z++) {
          cells
              .computeIfAbsent(
                  new BlockPos(box.dimension(), (int) x, (int) y, (int) z),
                  unused -> new ArrayList<>(1))
              .add(box);
        }
      }
    }
  }

  boolean contains(BlockPos at) {
    for (Map.Entry<Grid, Map<BlockPos, List<Box>>> each : grids.entrySet()) {
      Grid grid = each.getKey();
      BlockPos cell =
          new BlockPos(at.dimension(), at.x() >> grid.x, at.y() >> grid.y, at.z() >> grid.z);
      if (each.getValue().getOrDefault(cell, List.of()).stream()
          .anyMatch(box -> box.contains(at))) {
        return true;
      }
    }
    return false;
  }
}
