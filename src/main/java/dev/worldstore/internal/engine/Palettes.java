package dev.worldstore.internal.engine;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns a chunk's game ids into a palette. */
final class Palettes {
  private Palettes() {}

  /**
   * Returns the distinct ids in order of appearance, and fills the indexes if there are several.
   */
  static int[] of(int[] cells, short[] indexes) {
    if (Arrays.equals(cells, 0, cells.length - 1, cells, 1, cells.length)) {
      return new int[] {cells[0]};
    }
    Map<Integer, Integer> places = new LinkedHashMap<>();
    int place = 0;
    for (int i = 0; i < cells.length; i++) {
      if (i == 0 || cells[i] != cells[i - 1]) {
        place = places.computeIfAbsent(cells[i], unused -> places.size());
      }
      indexes[i] = (short) place;
    }
    return places.keySet().stream().mapToInt(Integer::intValue).toArray();
  }
}
