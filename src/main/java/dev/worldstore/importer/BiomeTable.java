package dev.worldstore.importer;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.WorldStoreException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the biomes of a world as they appear, and writes them as layers. */
final class BiomeTable {
  static final Property<String> NAMES = Property.ofText("biomes");

  /** The most that a property holds. This limit also keeps the numbers within two bytes. */
  private static final int MAX_CHARACTERS = 1 << 16;

  private final Map<String, Integer> numbers = new LinkedHashMap<>();
  private int characters;

  /** Writes one section's biomes, given for each x and z or for each 4×4×4 blocks. */
  void put(Change change, Box section, Paletted biomes) {
    // In order of name, so that the numbers do not depend on the order of a palette.
    biomes.names().stream().sorted().forEach(this::number);
    int[] palette = biomes.names().stream().mapToInt(this::number).toArray();
    change.putLayer(section, "biome", spread(biomes.indexes(), palette, 0));
    if (Arrays.stream(palette).anyMatch(number -> number > 0xff)) {
      change.putLayer(section, "biome_high", spread(biomes.indexes(), palette, 8));
    }
  }

  /** Reads a section's biomes back: for each x and z if {@code flat}. Null if it has none. */
  static @Nullable Paletted read(
      Blocks blocks, ChunkPos section, List<String> names, boolean flat) {
    byte[] low = blocks.layer(section, "biome");
    byte[] high = blocks.layer(section, "biome_high");
    if (low.length == 0) {
      return null;
    }
    return Paletted.of(
        flat ? LegacyBiomes.FLAT_CELLS : Paletted.BIOME_CELLS,
        i -> {
          int block = flat ? i : ((i & 3) << 2) | ((i & 0x0c) << 4) | ((i & 0x30) << 6);
          return valueAt(low, block) | (valueAt(high, block) << 8);
        },
        line -> line < names.size() ? names.get(line) : "unknown:" + line);
  }

  private static int valueAt(byte[] layer, int block) {
    return layer.length == 0 ? 0 : layer[block % layer.length] & 0xff;
  }

  int size() {
    return numbers.size();
  }

  void putNames(Change change) {
    if (!numbers.isEmpty()) {
      change.set(NAMES, String.join("\n", numbers.keySet()));
    }
  }

  private int number(String name) {
    Integer known = numbers.get(name);
    if (known != null) {
      return known;
    }
    characters += name.length() + 1;
    if (characters > MAX_CHARACTERS) {
      throw new WorldStoreException.LimitExceeded(
          "The names of the source's biomes take more than " + MAX_CHARACTERS + " characters");
    }
    numbers.put(name, numbers.size());
    return numbers.size() - 1;
  }

  private static byte[] spread(char[] cells, int[] palette, int shift) {
    byte[] layer = new byte[ChunkPos.VOLUME];
    if (palette.length == 1) {
      Arrays.fill(layer, (byte) (palette[0] >> shift));
      return layer;
    }
    for (int i = 0; i < layer.length; i++) {
      int quarter = ((i >> 2) & 3) | ((i >> 4) & 0x0c) | ((i >> 6) & 0x30);
      int cell = cells.length == LegacyBiomes.FLAT_CELLS ? i % cells.length : quarter;
      layer[i] = (byte) (palette[cells[cell]] >> shift);
    }
    return layer;
  }
}
