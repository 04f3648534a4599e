package dev.worldstore.lab;

import dev.worldstore.Blocks;
import dev.worldstore.Property;
import dev.worldstore.World;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The layers of one block: in words where an import made them, and otherwise as numbers. */
final class Layers {
  private static final Set<String> IMPORTED = Set.of("minecraft", "pyrite");

  private Layers() {}

  static Map<String, String> of(World world, Blocks block) {
    Map<String, Integer> values = new TreeMap<>();
    for (String layer : block.layers()) {
      byte[] value = new byte[1];
      block.copyLayerTo(layer, value);
      values.put(layer, Byte.toUnsignedInt(value[0]));
    }
    Map<String, String> shown = new TreeMap<>();
    values.forEach((layer, value) -> shown.put(layer, value.toString()));
    if (!IMPORTED.contains(world.spec().generator())) {
      return shown;
    }
    Integer light = values.get("light");
    if (light != null) {
      shown.put("light", "sky " + (light >> 4) + ", block " + (light & 15));
    }
    Integer biome = values.get("biome");
    if (biome != null) {
      shown.remove("biome_high");
      int line = biome + 256 * values.getOrDefault("biome_high", 0);
      world
          .get(Property.ofText("biomes"))
          .orElse("")
          .lines()
          .skip(line)
          .findFirst()
          .ifPresent(name -> shown.put("biome", name));
    }
    return shown;
  }
}
