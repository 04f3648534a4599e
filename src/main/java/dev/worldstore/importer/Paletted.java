package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import org.jspecify.annotations.Nullable;

/** Cells that each name a block state or a biome, in the order x, z, y. */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
record Paletted(List<String> names, char[] indexes) {
  static final String AIR = "minecraft:air";
  static final int BIOME_CELLS = 64;

  private static final Pattern STATE = Pattern.compile("([^\\[]+)\\[([^\\]]*)]");
  private static final int MAX_NAME_LENGTH = 512;
  private static final int LEAST_BLOCK_BITS = 4;
  private static final int MAX_BITS = 16;

  /** {@code padded} says that, by its version, no index should straddle two words. */
  static Paletted blocks(ListBinaryTag palette, long[] words, boolean padded) throws Unreadable {
    return read("block", palette, words, ChunkPos.VOLUME, LEAST_BLOCK_BITS, padded);
  }

  /** One cell for each 4×4×4 blocks. */
  static Paletted biomes(ListBinaryTag palette, long[] words) throws Unreadable {
    return read("biome", palette, words, BIOME_CELLS, 1, true);
  }

  /** Gathers cells, each given as a number that has a name, with each name once. */
  static Paletted of(int cells, IntUnaryOperator numberAt, IntFunction<String> nameOf) {
    Map<String, Integer> places = new LinkedHashMap<>();
    Map<Integer, Integer> byNumber = new HashMap<>();
    char[] indexes = new char[cells];
    int last = 0;
    for (int i = 0; i < cells; i++) {
      int number = numberAt.applyAsInt(i);
      indexes[i] =
          i > 0 && number == last
              ? indexes[i - 1]
              : (char)
                  (int)
                      byNumber.computeIfAbsent(
                          number,
                          n -> places.computeIfAbsent(nameOf.apply(n), unused -> places.size()));
      last = number;
    }
    return new Paletted(List.copyOf(places.keySet()), indexes);
  }

  /** The indexes as Minecraft packs them. */
  long[] words(boolean padded) {
    int needed = Integer.SIZE - Integer.numberOfLeadingZeros(names.size() - 1);
    int bits = Math.max(indexes.length == ChunkPos.VOLUME ? LEAST_BLOCK_BITS : 1, needed);
    long[] words = new long[wordCount(indexes.length, bits, padded)];
    int position = 0;
    for (long index : indexes) {
      boolean straddles = (position & 63) + bits > Long.SIZE;
      if (straddles && padded) {
        position = (position | 63) + 1;
      }
      words[position >> 6] |= index << position;
      if (straddles && !padded) {
        words[(position >> 6) + 1] |= index >>> -position;
      }
      position += bits;
    }
    return words;
  }

  /** A block's entry in a palette: the reverse of {@link #name}. */
  static BinaryTag entry(String name, int dataVersion) {
    Matcher state = STATE.matcher(name);
    String block = namespaced(state.matches() ? state.group(1) : name);
    CompoundBinaryTag properties =
        state.matches() ? properties(state.group(2)) : CompoundBinaryTag.empty();
    boolean brief = dataVersion >= DataVersions.DEFAULT_STATES;
    CompoundBinaryTag entry = CompoundBinaryTag.empty().putString(brief ? "id" : "Name", block);
    if (properties.size() == 0) {
      return brief ? StringBinaryTag.stringBinaryTag(block) : entry;
    }
    return entry.put(brief ? "properties" : "Properties", properties);
  }

  private static CompoundBinaryTag properties(String pairs) {
    CompoundBinaryTag.Builder properties = CompoundBinaryTag.builder();
    for (String pair : pairs.split(",", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isBlank()) {
        properties.putString(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
      }
    }
    return properties.build();
  }

  private static String namespaced(String name) {
    return name.contains(":") ? name : "minecraft:" + name;
  }

  private static Paletted read(
      String what, ListBinaryTag palette, long[] words, int cells, int leastBits, boolean padded)
      throws Unreadable {
    if (palette.size() == 0 || palette.size() > 1 << MAX_BITS) {
      throw new Unreadable("a " + what + " palette has " + palette.size() + " entries");
    }
    List<String> names = new ArrayList<>();
    for (BinaryTag entry : palette) {
      names.add(name(entry));
    }
    if (names.size() == 1) {
      return new Paletted(names, new char[cells]);
    }
    int needed = Integer.SIZE - Integer.numberOfLeadingZeros(names.size() - 1);
    char[] indexes = unpack(words, cells, needed, Math.max(leastBits, needed), padded);
    if (indexes == null) {
      throw new Unreadable(
          words.length + " words do not fit a " + what + " palette of " + names.size());
    }
    for (char index : indexes) {
      if (index >= names.size()) {
        throw new Unreadable(
            "it uses entry " + (int) index + " of a " + what + " palette of " + names.size());
      }
    }
    return new Paletted(names, indexes);
  }

  /** The number of words tells the packing, and the width where a tool chose an unusual one. */
  private static char @Nullable [] unpack(
      long[] words, int cells, int neededBits, int usualBits, boolean padded) {
    for (boolean packing : new boolean[] {padded, !padded}) {
      if (words.length == wordCount(cells, usualBits, packing)) {
        return unpack(words, cells, usualBits, packing);
      }
    }
    for (int bits = neededBits; bits <= MAX_BITS; bits++) {
      if (words.length == wordCount(cells, bits, padded)) {
        return unpack(words, cells, bits, padded);
      }
    }
    return null;
  }

  private static int wordCount(int cells, int bits, boolean padded) {
    int perWord = Long.SIZE / bits;
    return padded ? (cells + perWord - 1) / perWord : cells * bits / Long.SIZE;
  }

  private static char[] unpack(long[] words, int cells, int bits, boolean padded) {
    char[] indexes = new char[cells];
    int position = 0;
    for (int i = 0; i < cells; i++, position += bits) {
      boolean straddles = (position & 63) + bits > Long.SIZE;
      if (straddles && padded) {
        position = (position | 63) + 1;
      }
      long value = words[position >> 6] >>> position;
      if (straddles && !padded) {
        value |= words[(position >> 6) + 1] << -position;
      }
      indexes[i] = (char) (value & ((1 << bits) - 1));
    }
    return indexes;
  }

  /**
   * An entry is {@code {Name, Properties}}, or from 26.3 on {@code {id, properties}} or a string. A
   * list that mixes strings with compounds wraps each string in a compound, under the empty key.
   * Polar files and schematics write a whole state as a string, with its properties in any order.
   */
  static String name(BinaryTag entry) throws Unreadable {
    if (entry instanceof StringBinaryTag text && STATE.matcher(text.value()).matches()) {
      return name(entry(text.value(), 0));
    }
    String name = entry instanceof StringBinaryTag text ? text.value() : "";
    StringJoiner state = new StringJoiner(",", "[", "]").setEmptyValue("");
    if (entry instanceof CompoundBinaryTag compound) {
      name = compound.getString("Name", compound.getString("id", compound.getString("")));
      CompoundBinaryTag properties =
          compound.getCompound("Properties", compound.getCompound("properties"));
      for (String key : new TreeSet<>(properties.keySet())) {
        if (!(properties.get(key) instanceof StringBinaryTag value)) {
          throw new Unreadable("the property " + key + " of " + name + " is no text");
        }
        state.add(key + "=" + value.value());
      }
    }
    String full = namespaced(name) + state;
    if (name.isEmpty() || full.length() > MAX_NAME_LENGTH || !isPlain(full)) {
      throw new Unreadable("a palette holds the name '" + name + state + "'");
    }
    return full;
  }

  private static boolean isPlain(String text) {
    return text.chars()
        .noneMatch(c -> Character.isISOControl(c) || Character.isSurrogate((char) c));
  }
}
