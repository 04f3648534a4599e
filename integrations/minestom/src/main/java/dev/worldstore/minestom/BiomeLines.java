package dev.worldstore.minestom;

import dev.worldstore.Blocks;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.World;
import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectFunction;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.kyori.adventure.key.Key;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;
import org.jspecify.annotations.Nullable;

/**
 * Biomes in the importer's format: a layer of line numbers into a property of names. A section's
 * biomes are 64 names, at {@code x + 4 * z + 16 * y}. Thread-safe.
 */
final class BiomeLines {
  static final int CELLS = 64;

  private static final Property<String> NAMES = Property.ofText("biomes");
  private static final String LOW = "biome";
  private static final String HIGH = "biome_high";

  private final World world;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> lines = new HashMap<>();
  private final Map<String, Integer> ids = new HashMap<>();

  /** The layers that were last written. Most sections have the biomes of the one below them. */
  private final byte[] lastLow = new byte[ChunkPos.VOLUME];

  private final byte[] lastHigh = new byte[ChunkPos.VOLUME];
  private String[] lastWritten = {};

  BiomeLines(World world) {
    this.world = world;
    catchUp();
  }

  /** Learns the lines that the game, or the process that a read-only world follows, has added. */
  private void catchUp() {
    for (String name : world.get(NAMES).orElse("").lines().skip(names.size()).toList()) {
      addLine(name);
    }
  }

  static int cell(int x, int y, int z) {
    return (x >> 2 & 3) | (z >> 2 & 3) << 2 | (y >> 2 & 3) << 4;
  }

  /** Returns a section's saved biomes: 64 names, or one for all, or none. */
  String[] read(Blocks blocks, ChunkPos section) {
    byte[] low = blocks.layer(section, LOW);
    byte[] high = blocks.layer(section, HIGH);
    String[] found =
        new String[low.length == 0 ? 0 : Math.max(low.length, high.length) == 1 ? 1 : CELLS];
    synchronized (this) {
      for (int i = 0; i < found.length; i++) {
        int block = (i & 3) << 2 | (i >> 2 & 3) << 6 | (i >> 4) << 10;
        int line = valueAt(low, block) | valueAt(high, block) << 8;
        if (line >= names.size()) {
          catchUp();
        }
        found[i] = line < names.size() ? names.get(line) : "unknown:" + line;
      }
    }
    return found;
  }

  private static int valueAt(byte[] layer, int block) {
    return layer.length == 0 ? 0 : layer[layer.length == 1 ? 0 : block] & 0xff;
  }

  /** Shows biomes in a palette, with plains for unknown ones, and returns whether all are known. */
  synchronized boolean show(String[] biomes, Palette palette) {
    boolean known = true;
    for (int i = 0, id = 0; i < biomes.length; i++) {
      if (i == 0 || !biomes[i].equals(biomes[i - 1])) {
        id = ids.computeIfAbsent(biomes[i], BiomeLines::registryId);
      }
      if (id < 0) {
        known = false;
        id = MinecraftServer.getBiomeRegistry().getId(Biome.PLAINS);
      }
      if (i == 0) {
        palette.fill(id);
      } else if (id != palette.singleValue()) {
        palette.set(i & 3, i >> 4, i >> 2 & 3, id);
      }
    }
    return known;
  }

  private static int registryId(String name) {
    return Key.parseable(name)
        ? MinecraftServer.getBiomeRegistry().getId(RegistryKey.unsafeOf(name))
        : -1;
  }

  /** Returns a palette's 64 names, unless the section has names of its own. */
  static String[] namesOf(Palette palette, String @Nullable [] own) {
    if (own != null) {
      return own.clone();
    }
    String[] found = new String[CELLS];
    Int2ObjectMap<String> names = new Int2ObjectArrayMap<>();
    Int2ObjectFunction<String> lookUp =
        id -> Objects.requireNonNull(MinecraftServer.getBiomeRegistry().getKey(id)).name();
    if (palette.singleValue() >= 0) {
      Arrays.fill(found, lookUp.get(palette.singleValue()));
    } else {
      palette.getAll(
          (x, y, z, id) -> found[x | z << 2 | y << 4] = names.computeIfAbsent(id, lookUp));
    }
    return found;
  }

  /** Writes a section's 64 biomes. The change also needs {@link #writeNames}. */
  synchronized void write(Change change, ChunkPos section, String[] biomes) {
    if (!Arrays.equals(biomes, lastWritten)) {
      int[] numbers = new int[CELLS];
      for (int i = 0; i < CELLS; i++) {
        numbers[i] = i > 0 && biomes[i].equals(biomes[i - 1]) ? numbers[i - 1] : lineOf(biomes[i]);
      }
      spread(numbers, 0, lastLow);
      if (names.size() > 256) {
        spread(numbers, 8, lastHigh);
      }
      lastWritten = biomes.clone();
    }
    change.putLayer(section.box(), LOW, lastLow);
    if (names.size() > 256) {
      change.putLayer(section.box(), HIGH, lastHigh);
    }
  }

  synchronized void writeNames(Change change) {
    catchUp();
    String text = String.join("\n", names);
    if (!text.equals(world.get(NAMES).orElse(""))) {
      change.set(NAMES, text);
    }
  }

  private int lineOf(String name) {
    Integer line = lines.get(name);
    if (line == null) {
      catchUp();
      line = lines.get(name);
    }
    return line != null ? line : addLine(name);
  }

  private int addLine(String name) {
    lines.putIfAbsent(name, names.size());
    names.add(name);
    return names.size() - 1;
  }

  private static void spread(int[] numbers, int shift, byte[] layer) {
    for (int plane = 0; plane < layer.length; plane += 1024) {
      for (int row = plane; row < plane + 256; row += 64) {
        for (int x = 0; x < 16; x++) {
          layer[row + x] = (byte) (numbers[cell(x, row >> 8, row >> 4)] >> shift);
        }
        System.arraycopy(layer, row, layer, row + 16, 16);
        System.arraycopy(layer, row, layer, row + 32, 32);
      }
      System.arraycopy(layer, plane, layer, plane + 256, 256);
      System.arraycopy(layer, plane, layer, plane + 512, 512);
    }
  }
}
