package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Write;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.journal.ResolvedRuns;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies unsaved writes to a chunk, in order. Each edit is set, removed (it equals what lies under
 * it) or nothing. The writer and the readers both use this, so they cannot disagree.
 *
 * <p>One thread uses it, for one chunk after another. Its work is in proportion to the edits, not
 * to the chunk's volume.
 */
public final class ChunkResolver {
  /** Hears what really changed. */
  public interface Observer {
    Observer NONE = new Observer() {};

    /** Ranges of cells went from one stored id to another; 0 is no edit. */
    default void edited(ChunkPos chunk, ResolvedRuns runs) {}

    /** Returns, by change, the cells whose writes it hears of even if the block stays the same. */
    default Map<Integer, BitSet> rewritten(ChunkPos chunk) {
      return Map.of();
    }

    default void stored(int change, Effect.OnChunk write, ChunkData before, ChunkData after) {}
  }

  private final @Nullable TerrainSource terrain;
  private final BlockTable blocks;
  private final Observer observer;
  // The spare cell lets a run be followed without a test for the end.
  private final char[] edits = new char[Cells.COUNT + 1];
  private final long[] touched = new long[Cells.COUNT / Long.SIZE];
  private final ResolvedRuns unheard = new ResolvedRuns();
  private byte[] encoded = new byte[1024];

  private ChunkPos chunk = ChunkPos.of(0, 0, 0);
  private ChunkData data = ChunkData.NONE;
  private TerrainSource.@Nullable Probe probe;
  private Map<Integer, BitSet> rewritten = Map.of();
  private @Nullable BlockCube ground;
  private boolean changed;

  public ChunkResolver(@Nullable TerrainSource terrain, BlockTable blocks, Observer observer) {
    this.terrain = terrain;
    this.blocks = blocks;
    this.observer = observer;
  }

  /**
   * Returns a chunk after a batch's changes up to a revision. Unchanged parts are the same objects.
   */
  public ChunkState apply(
      ChunkPos chunk, ChunkState state, Batch batch, long revision, long[] writes) {
    this.chunk = chunk;
    boolean literal = batch.hasResolvedChanges();
    data = state.data();
    ground = groundOf(data);
    rewritten = observer.rewritten(chunk);
    probe = terrain == null ? null : terrain.probe(chunk);
    changed = false;
    load(state.runs());
    for (long write : writes) {
      if (Write.isOnChunk(write)) {
        store(batch.onChunk(write), Write.change(write), batch.time(Write.change(write)), literal);
      } else if (Write.firstCell(write) == Write.lastCell(write)) {
        place(write, literal);
      } else {
        fill(write, literal);
      }
    }
    tellObserver();
    byte[] runs = drain();
    return new ChunkState(revision, changed ? runs : state.runs(), data);
  }

  private void load(byte[] runs) {
    for (int i = 0; i < EditRuns.count(runs); i++) {
      int run = EditRuns.run(runs, i);
      int cell = EditRuns.cell(run);
      touch(cell, EditRuns.length(run));
      int end = cell + EditRuns.length(run);
      do {
        edits[cell++] = (char) EditRuns.block(run);
      } while (cell != end);
    }
  }

  private void place(long write, boolean literal) {
    int cell = Write.firstCell(write);
    int block = Write.block(write);
    touch(cell, 1);
    set(Write.change(write), cell, !literal && block != 0 && liesUnder(cell, block) ? 0 : block);
  }

  private void fill(long write, boolean literal) {
    int first = Write.firstCell(write);
    int last = Write.lastCell(write);
    int block = Write.block(write);
    int change = Write.change(write);
    int width = (last & 15) - (first & 15) + 1;
    boolean compare = !literal && block != 0 && (data.blocks() != null || probe != null);
    for (int y = first & 0xf00; y <= last; y += 256) {
      for (int z = first & 0xf0; z <= (last & 0xf0); z += 16) {
        int start = y | z | (first & 15);
        boolean empty = (touched[start >> 6] & mask(start, width)) == 0;
        touch(start, width);
        if (compare) {
          for (int cell = start; cell < start + width; cell++) {
            set(change, cell, liesUnder(cell, block) ? 0 : block);
          }
        } else if (empty) {
          Arrays.fill(edits, start, start + width, (char) block);
          note(change, start, start + width, 0, block);
        } else {
          setRow(change, start, start + width, block);
        }
      }
    }
  }

  private boolean liesUnder(int cell, int block) {
    BlockCube stored = data.blocks();
    if (stored != null) {
      return blocks.toGame(stored.blockAt(cell)) == blocks.toGame(block);
    }
    return probe != null && probe.generates(cell, block);
  }

  @SuppressWarnings("ReferenceEquality") // What is unchanged is the same object.
  private void store(Effect.OnChunk write, int change, long time, boolean literal) {
    ChunkData before = data;
    data = before.after(write, time);
    ground = groundOf(data);
    if (write.writesBlocks() && !literal) {
      for (int word = 0; word < touched.length; word++) {
        for (long bits = touched[word]; bits != 0; bits &= bits - 1) {
          set(change, word * Long.SIZE + Long.numberOfTrailingZeros(bits), 0);
        }
      }
    }
    if (data != before) {
      observer.stored(change, write, before, data);
    }
  }

  private void set(int change, int cell, int block) {
    int old = edits[cell];
    edits[cell] = (char) block;
    note(change, cell, cell + 1, old, block);
  }

  private void setRow(int change, int start, int end, int block) {
    for (int cell = start; cell < end; ) {
      int from = cell;
      int old = edits[cell];
      do {
        edits[cell++] = (char) block;
      } while (cell < end && edits[cell] == old);
      note(change, from, cell, old, block);
    }
  }

  /** Readers have no use for the blocks under the edits, so they do not look them up. */
  private @Nullable BlockCube groundOf(ChunkData stored) {
    return observer.equals(Observer.NONE) ? null : stored.blocks();
  }

  private void note(int change, int cell, int end, int old, int block) {
    if (ground != null || !rewritten.isEmpty()) {
      noteEachCell(change, cell, end, old, block);
    } else if (old != block) {
      report(change, cell, end, old, block, 0);
    }
  }

  private void noteEachCell(int change, int start, int end, int old, int block) {
    BitSet wanted = rewritten.get(change);
    BlockCube shown = old == 0 || block == 0 ? ground : null;
    for (int cell = start; cell < end; cell++) {
      if (old != block || (wanted != null && wanted.get(cell))) {
        report(change, cell, cell + 1, old, block, shown == null ? 0 : shown.blockAt(cell));
      }
    }
    if (wanted != null) {
      wanted.clear(start, end);
    }
  }

  private void report(int change, int cell, int end, int old, int block, int under) {
    if (!unheard.add(change, cell, end - cell, old, block, under)) {
      tellObserver();
      unheard.add(change, cell, end - cell, old, block, under);
    }
  }

  private void tellObserver() {
    if (unheard.size() > 0) {
      changed = true;
      observer.edited(chunk, unheard);
      unheard.clear();
    }
  }

  private void touch(int cell, int length) {
    touched[cell >> 6] |= mask(cell, length);
  }

  /** Returns the bits of some cells of one row, within their word. */
  private static long mask(int cell, int length) {
    return ((1L << length) - 1) << cell;
  }

  /** Clears the run that begins at a cell, and returns its end. */
  private int takeRun(int start) {
    int rowEnd = (start | 15) + 1;
    char block = edits[start];
    int end = start;
    do {
      edits[end++] = 0;
    } while (end != rowEnd && edits[end] == block);
    return end;
  }

  /** Returns the edits as runs, and leaves the arrays empty for the next chunk. */
  private byte[] drain() {
    // One flat loop over the runs: a loop for each word would guess wrong at nearly every one.
    long words = 0;
    for (int word = 0; word < touched.length; word++) {
      words |= ((touched[word] | -touched[word]) >>> 63) << word;
    }
    int count = 0;
    while (words != 0) {
      int word = Long.numberOfTrailingZeros(words);
      int start = word * Long.SIZE + Long.numberOfTrailingZeros(touched[word]);
      int block = edits[start];
      int end = edits[start + 1] == block ? takeRun(start) : start + 1;
      edits[start] = 0;
      long left = touched[word] & ~mask(start, end - start);
      touched[word] = left;
      words &= words - 1 + ((left | -left) >>> 63);
      if (block != 0) {
        if (count == EditRuns.count(encoded)) {
          encoded = Arrays.copyOf(encoded, encoded.length * 4);
        }
        EditRuns.set(encoded, count++, start, end - start, block);
      }
    }
    return count == 0 ? EditRuns.NONE : Arrays.copyOf(encoded, count * EditRuns.RUN_BYTES);
  }
}
