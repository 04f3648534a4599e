package dev.worldstore.internal.engine.queue;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A change's writes to blocks and stored chunks, in order, in one flat array. */
public final class BlockWrites {
  /** What a write weighs in a batch; a box adds a byte for each further block. */
  static final int WRITE_BYTES = 12;

  private static final int STRIDE = 3;
  private static final long[] NO_WRITES = {};

  private long[] data = NO_WRITES;
  private int end;
  private int frozenEnd;
  private long blocks;
  private long bytes;
  private int chunkSwitches;
  private List<Effect.OnChunk> onChunks = List.of();

  /** Sets one block to a stored id. */
  public void set(int dimension, int x, int y, int z, int block) {
    long keyA = EditIndex.pack(dimension, y >> 4);
    long keyB = EditIndex.pack(x >> 4, z >> 4);
    int cell = Cells.of(x, y, z);
    blocks++;
    if (end > frozenEnd && lastIsIn(keyA, keyB) && (x & 15) != 0) {
      long last = data[end - 1];
      int first = Write.firstCell(last);
      if (first >> 4 == cell >> 4 && last == Write.box(first, cell - 1, block)) {
        data[end - 1] = Write.box(first, cell, block);
        bytes++;
        return;
      }
    }
    add(keyA, keyB, Write.box(cell, cell, block));
  }

  /** Sets the box between two cells of a chunk to a stored id. */
  public void fill(ChunkPos chunk, int firstCell, int lastCell, int block) {
    long write = Write.box(firstCell, lastCell, block);
    blocks += Write.volume(write);
    bytes += Write.volume(write) - 1;
    add(EditIndex.keyA(chunk), EditIndex.keyB(chunk), write);
  }

  /** Sets a range of cells, which may span rows, to a stored id. */
  public void setRun(ChunkPos chunk, int cell, int length, int block) {
    for (int start = cell; start < cell + length; start = (start | 15) + 1) {
      fill(chunk, start, Math.min(start | 15, cell + length - 1), block);
    }
  }

  public void write(Effect.OnChunk write) {
    if (onChunks.isEmpty()) {
      onChunks = new ArrayList<>();
    }
    add(
        EditIndex.keyA(write.chunk()),
        EditIndex.keyB(write.chunk()),
        Write.onChunk(onChunks.size()));
    onChunks.add(write);
    bytes += weight(write) - WRITE_BYTES;
  }

  /** Returns what {@link #write} adds to {@link #bytes}. */
  public static int weight(Effect.OnChunk write) {
    if (write instanceof Effect.PutBlocks put) {
      return 96 + put.blocks().weight();
    }
    return 96 + (write instanceof Effect.PutLayer put ? put.values().weight() : 0);
  }

  /** Returns the most that filling a box adds to {@link #bytes}. */
  public static long weight(long volume, long chunks) {
    return volume + chunks * (WRITE_BYTES - 1);
  }

  public long blocks() {
    return blocks;
  }

  public long bytes() {
    return bytes;
  }

  /** Returns at least the number of chunks that it touches. */
  int chunkSwitches() {
    return chunkSwitches;
  }

  int size() {
    return end / STRIDE;
  }

  long keyA(int i) {
    return data[i * STRIDE];
  }

  long keyB(int i) {
    return data[i * STRIDE + 1];
  }

  long writeAt(int i) {
    return data[i * STRIDE + 2];
  }

  List<Effect.OnChunk> onChunks() {
    return onChunks;
  }

  /** Keeps the writes so far as they are, because an index has copied them. */
  void freeze() {
    frozenEnd = end;
  }

  /** Frees the array once the writes are in a batch, in case the game keeps the change. */
  void release() {
    data = NO_WRITES;
    end = 0;
  }

  private boolean lastIsIn(long keyA, long keyB) {
    // One branch tests both keys, since the CPU cannot predict whether the first alone matches.
    return end > 0 && ((data[end - 3] ^ keyA) | (data[end - 2] ^ keyB)) == 0;
  }

  private void add(long keyA, long keyB, long write) {
    if (end == data.length) {
      // A small array grows faster, which saves copies and wastes little.
      data = Arrays.copyOf(data, Math.max(2 * STRIDE, end * (end < 1024 ? 8 : 2)));
    }
    chunkSwitches += lastIsIn(keyA, keyB) ? 0 : 1;
    data[end] = keyA;
    data[end + 1] = keyB;
    data[end + 2] = write;
    end += STRIDE;
    bytes += WRITE_BYTES;
  }
}
