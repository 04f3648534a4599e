package dev.worldstore.internal.engine;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Terrain;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Pending;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads blocks and chunks. */
public final class ChunkReads {
  private static final int KEYS_A_PAGE = 1024;

  private final WorldReader reader;
  private final WriteQueue queue;
  private final StateCache cache;
  private final BlockTable blocks;
  private final TerrainSource terrain;

  public ChunkReads(
      WorldReader reader,
      WriteQueue queue,
      StateCache cache,
      BlockTable blocks,
      TerrainSource terrain) {
    this.reader = reader;
    this.queue = queue;
    this.cache = cache;
    this.blocks = blocks;
    this.terrain = terrain;
  }

  /** Returns the game id of one block. */
  public int block(int dimension, int x, int y, int z) {
    int stored = queue.newestBlock(dimension, x, y, z);
    if (stored <= 0) {
      ChunkPos chunk = new ChunkPos(dimension, x >> 4, y >> 4, z >> 4);
      // With no unsaved write to this block, the saved chunk answers for it.
      ChunkState state = stored < 0 ? cache.get(chunk) : null;
      stored = (state != null ? state : chunk(chunk)).blockAt(Cells.of(x, y, z));
    }
    return blockOrTerrain(blocks, terrain.terrain(), stored, dimension, x, y, z);
  }

  /** Returns the game id of one block as it would be after a change that is not yet committed. */
  public int blockAfter(Batch change, BlockPos at) {
    ChunkState state =
        resolver().apply(at.chunk(), chunk(at.chunk()), change, 0, change.writesIn(at.chunk(), 0));
    return blockOrTerrain(
        blocks,
        terrain.terrain(),
        state.blockAt(Cells.of(at)),
        at.dimension(),
        at.x(),
        at.y(),
        at.z());
  }

  /** Reads the blocks of a box through a view. */
  public BoxBlocks box(View view, Box box) {
    ChunkState[] states = chunks(view, BoxBlocks.chunksOf(box));
    return box(box, view.revision(), states);
  }

  /** Wraps chunks that are already read, in the order of {@link Box#chunks}. */
  public BoxBlocks box(Box box, long revision, ChunkState[] states) {
    return new BoxBlocks(blocks, terrain.terrain(), box, revision, states);
  }

  private ChunkResolver resolver() {
    return new ChunkResolver(terrain, blocks, ChunkResolver.Observer.NONE);
  }

  private ChunkState chunk(ChunkPos chunk) {
    try (View view = reader.view()) {
      return chunks(view, List.of(chunk))[0];
    }
  }

  /** Returns the chunks at the view's revision, in the order asked. */
  public ChunkState[] chunks(View view, List<ChunkPos> chunks) {

    ChunkState[] states = new ChunkState[chunks.size()];
    long revision = view.revision();
    BitSet missed = new BitSet();
    for (int i = 0; i < states.length; i++) {
      ChunkState cached = cache.get(chunks.get(i));
      if (cached != null && view.canUse(cached)) {
        states[i] = cached;
      } else {
        missed.set(i);
      }
    }
    if (!missed.isEmpty()) {
      long saved = view.savedRevision();
      if (saved > revision) {
        Arrays.fill(states, null);
      }
      SavedChunks.fill(view.db(), saved, view.savedCounts(), chunks, states);
      for (int i = missed.nextSetBit(0); i >= 0; i = missed.nextSetBit(i + 1)) {
        cache.offer(chunks.get(i), states[i]);
      }
    }
    applyUnsaved(view.pending(), chunks, states);
    return states;
  }

  private void applyUnsaved(Pending pending, List<ChunkPos> chunks, ChunkState[] states) {
    ChunkResolver resolver = null;
    for (Batch batch : pending.batches()) {
      int lastChange = batch.changeAt(pending.revision());
      for (int i = 0; i < states.length; i++) {
        long[] writes =
            batch.firstRevision() > states[i].revision()
                ? batch.writesIn(chunks.get(i), lastChange)
                : null;
        if (writes != null && writes.length > 0) {
          resolver = resolver != null ? resolver : resolver();
          states[i] =
              resolver.apply(chunks.get(i), states[i], batch, batch.firstRevision(), writes);
        }
      }
    }
  }

  /** Returns a page of the chunks that have edits, or of those that are stored. */
  public List<ChunkPos> keys(
      View view, StorageReader.ChunkTable table, @Nullable ChunkPos after, int limit) {
    TreeSet<ChunkPos> written = new TreeSet<>();
    view.unsaved().batches().forEach(batch -> written.addAll(batch.chunks()));
    List<ChunkPos> found = new ArrayList<>();
    int pageSize = Math.min(limit, KEYS_A_PAGE);
    ChunkCursor cursor = ChunkCursor.in(view.db(), pageSize, table);
    for (ChunkPos from = after; ; ) {
      List<ChunkPos> saved = cursor.pageAfter(from);
      ChunkPos last = saved.size() == pageSize ? saved.get(pageSize - 1) : null;
      NavigableSet<ChunkPos> inRange = from == null ? written : written.tailSet(from, false);
      TreeSet<ChunkPos> page = new TreeSet<>(last == null ? inRange : inRange.headSet(last, true));
      page.addAll(saved);
      for (ChunkPos chunk : page) {
        if (found.size() < limit
            && (!written.contains(chunk) || has(chunks(view, List.of(chunk))[0], table))) {
          found.add(chunk);
        }
      }
      if (last == null || found.size() == limit) {
        return found;
      }
      from = last;
    }
  }

  private static boolean has(ChunkState state, StorageReader.ChunkTable table) {
    return table == StorageReader.ChunkTable.EDITS
        ? state.runs().length > 0
        : !state.data().isEmpty();
  }

  /** Returns the game id of a stored id, or the terrain's block for 0. */
  static int blockOrTerrain(
      BlockTable blocks,
      @Nullable Terrain terrain,
      int stored,
      int dimension,
      int x,
      int y,
      int z) {
    return stored == 0 && terrain != null
        ? terrain.blockAt(dimension, x, y, z)
        : blocks.toGame(stored);
  }
}
