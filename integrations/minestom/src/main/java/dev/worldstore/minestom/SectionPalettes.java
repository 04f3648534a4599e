package dev.worldstore.minestom;

import dev.worldstore.ChunkPos;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Objects;
import net.minestom.server.instance.palette.Palette;

/** Moves whole sections in and out of Minestom's packed palettes. */
final class SectionPalettes {
  private SectionPalettes() {}

  /**
   * Loads block states, and an index into them for each cell unless there is only one. It may alter
   * the indexes.
   */
  static void load(Palette target, int[] states, short[] indexes) {
    // Minestom needs each state once, but two names may be shown as one.
    IntArrayList distinct = new IntArrayList(states.length);
    int[] places = new int[states.length];
    for (int i = 0; i < states.length; i++) {
      places[i] = distinct.indexOf(states[i]);
      if (places[i] < 0) {
        places[i] = distinct.size();
        distinct.add(states[i]);
      }
    }
    if (distinct.size() == 1) {
      target.fill(states[0]);
      return;
    }
    int bits =
        Math.max(
            Palette.BLOCK_PALETTE_MIN_BITS,
            Integer.SIZE - Integer.numberOfLeadingZeros(distinct.size() - 1));
    for (int cell = 0; distinct.size() < states.length && cell < indexes.length; cell++) {
      indexes[cell] = (short) places[indexes[cell]];
    }
    target.load(distinct.toIntArray(), bits == 4 ? packNibbles(indexes) : pack(indexes, bits));
  }

  private static long[] pack(short[] indexes, int bits) {
    int perWord = Long.SIZE / bits;
    long[] words = new long[Math.ceilDiv(ChunkPos.VOLUME, perWord)];
    for (int word = 0; word < words.length; word++) {
      long packed = 0;
      int first = word * perWord;
      for (int cell = Math.min(first + perWord, ChunkPos.VOLUME) - 1; cell >= first; cell--) {
        packed = packed << bits | indexes[cell];
      }
      words[word] = packed;
    }
    return words;
  }

  /** Most sections need four bits a cell, and a loop of a fixed length is much the quicker. */
  private static long[] packNibbles(short[] indexes) {
    long[] words = new long[ChunkPos.VOLUME / 16];
    for (int word = 0; word < words.length; word++) {
      long packed = 0;
      for (int i = 0; i < 16; i++) {
        packed |= (long) indexes[16 * word + i] << (4 * i);
      }
      words[word] = packed;
    }
    return words;
  }

  /** Fills the cells with the world's ids of a palette's blocks. */
  static void copy(Palette source, BlockNames names, int[] cells) {
    if (source.singleValue() >= 0) {
      Arrays.fill(cells, names.idOf(source.singleValue()));
    } else if (source.bitsPerEntry() <= Palette.BLOCK_PALETTE_MAX_BITS) {
      unpack(source, names, cells);
    } else {
      source.getAll((x, y, z, state) -> cells[x | z << 4 | y << 8] = names.idOf(state));
    }
  }

  private static void unpack(Palette source, BlockNames names, int[] cells) {
    long[] words = Objects.requireNonNull(source.indexedValues());
    int bits = source.bitsPerEntry();
    int perWord = Long.SIZE / bits;
    // Filled as they are met, since a palette keeps entries that no cell has any more.
    int[] ids = new int[1 << bits];
    Arrays.fill(ids, -1);
    for (int word = 0; word < words.length; word++) {
      if (bits == 4 && unpackNibbles(words[word], ids, cells, 16 * word)) {
        continue;
      }
      long packed = words[word];
      int end = Math.min((word + 1) * perWord, ChunkPos.VOLUME);
      for (int cell = word * perWord; cell < end; cell++, packed >>>= bits) {
        int index = (int) packed & (ids.length - 1);
        if (ids[index] < 0) {
          ids[index] = names.idOf(source.paletteIndexToValue(index));
        }
        cells[cell] = ids[index];
      }
    }
  }

  /** Fills 16 cells in a loop with no branch, and returns false if an id was not known yet. */
  private static boolean unpackNibbles(long packed, int[] ids, int[] cells, int first) {
    int signs = 0;
    for (int i = 0; i < 16; i++) {
      int id = ids[(int) (packed >>> (4 * i)) & 15];
      cells[first + i] = id;
      signs |= id;
    }
    return signs >= 0;
  }
}
