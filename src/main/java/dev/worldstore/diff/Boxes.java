package dev.worldstore.diff;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import java.util.BitSet;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gathers a chunk's cells of equal value into boxes, so that a wall or a floor is one line. */
final class Boxes {
  private static final int SIZE = ChunkPos.SIZE;

  private Boxes() {}

  /** Covers the cells whose value is not null, each once. */
  static <V> void forEach(
      ChunkPos chunk, IntFunction<@Nullable V> valueOf, BiConsumer<Box, V> action) {
    BitSet done = new BitSet(ChunkPos.VOLUME);
    Box bounds = chunk.box();
    for (int cell = 0; cell < ChunkPos.VOLUME; cell = done.nextClearBit(cell + 1)) {
      V value = valueOf.apply(cell);
      if (value == null) {
        continue;
      }
      int[] start = {cell % SIZE, cell / SIZE % SIZE, cell / SIZE / SIZE};
      int[] end = start.clone();
      for (int axis = 0; axis < 3; axis++) {
        while (end[axis] < SIZE - 1 && canGrow(start, end, axis, value, valueOf, done)) {
          end[axis]++;
        }
      }
      for (int y = start[2]; y <= end[2]; y++) {
        for (int z = start[1]; z <= end[1]; z++) {
          done.set(cell(start[0], z, y), cell(end[0], z, y) + 1);
        }
      }
      action.accept(
          new Box(
              chunk.dimension(),
              bounds.minX() + start[0],
              bounds.minY() + start[2],
              bounds.minZ() + start[1],
              bounds.minX() + end[0],
              bounds.minY() + end[2],
              bounds.minZ() + end[1]),
          value);
    }
  }

  private static <V> boolean canGrow(
      int[] start, int[] end, int axis, V value, IntFunction<@Nullable V> valueOf, BitSet done) {
    int[] from = start.clone();
    int[] to = end.clone();
    from[axis] = ++to[axis];
    for (int y = from[2]; y <= to[2]; y++) {
      for (int z = from[1]; z <= to[1]; z++) {
        for (int x = from[0]; x <= to[0]; x++) {
          if (done.get(cell(x, z, y)) || !value.equals(valueOf.apply(cell(x, z, y)))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static int cell(int x, int z, int y) {
    return x + SIZE * (z + SIZE * y);
  }

  static String describe(Box box) {
    return (box.minX() + "," + box.minY() + "," + box.minZ())
        + (box.volume() == 1 ? "" : " to " + box.maxX() + "," + box.maxY() + "," + box.maxZ())
        + (box.dimension() == 0 ? "" : " in dimension " + box.dimension());
  }
}
