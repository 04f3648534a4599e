package dev.worldstore.importer;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Biomes as chunks kept them before 1.18: one array of numbers for the whole column. */
final class LegacyBiomes {
  static final int FLAT_CELLS = 256;
  private static final int PLAINS = 1;
  private static final Pattern UNKNOWN = Pattern.compile("unknown:(-?\\d{1,9})");

  /** Minecraft 1.17's names, from id 0. */
  private static final List<String> LOW =
      names(
          """
          ocean plains desert mountains forest taiga swamp river nether_wastes the_end frozen_ocean
          frozen_river snowy_tundra snowy_mountains mushroom_fields mushroom_field_shore beach
          desert_hills wooded_hills taiga_hills mountain_edge jungle jungle_hills jungle_edge
          deep_ocean stone_shore snowy_beach birch_forest birch_forest_hills dark_forest snowy_taiga
          snowy_taiga_hills giant_tree_taiga giant_tree_taiga_hills wooded_mountains savanna
          savanna_plateau badlands wooded_badlands_plateau badlands_plateau small_end_islands
          end_midlands end_highlands end_barrens warm_ocean lukewarm_ocean cold_ocean
          deep_warm_ocean deep_lukewarm_ocean deep_cold_ocean deep_frozen_ocean""");

  private static final int FIRST_HIGH = 127;

  /** The same from id 127, with a dash for each unused id. */
  private static final List<String> HIGH =
      names(
          """
          the_void - sunflower_plains desert_lakes gravelly_mountains flower_forest taiga_mountains
          swamp_hills - - - - - ice_spikes - - - - - - - - modified_jungle - modified_jungle_edge
          - - - tall_birch_forest tall_birch_hills dark_forest_hills snowy_taiga_mountains -
          giant_spruce_taiga giant_spruce_taiga_hills modified_gravelly_mountains shattered_savanna
          shattered_savanna_plateau eroded_badlands modified_wooded_badlands_plateau
          modified_badlands_plateau bamboo_jungle bamboo_jungle_hills soul_sand_valley
          crimson_forest warped_forest basalt_deltas dripstone_caves lush_caves""");

  private LegacyBiomes() {}

  /** The biomes of one section, counted from the lowest; null if the array does not reach it. */
  static @Nullable Paletted section(int[] ids, int section) {
    // Up to 1.14 there is one id for each x and z; after that, one for each 4×4×4 blocks.
    int from = ids.length == FLAT_CELLS ? 0 : section * Paletted.BIOME_CELLS;
    int cells = ids.length == FLAT_CELLS ? FLAT_CELLS : Paletted.BIOME_CELLS;
    if (from + cells > ids.length) {
      return null;
    }
    return Paletted.of(cells, i -> ids[from + i], LegacyBiomes::name);
  }

  /** The reverse of {@link #name}; plains for a biome that has no number. */
  static int id(String name) {
    Matcher unknown = UNKNOWN.matcher(name);
    String bare = name.replace("minecraft:", "");
    return unknown.matches()
        ? Integer.parseInt(unknown.group(1))
        : LOW.contains(bare)
            ? LOW.indexOf(bare)
            : HIGH.contains(bare) ? FIRST_HIGH + HIGH.indexOf(bare) : PLAINS;
  }

  static String name(int id) {
    List<String> names = id < FIRST_HIGH ? LOW : HIGH;
    int index = id < FIRST_HIGH ? id : id - FIRST_HIGH;
    boolean known = index >= 0 && index < names.size() && !names.get(index).equals("-");
    return known ? "minecraft:" + names.get(index) : "unknown:" + id;
  }

  private static List<String> names(String text) {
    return List.of(text.split("\\s+", -1));
  }
}
