package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.Terrain;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Pending;
import dev.worldstore.internal.format.Cells;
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

  private ChunkReads() {}

  /** Returns the game id of one block. */
  public static int block(WorldState world, int dimension, int x, int y, int z) {
    int stored = world.queue().newestBlock(dimension, x, y, z);
    if (stored <= 0) {
      ChunkPos chunk = new ChunkPos(dimension, x >> 4, y >> 4, z >> 4);
      // With no unsaved write to this block, the saved chunk answers for it.
      ChunkState state = stored < 0 ? world.cache().get(chunk) : null;
      stored = (state != null ? state : chunk(world, chunk)).blockAt(Cells.of(x, y, z));
    }
    return orTerrain(world, stored, dimension, x, y, z);
  }

  /** Returns the game id of a stored id, or the terrain's block for 0. */
  public static int orTerrain(WorldState world, int stored, int dimension, int x, int y, int z) {
    Terrain terrain = world.terrain().terrain();
    return stored == 0 && terrain != null
        ? terrain.blockAt(dimension, x, y, z)
        : world.blocks().toGame(stored);
  }

  public static ChunkState chunk(WorldState world, ChunkPos chunk) {
    try (View view = new View(world)) {
      return chunks(view, List.of(chunk))[0];
    }
  }

  /** Returns the chunks at the view's revision, in the order asked. */
  public static ChunkState[] chunks(View view, List<ChunkPos> chunks) {
    WorldState world = view.world();
    ChunkState[] states = new ChunkState[chunks.size()];
    long revision = view.revision();
    BitSet missed = new BitSet();
    for (int i = 0; i < states.length; i++) {
      ChunkState cached = world.cache().get(chunks.get(i));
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
        world.cache().offer(chunks.get(i), states[i]);
      }
    }
    applyUnsaved(world, view.pending(), chunks, states);
    return states;
  }

  private static void applyUnsaved(
      WorldState world, Pending pending, List<ChunkPos> chunks, ChunkState[] states) {
    ChunkResolver resolver = null;
    for (Batch batch : pending.batches()) {
      int lastChange = batch.changeAt(pending.revision());
      for (int i = 0; i < states.length; i++) {
        long[] writes =
            batch.firstRevision() > states[i].revision()
                ? batch.writesIn(chunks.get(i), lastChange)
                : null;
        if (writes != null && writes.length > 0) {
          resolver =
              resolver != null
                  ? resolver
                  : new ChunkResolver(world.terrain(), world.blocks(), ChunkResolver.Observer.NONE);
          states[i] =
              resolver.apply(chunks.get(i), states[i], batch, batch.firstRevision(), writes);
        }
      }
    }
  }

  /** Returns a page of the chunks that have edits, or of those that are stored. */
  public static List<ChunkPos> keys(
      View view, StorageReader.ChunkTable table, @Nullable ChunkPos after, int limit) {
    TreeSet<ChunkPos> written = new TreeSet<>();
    view.unsaved().batches().forEach(batch -> written.addAll(batch.chunks()));
    List<ChunkPos> found = new ArrayList<>();
    int pageSize = Math.min(limit, KEYS_A_PAGE);
    for (ChunkPos from = after; ; ) {
      List<ChunkPos> saved = view.db().chunkKeys(table, from, pageSize);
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
}
