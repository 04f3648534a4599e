package dev.worldstore.proof;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.World;

/** Rows that leave half-empty pages, in a dimension of their own, so that compaction has work. */
final class Leftovers {
  static final Box AREA = Box.of(0, 0, 0, 16 * 400 - 1, 15, 15).inDimension(7);

  private Leftovers() {}

  /** One change fills 400 chunks' rows, and a second empties every other one. */
  static void leave(World world) {
    Change fill = world.change("digger");
    Change thin = world.change("digger");
    for (int chunk = 0; chunk < 400; chunk++) {
      fill.fill(rod(chunk), 1);
      if (chunk % 2 == 1) {
        thin.fill(rod(chunk), World.NO_BLOCK);
      }
    }
    fill.commit();
    world.flush();
    thin.commit();
  }

  static void clear(World world) {
    Change clear = world.change("digger");
    for (int chunk = 0; chunk < 400; chunk++) {
      clear.fill(rod(chunk), World.NO_BLOCK);
    }
    clear.commit();
  }

  private static Box rod(int chunk) {
    return new Box(AREA.dimension(), 16 * chunk, 0, 0, 16 * chunk, 2, 15);
  }

  /** Returns whether the world has none, all, or exactly those that the second change leaves. */
  static boolean areWhole(World world) {
    long[] edits = new long[2];
    world.readBlocks(AREA).forEachEdit((x, y, z, block) -> edits[x / 16 % 2]++);
    long half = 200 * rod(0).volume();
    return edits[0] == 0 ? edits[1] == 0 : edits[0] == half && edits[1] % half == 0;
  }
}
