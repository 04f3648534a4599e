package dev.worldstore.bench.workload;

import java.util.SplittableRandom;

/** Boxes and spheres up to 48 across, each in a change of its own. A sphere is filled by rows. */
final class Fill implements Workload {
  private static final int MAP_BLOCKS = 2048;

  @Override
  public long play(long edits, Edits out) {
    SplittableRandom random = new SplittableRandom(2);
    long done = 0;
    while (done < edits) {
      int x = random.nextInt(MAP_BLOCKS) - MAP_BLOCKS / 2;
      int y = random.nextInt(24, 128);
      int z = random.nextInt(MAP_BLOCKS) - MAP_BLOCKS / 2;
      int block = random.nextInt(32);
      out.begin("builder");
      if (random.nextBoolean()) {
        int sizeX = random.nextInt(1, 49);
        int sizeY = random.nextInt(1, 49);
        int sizeZ = random.nextInt(1, 49);
        out.fill(x, y, z, x + sizeX - 1, y + sizeY - 1, z + sizeZ - 1, block);
        done += (long) sizeX * sizeY * sizeZ;
      } else {
        done += sphere(x, y, z, random.nextInt(1, 24), block, out);
      }
      out.commit();
    }
    return done;
  }

  private static int sphere(int x, int y, int z, int radius, int block, Edits out) {
    int blocks = 0;
    for (int dy = -radius; dy <= radius; dy++) {
      for (int dz = -radius; dz <= radius; dz++) {
        int left = radius * radius - dy * dy - dz * dz;
        if (left >= 0) {
          int half = (int) Math.sqrt(left);
          out.fill(x - half, y + dy, z + dz, x + half, y + dy, z + dz, block);
          blocks += 2 * half + 1;
        }
      }
    }
    return blocks;
  }
}
