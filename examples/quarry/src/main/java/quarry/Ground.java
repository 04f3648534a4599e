package quarry;

import dev.worldstore.Terrain;

/** Flat stone below height 0, with one layer of gold. The seed says how deep that lies. */
record Ground(long seed) implements Terrain {
  // A block's id is its place in the list that Content gives to the store.
  static final int AIR = 0;
  static final int STONE = 1;
  static final int GOLD = 2;
  static final int CRATE = 3;

  @Override
  public int blockAt(int dimension, int x, int y, int z) {
    if (y >= 0) {
      return AIR;
    }
    return y == -1 - Math.floorMod(seed, 3) ? GOLD : STONE;
  }
}
