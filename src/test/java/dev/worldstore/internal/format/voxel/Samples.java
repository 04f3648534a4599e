package dev.worldstore.internal.format.voxel;

import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Chunks made with whole-number arithmetic and {@link Random}, so the same on every JVM. */
final class Samples {
  private Samples() {}

  static char[] blocks(IntUnaryOperator blockAtIndex) {
    char[] blocks = new char[4096];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = (char) blockAtIndex.applyAsInt(i);
    }
    return blocks;
  }

  static byte[] lowBytes(char[] blocks) {
    byte[] layer = new byte[blocks.length];
    for (int i = 0; i < layer.length; i++) {
      layer[i] = (byte) blocks[i];
    }
    return layer;
  }

  /** Stone below y = 4, and air above. */
  static char[] floor() {
    return blocks(i -> i < 4 * 256 ? 300 : 0);
  }

  /** A hill with soil, and balls of other blocks. */
  static char[] terrain(long seed, int balls) {
    Random random = new Random(seed);
    int peakX = random.nextInt(16);
    int peakZ = random.nextInt(16);
    IntBinaryOperator height = (x, z) -> 13 - (square(x - peakX) + square(z - peakZ)) / 30;
    char[] blocks =
        blocks(i -> Math.max(0, Math.min(3, height.applyAsInt(i & 15, (i >> 4) & 15) - (i >> 8))));
    for (int ball = 0; ball < balls; ball++) {
      int centre = random.nextInt(4096);
      int reach = random.nextInt(8);
      char block = (char) (random.nextInt(1 + balls / 2) * 251);
      for (int i = 0; i < blocks.length; i++) {
        if (distance(i, centre, Samples::square) <= reach) {
          blocks[i] = block;
        }
      }
    }
    return blocks;
  }

  /** Sunlight that fades from a point, and a torch, over {@link #terrain}. */
  static byte[] light(long seed) {
    char[] terrain = terrain(seed, 6);
    Random random = new Random(~seed);
    int sky = random.nextInt(4096);
    int torch = random.nextInt(4096);
    return lowBytes(
        blocks(
            i ->
                terrain[i] != 0
                    ? 0
                    : Math.max(0, Math.min(15, 24 - distance(i, sky, Math::abs))) * 16
                        + Math.max(0, 9 - distance(i, torch, Math::abs))));
  }

  private static int distance(int a, int b, IntUnaryOperator measure) {
    int sum = 0;
    for (int shift = 0; shift < 12; shift += 4) {
      sum += measure.applyAsInt(((a >> shift) & 15) - ((b >> shift) & 15));
    }
    return sum;
  }

  private static int square(int n) {
    return n * n;
  }
}
