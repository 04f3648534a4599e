package dev.worldstore.internal.format.voxel;

/** Where the contexts of each question that {@link NeighbourModel} asks start in one table. */
final class Contexts {
  /** Does the plane repeat the one below? */
  static final int PLANE = 0;

  /** Is the row the predicted one? */
  static final int ROW = PLANE + 32;

  /** Does the row start with the predicted value? */
  static final int FIRST = ROW + 512;

  /** Does the run go on through a stretch where its neighbours do not change? */
  static final int STRETCH = FIRST + 32;

  /** Does the run go on for one more cell of a stretch that it is known to end in? */
  static final int INSIDE = STRETCH + 128;

  /** Does the run go on for one more cell? */
  static final int CELL = INSIDE + 32;

  /** Is the next run's value that of the row behind, or of the row below? */
  static final int NEAR = CELL + 1024;

  /** Is it one of the remoter guesses? */
  static final int GUESS = NEAR + 64;

  /** The next bit of a value that no guess hit. */
  static final int VALUE = GUESS + 64;

  static final int COUNT = VALUE + 256;

  private Contexts() {}
}
