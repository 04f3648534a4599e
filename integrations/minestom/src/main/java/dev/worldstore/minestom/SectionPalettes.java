package dev.worldstore.minestom;

import dev.worldstore.ChunkPos;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import net.minestom.server.instance.palette.Palette;

/** Moves whole sections in and out of Minestom's packed palettes. */
final class SectionPalettes {
  private SectionPalettes() {}

  /** Loads block states, and an index into them for each cell unless there is only one. */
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
    int perWord = Long.SIZE / bits;
    long[] words = new long[Math.ceilDiv(ChunkPos.VOLUME, perWord)];
    for (int word = 0; word < words.length; word++) {
      long packed = 0;
      int first = word * perWord;
      for (int cell = Math.min(first + perWord, ChunkPos.VOLUME) - 1; cell >= first; cell--) {
        packed = packed << bits | places[indexes[cell]];
      }
      words[word] = packed;
    }
    target.load(distinct.toIntArray(), words);
  }

  /** Fills the cells with the world's ids of a palette's blocks. */
  static void copy(Palette source, BlockNames names, int[] cells) {
    if (source.singleValue() >= 0) {
      Arrays.fill(cells, names.idOf(source.singleValue()));
    } else {
      source.getAll((x, y, z, state) -> cells[x | z << 4 | y << 8] = names.idOf(state));
    }
  }
}
