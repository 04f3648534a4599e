package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeSet;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import org.jspecify.annotations.Nullable;

/** Cells that each name a block state or a biome, in the order x, z, y. */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
record Paletted(List<String> names, char[] indexes) {
  private static final int MAX_NAME_LENGTH = 512;
  private static final int LEAST_BLOCK_BITS = 4;
  private static final int MAX_BITS = 16;

  /** {@code padded} says that, by its version, no index should straddle two words. */
  static Paletted blocks(ListBinaryTag palette, long[] words, boolean padded) throws Unreadable {
    return read("block", palette, words, ChunkPos.VOLUME, LEAST_BLOCK_BITS, padded);
  }

  /** One cell for each 4×4×4 blocks. */
  static Paletted biomes(ListBinaryTag palette, long[] words) throws Unreadable {
    return read("biome", palette, words, 64, 1, true);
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
   */
  private static String name(BinaryTag entry) throws Unreadable {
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
    String full = (name.contains(":") ? "" : "minecraft:") + name + state;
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
