package dev.worldstore.internal.storage;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;

/**
 * The cubes of 2×2×2 blocks that a segment edits in one {@link HistoryCell}. Where edits are thinly
 * scattered, nearly every segment has one in a given chunk; this list spares a look-up from
 * decoding them all. Where they are dense the chunk's bit says enough, and there is no list.
 *
 * <p>A cube's number is {@code x + 32 * z + 1024 * y}. The list is sorted, and saved as
 * differences.
 */
public final class EditedCubes {
  /** Keeps an index row within its page. */
  private static final int MAX = 768;

  private static final int COUNT = 1 << 15;

  // A bit for each cube, and above them a bit for each word that has any.
  private final long[] bits = new long[COUNT / Long.SIZE];
  private final long[] words = new long[bits.length / Long.SIZE];

  /** Returns whether so many edited blocks, in a cell's mask of chunks, are worth a list. */
  public static boolean isWorthListing(long chunks, long blocks) {
    int chunkCount = Long.bitCount(chunks);
    return blocks <= Math.min(MAX, chunkCount * Math.max(2, chunkCount / 4));
  }

  /** Adds a run of cells in one of the history cell's chunks. */
  public void add(ChunkPos chunk, int cell, int length) {
    int corner = (chunk.x() & 3) << 3 | (chunk.z() & 3) << 8 | (chunk.y() & 3) << 13;
    for (int at = cell; at < cell + length; at++) {
      int cube = corner | (at >> 1 & 7) | (at >> 5 & 7) << 5 | (at >> 9) << 10;
      bits[cube >> 6] |= 1L << cube;
      words[cube >> 12] |= 1L << (cube >> 6);
    }
  }

  /** Returns the list, and starts an empty one. */
  public byte[] drain() {
    ByteSink out = new ByteSink();
    int last = 0;
    for (int high = 0; high < words.length; high++) {
      for (; words[high] != 0; words[high] &= words[high] - 1) {
        int word = high << 6 | Long.numberOfTrailingZeros(words[high]);
        for (; bits[word] != 0; bits[word] &= bits[word] - 1) {
          int cube = word << 6 | Long.numberOfTrailingZeros(bits[word]);
          out.unsigned(cube - last);
          last = cube;
        }
      }
    }
    return out.toArray();
  }

  /** Returns whether any cube of a list shares a block with a box that touches its cell. */
  public static boolean touch(byte[] list, HistoryCell cell, Box box) {
    ByteSource in = new ByteSource(list, "A row of journal_cells");
    for (int cube = 0; in.remaining() > 0; ) {
      cube += in.upTo(COUNT - 1 - cube);
      int x = cell.x() << 5 | (cube & 31);
      int z = cell.z() << 5 | (cube >> 5 & 31);
      int y = cell.y() << 5 | cube >> 10;
      if (y > box.maxY() >> 1) {
        return false;
      }
      if (y >= box.minY() >> 1
          && x >= box.minX() >> 1
          && x <= box.maxX() >> 1
          && z >= box.minZ() >> 1
          && z <= box.maxZ() >> 1) {
        return true;
      }
    }
    return false;
  }
}
