package dev.worldstore.internal.storage;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.codec.ByteSink;
import dev.worldstore.internal.codec.ByteSource;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The cubes of 2×2×2 blocks that a segment edits in one {@link HistoryCell}. Where edits are thinly
 * scattered, nearly every segment has one in a given chunk; this list spares a look-up from
 * decoding them all. Where they are dense the chunk's bit says enough, and there is no list.
 *
 * <p>A spot is {@code x + 32 * z + 1024 * y}. The list is sorted, and saved as differences.
 */
public final class Spots {
  /** Keeps an index row within its page. */
  private static final int MAX = 768;

  private static final int COUNT = 1 << 15;

  private char[] spots = new char[8];
  private int size;
  private long chunks;
  private boolean dense;

  /** Adds a run of cells in one of the history cell's chunks. */
  public void add(ChunkPos chunk, int cell, int length) {
    chunks |= HistoryCell.bit(chunk);
    dense |= size + length > MAX;
    if (dense) {
      return;
    }
    if (size + length > spots.length) {
      spots = Arrays.copyOf(spots, 2 * (size + length));
    }
    int corner = (chunk.x() & 3) << 3 | (chunk.z() & 3) << 8 | (chunk.y() & 3) << 13;
    for (int at = cell; at < cell + length; at++) {
      spots[size++] = (char) (corner | (at >> 1 & 7) | (at >> 5 & 7) << 5 | (at >> 9) << 10);
    }
  }

  /** Returns the list, or null if it is not worth its bytes. */
  public byte @Nullable [] encode() {
    int chunkCount = Long.bitCount(chunks);
    if (dense || size > chunkCount * Math.max(2, chunkCount / 4)) {
      return null;
    }
    Arrays.sort(spots, 0, size);
    ByteSink out = new ByteSink(2 * size + 10);
    for (int i = 0; i < size; i++) {
      if (i == 0 || spots[i] != spots[i - 1]) {
        out.unsigned(i == 0 ? spots[0] : spots[i] - spots[i - 1]);
      }
    }
    return out.toArray();
  }

  /** Returns whether any spot of a list shares a block with a box that touches its cell. */
  public static boolean touch(byte[] list, HistoryCell cell, Box box) {
    ByteSource in = new ByteSource(list, "A row of journal_cells");
    for (int spot = 0; in.remaining() > 0; ) {
      spot += in.upTo(COUNT - 1 - spot);
      int x = cell.x() << 5 | (spot & 31);
      int z = cell.z() << 5 | (spot >> 5 & 31);
      int y = cell.y() << 5 | spot >> 10;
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
