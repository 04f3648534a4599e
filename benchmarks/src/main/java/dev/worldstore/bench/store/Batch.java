package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** A peer's unsaved edits. */
interface Batch {
  /** Takes a block's key and its new value. */
  interface Blocks {
    void put(long key, int block) throws Exception;
  }

  void add(long chunk, int run);

  void forEach(Blocks out) throws Exception;

  /** Every edit, in the order of the game. */
  final class InOrder implements Batch {
    private final LongArrayList chunks = new LongArrayList();
    private final IntArrayList runs = new IntArrayList();

    @Override
    public void add(long chunk, int run) {
      chunks.add(chunk);
      runs.add(run);
    }

    @Override
    public void forEach(Blocks out) throws Exception {
      for (int i = 0; i < runs.size(); i++) {
        int run = runs.getInt(i);
        for (int cell = Keys.runStart(run); cell < Keys.runEnd(run); cell++) {
          out.put(Keys.block(chunks.getLong(i), cell), Keys.runBlock(run));
        }
      }
    }
  }

  /** The last edit of each block, in the order of the keys. */
  final class ByChunk implements Batch {
    private final Long2ObjectOpenHashMap<IntArrayList> runs = new Long2ObjectOpenHashMap<>();

    @Override
    public void add(long chunk, int run) {
      runs.computeIfAbsent(chunk, unused -> new IntArrayList()).add(run);
    }

    long[] sortedChunks() {
      long[] chunks = runs.keySet().toLongArray();
      Arrays.sort(chunks);
      return chunks;
    }

    void layOver(long chunk, Cube cube) {
      IntArrayList list = runs.get(chunk);
      for (int i = 0; i < list.size(); i++) {
        cube.set(list.getInt(i));
      }
    }

    @Override
    public void forEach(Blocks out) throws Exception {
      Cube cube = new Cube();
      for (long chunk : sortedChunks()) {
        layOver(chunk, cube);
        int count = cube.drain();
        for (int i = 0; i < count; i++) {
          int run = cube.run(i);
          for (int cell = Keys.runStart(run); cell < Keys.runEnd(run); cell++) {
            out.put(Keys.block(chunk, cell), Keys.runBlock(run));
          }
        }
      }
    }
  }
}
