package dev.worldstore.lab.map;

import dev.worldstore.Box;

/**
 * A box seen from above, in square cells of {@code step} blocks. Cells start at multiples of the
 * step, so that they stay put when the box moves. North, which is -z, is up.
 */
public record Grid(Box box, int step) {
  /** Returns the finest grid with at most {@code cells} along each side; at least 8. */
  public static Grid fitting(Box box, int cells) {
    long span = span(box);
    return new Grid(box, span <= cells ? 1 : (int) (span / (cells - 1) + 1));
  }

  /** Returns the box of a whole dimension. */
  public static Box everywhere(int dimension) {
    int min = Integer.MIN_VALUE;
    int max = Integer.MAX_VALUE;
    return new Box(dimension, min, min, min, max, max, max);
  }

  /** Returns the longer of a box's two sides on the map. */
  public static long span(Box box) {
    return Math.max((long) box.maxX() - box.minX(), (long) box.maxZ() - box.minZ()) + 1;
  }

  /** Returns the smallest box that holds both. */
  public static Box union(Box a, Box b) {
    return new Box(
        a.dimension(),
        Math.min(a.minX(), b.minX()),
        Math.min(a.minY(), b.minY()),
        Math.min(a.minZ(), b.minZ()),
        Math.max(a.maxX(), b.maxX()),
        Math.max(a.maxY(), b.maxY()),
        Math.max(a.maxZ(), b.maxZ()));
  }

  /** Returns the x at which the first cell starts. */
  public long left() {
    return (long) Math.floorDiv(box.minX(), step) * step;
  }

  /** Returns the z at which the first cell starts. */
  public long top() {
    return (long) Math.floorDiv(box.minZ(), step) * step;
  }

  public int width() {
    return Math.toIntExact((box.maxX() - left()) / step + 1);
  }

  public int height() {
    return Math.toIntExact((box.maxZ() - top()) / step + 1);
  }
}
