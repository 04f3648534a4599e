package dev.worldstore.internal.format.voxel;

import java.util.HexFormat;

/**
 * The chance of "yes" that each context starts with. A chunk is too small to learn them from, so
 * they were counted over real terrain. They are part of the stored format: other values need a new
 * method.
 */
final class Priors {
  static final char[] BLOCKS = load("block-priors.hex");
  static final char[] LAYER = load("layer-priors.hex");

  private Priors() {}

  private static char[] load(String name) {
    String text = Resources.text(name);
    byte[] logOdds = HexFormat.of().parseHex(text.replace("\r", "").replace("\n", ""));
    char[] chanceOf = new char[256];
    for (int i = 0; i < chanceOf.length; i++) {
      chanceOf[i] = (char) (65536 / (1 + StrictMath.exp((128 - i) / 16.0)));
    }
    char[] chances = new char[Contexts.COUNT];
    for (int i = 0; i < chances.length; i++) {
      chances[i] = chanceOf[logOdds[i] & 0xff];
    }
    return chances;
  }
}
