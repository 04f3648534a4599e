package dev.worldstore.internal.engine.queue;

import java.util.function.IntConsumer;

/**
 * One write within one chunk, packed into a {@code long}: either a box of cells set to one stored
 * id (0 removes the edits), or the number of a write to the stored chunk.
 *
 * <p>Bits 0-11 are the box's first cell, 12-23 its last cell, and 24-39 the id. With bit 40 set,
 * bits 0-39 are the number. Bits 41-63 are the number of its change in the batch.
 */
public final class Write {
  private static final long ON_CHUNK = 1L << 40;
  private static final int CHANGE_SHIFT = 41;

  private Write() {}

  static long box(int firstCell, int lastCell, int block) {
    return firstCell | lastCell << 12 | (long) block << 24;
  }

  static long onChunk(int number) {
    return ON_CHUNK | number;
  }

  /** Returns a change's write as part of a batch that already has some writes to stored chunks. */
  static long inBatch(long write, int change, int earlierChunkWrites) {
    return (isOnChunk(write) ? write + earlierChunkWrites : write) | (long) change << CHANGE_SHIFT;
  }

  public static boolean isOnChunk(long write) {
    return (write & ON_CHUNK) != 0;
  }

  static int number(long write) {
    return (int) write;
  }

  public static int firstCell(long write) {
    return (int) write & 0xfff;
  }

  public static int lastCell(long write) {
    return (int) write >> 12 & 0xfff;
  }

  public static int block(long write) {
    return (char) (write >> 24);
  }

  public static int change(long write) {
    return (int) (write >>> CHANGE_SHIFT);
  }

  /** Returns whether a write of a box covers a cell. */
  static boolean covers(long write, int cell) {
    int first = firstCell(write);
    int last = lastCell(write);
    return cell >= first
        && cell <= last
        && (cell & 0xf0) >= (first & 0xf0)
        && (cell & 0xf0) <= (last & 0xf0)
        && (cell & 15) >= (first & 15)
        && (cell & 15) <= (last & 15);
  }

  /** Returns the number of blocks in a write of a box. */
  static int volume(long write) {
    int extent = lastCell(write) - firstCell(write);
    return ((extent & 15) + 1) * ((extent >> 4 & 15) + 1) * ((extent >> 8) + 1);
  }

  static void forEachCell(long write, IntConsumer action) {
    for (int cell = firstCell(write); cell <= lastCell(write); cell++) {
      if (covers(write, cell)) {
        action.accept(cell);
      }
    }
  }
}
