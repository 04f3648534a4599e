package dev.worldstore.lab.map;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Paints a surface as if lit from the north-west, and lighter where it is higher. */
public final class Relief {
  private static final int OPAQUE = 0xff000000;
  private static final double SLOPE_CONTRAST = 0.3;
  private static final double HEIGHT_CONTRAST = 0.24;
  private static final int MIN_HEIGHT_RANGE = 16;

  private Relief() {}

  /** Returns each cell as 0xAARRGGBB; one that shows nothing is transparent. */
  public static int[] paint(Surface surface, Legend legend) {
    int[] pixels = new int[surface.cells()];
    if (surface.filled() == 0) {
      return pixels;
    }
    int[] heights = sampleOfHeights(surface);
    double low = heights[heights.length / 20];
    double high = heights[heights.length - 1 - heights.length / 20];
    double range = Math.max(MIN_HEIGHT_RANGE, high - low);
    int width = surface.grid().width();
    for (int cell = 0; cell < pixels.length; cell++) {
      if (surface.block(cell) >= 0) {
        double rise =
            rise(surface, cell, cell - width)
                + rise(surface, cell, cell % width > 0 ? cell - 1 : -1);
        double slope = rise / (Math.abs(rise) + 2.0 * surface.grid().step());
        double level =
            Math.max(-0.5, Math.min(0.5, (surface.height(cell) - (low + high) / 2) / range));
        double light = 1 + SLOPE_CONTRAST * slope + HEIGHT_CONTRAST * level;
        pixels[cell] = OPAQUE | Colours.lit(legend.rgb(surface, cell), light);
      }
    }
    boolean specks = surface.grid().step() > 2 && surface.filled() < pixels.length / 100;
    return specks ? thickened(pixels, width) : pixels;
  }

  /** Built blocks and holes lie on terrain that is not stored, so their rims are taken as steps. */
  private static double rise(Surface surface, int cell, int neighbour) {
    if (neighbour < 0) {
      return 0;
    }
    if (surface.block(neighbour) < 0) {
      return surface.isDug(cell) ? -2 : 1;
    }
    return (double) surface.height(cell) - surface.height(neighbour);
  }

  private static int[] sampleOfHeights(Surface surface) {
    int stride = surface.filled() / 4096 + 1;
    int[] shown = IntStream.range(0, surface.cells()).filter(i -> surface.block(i) >= 0).toArray();
    int[] heights = new int[shown.length / stride];
    Arrays.setAll(heights, i -> surface.height(shown[i * stride]));
    Arrays.sort(heights);
    return heights;
  }

  /**
   * Widens each cell to 3 by 3, because from far away a whole village is one hardly visible cell.
   */
  private static int[] thickened(int[] pixels, int width) {
    int[] thick = pixels.clone();
    for (int cell = 0; cell < pixels.length; cell++) {
      for (int i = 0; i < 9 && pixels[cell] != 0; i++) {
        int column = cell % width + i % 3 - 1;
        int beside = (cell / width + i / 3 - 1) * width + column;
        if (column >= 0 && column < width && beside >= 0 && beside < thick.length) {
          thick[beside] = thick[beside] == 0 ? pixels[cell] : thick[beside];
        }
      }
    }
    return thick;
  }
}
