package dev.worldstore;

/** A point in a dimension, such as where an entity stands. A plain value. */
public record Position(int dimension, double x, double y, double z) {
  /** Returns a point in dimension 0. */
  public static Position of(double x, double y, double z) {
    return new Position(0, x, y, z);
  }

  /** Returns the block that holds this point. */
  public BlockPos block() {
    return new BlockPos(dimension, (int) Math.floor(x), (int) Math.floor(y), (int) Math.floor(z));
  }
}
