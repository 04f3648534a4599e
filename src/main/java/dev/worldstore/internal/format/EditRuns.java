package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.IntToLongFunction;

/**
 * A chunk's edits in memory: sorted runs along x, each as long as it can be, so that equal content
 * gives equal bytes. A run is four bytes: its first cell times 16 plus its length less one, then
 * its stored block id, both highest byte first.
 */
public final class EditRuns {
  public static final byte[] NONE = {};
  public static final int RUN_BYTES = 4;
  private static final VarHandle RUN =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private EditRuns() {}

  public static int count(byte[] runs) {
    return runs.length / RUN_BYTES;
  }

  public static int run(byte[] runs, int index) {
    return (int) RUN.get(runs, index * RUN_BYTES);
  }

  public static int cell(int run) {
    return run >>> 20;
  }

  public static int length(int run) {
    return (run >> 16 & 15) + 1;
  }

  public static int block(int run) {
    return run & 0xffff;
  }

  /** Returns the number of blocks in all the runs. */
  public static int blocks(byte[] runs) {
    int blocks = 0;
    for (int i = 0; i < count(runs); i++) {
      blocks += length(run(runs, i));
    }
    return blocks;
  }

  public static void set(byte[] runs, int index, int cell, int length, int block) {
    RUN.set(runs, index * RUN_BYTES, cell << 20 | (length - 1) << 16 | block);
  }

  /** Returns the stored id at a cell, or 0 where there is no edit. */
  public static int blockAt(byte[] runs, int cell) {
    int low = 0;
    int high = count(runs) - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int run = run(runs, middle);
      if (cell < cell(run)) {
        high = middle - 1;
      } else if (cell >= cell(run) + length(run)) {
        low = middle + 1;
      } else {
        return block(run);
      }
    }
    return 0;
  }

  /** Returns the runs if they are sorted, apart, and each within its row. */
  public static byte[] checked(byte[] runs, ChunkPos chunk) {
    boolean valid = runs.length % RUN_BYTES == 0;
    for (int i = 0, free = 0; valid && i < count(runs); i++) {
      int run = run(runs, i);
      valid = cell(run) >= free && (cell(run) & 15) + length(run) <= 16 && block(run) != 0;
      free = cell(run) + length(run);
    }
    if (!valid) {
      throw malformed(chunk);
    }
    return runs;
  }

  static WorldStoreException malformed(ChunkPos chunk) {
    return new WorldStoreException.Damaged("The edits of " + chunk + " are malformed");
  }

  /** Returns their term of the content hash. */
  public static long digest(ChunkPos chunk, byte[] runs, IntToLongFunction nameHash) {
    long sum = 0;
    for (int i = 0; i < count(runs); i++) {
      int run = run(runs, i);
      sum += Digests.cells(cell(run), length(run)) * nameHash.applyAsLong(block(run));
    }
    return Digests.editFactor(chunk) * sum;
  }
}
