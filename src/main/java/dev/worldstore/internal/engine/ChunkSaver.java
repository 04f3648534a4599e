package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.SortedWrites;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.journal.ResolvedRuns;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Saves a batch's writes to blocks and stored chunks, a bounded group of chunks at a time. Each
 * group is read, resolved and written. A helper may resolve one while the writer does the SQL for
 * its neighbours.
 */
final class ChunkSaver {
  private static final int GROUP = 256;

  /** A smaller batch would gain little from a second core, and the game may need that. */
  private static final int CHUNKS_FOR_A_HELPER = 8 * GROUP;

  /** Chunks with less in the queue take longer to hand over than to resolve. */
  private static final int BYTES_A_CHUNK_FOR_A_HELPER = 256;

  /** A write that changed a stored chunk, and what it adds to the content hash. */
  private record Stored(int change, Effect.OnChunk write, long hashChange) {}

  private final StateCache cache;
  private final StorageWriter db;
  private final JournalWriter journal;
  private final PointSaver points;
  private final Batch batch;
  private final Head before;
  private final BlockTable blocks;
  private final SortedWrites writes;
  private final List<ChunkPos> chunks;
  private final @Nullable ChunkState[] results;
  private final TerrainGuard guard;
  private final TerrainGuard.Attempt attempt;
  private final Handoff handoff;
  private final Journaller journaller = new Journaller();
  private final Queue<Supplier<ChunkState[]>> reads = new ArrayDeque<>();
  private long resultBytes;
  private long editedChunks;
  private long storedChunks;

  ChunkSaver(
      BlockTable blocks,
      TerrainGuard guard,
      StateCache cache,
      StorageWriter db,
      JournalWriter journal,
      PointSaver points,
      Batch batch,
      Head before) {
    this.blocks = blocks;
    this.guard = guard;
    attempt = guard.begin(batch);
    // Work that the writer could do itself must not keep a helper from another world's terrain.
    handoff = new Handoff(attempt.terrain != null ? Threads.HELPERS : Threads.ENCODERS::offer);
    this.cache = cache;
    this.db = db;
    this.journal = journal;
    this.points = points;
    this.batch = batch;
    this.before = before;
    writes = batch.sealed().writes(HistoryCell.SORT_KEYS);
    chunks = writes.chunks();
    results = new ChunkState[chunks.size()];
  }

  void save() {
    if (chunks.isEmpty()) {
      return;
    }
    try (handoff) {
      readAhead(0);
      if (attempt.terrain != null) {
        guard.run(batch, attempt, handoff, this::resolveAll);
      } else if (chunks.size() >= CHUNKS_FOR_A_HELPER
          && batch.sealed().bytes() / chunks.size() >= BYTES_A_CHUNK_FOR_A_HELPER) {
        handoff.run(this::resolveAll);
      } else {
        resolveAll();
      }
    }
  }

  /** This may run on a helper, so whatever touches the transaction is handed to the writer. */
  private void resolveAll() {
    ChunkResolver resolver = new ChunkResolver(attempt.terrain, blocks, journaller);
    for (int start = 0; start < chunks.size(); start += GROUP) {
      readAhead(start + GROUP);
      resolve(resolver, start, reads.remove().get());
    }
  }

  private void readAhead(int start) {
    if (start < chunks.size()) {
      reads.add(handoff.submit(() -> read(start)));
    }
  }

  private ChunkState[] read(int start) {
    List<ChunkPos> group = chunks.subList(start, Math.min(chunks.size(), start + GROUP));
    ChunkState[] states = new ChunkState[group.size()];
    Arrays.setAll(states, i -> cache.get(group.get(i)));
    SavedChunks.fill(db, before.revision(), before.counts(), group, states);
    return states;
  }

  private void resolve(ChunkResolver resolver, int start, ChunkState[] old) {
    ChunkState[] now = new ChunkState[old.length];
    long revision = batch.lastRevision();
    for (int i = 0; i < old.length; i++) {
      handoff.requireOpen();
      attempt.enterResolver();
      now[i] = resolver.apply(chunks.get(start + i), old[i], batch, revision, writes.of(start + i));
      attempt.leaveResolver();
    }
    List<Stored> stored = journaller.takeStored();
    handoff.execute(
        () -> {
          stored.forEach(each -> journal.effect(each.change, each.write, each.hashChange));
          write(start, old, now);
        });
  }

  @SuppressWarnings("ReferenceEquality") // What is unchanged is the same object.
  private void write(int start, ChunkState[] olds, ChunkState[] states) {
    List<ChunkPos> editKeys = new ArrayList<>();
    List<byte[]> editRows = new ArrayList<>();
    List<ChunkPos> dataKeys = new ArrayList<>();
    List<ChunkData> dataRows = new ArrayList<>();
    long room = cache.limitBytes();
    for (int i = 0; i < states.length; i++) {
      ChunkPos chunk = chunks.get(start + i);
      ChunkState old = olds[i];
      ChunkState now = states[i];
      if (now.runs() != old.runs()) {
        points.edits(chunk, old.runs(), now.runs());
        editKeys.add(chunk);
        editRows.add(now.runs());
        editedChunks += Integer.signum(now.runs().length) - Integer.signum(old.runs().length);
      }
      if (now.data() != old.data()) {
        points.stored(chunk, old.data(), now.data());
        dataKeys.add(chunk);
        dataRows.add(now.data());
        storedChunks += (now.data().isEmpty() ? 0 : 1) - (old.data().isEmpty() ? 0 : 1);
      }
      // No more is held until the commit than the cache could keep.
      resultBytes += now.weight();
      results[start + i] = resultBytes <= room ? now : null;
    }
    db.putEdits(editKeys, editRows);
    db.putChunks(dataKeys, dataRows);
    batch.madeProgress();
  }

  /** Hears from the resolver, on its thread, and prepares the journal's rows. */
  private final class Journaller implements ChunkResolver.Observer {
    private final BitSet usedBlocks = new BitSet();
    private List<Stored> stored = new ArrayList<>();
    private long edits;

    @Override
    public void edited(ChunkPos chunk, ResolvedRuns runs) {
      attempt.leaveResolver();
      journal.edits().add(chunk, runs, blocks::nameHash, handoff);
      long added = 0;
      for (int i = 0; i < runs.size(); i++) {
        int block = runs.newBlock(i);
        if (!usedBlocks.get(block)) {
          usedBlocks.set(block);
        }
        added += (long) runs.length(i) * (Integer.signum(block) - Integer.signum(runs.oldBlock(i)));
      }
      edits += added;
      attempt.enterResolver();
    }

    @Override
    public Map<Integer, BitSet> rewritten(ChunkPos chunk) {
      return journal.rewritten(chunk);
    }

    @Override
    public void stored(int change, Effect.OnChunk write, ChunkData old, ChunkData now) {
      attempt.leaveResolver();
      stored.add(new Stored(change, write, old.digestChange(write.chunk(), now, blocks::nameHash)));
      if (write instanceof Effect.PutBlocks put) {
        for (char block : VoxelCodec.palette(put.blocks().encoded())) {
          usedBlocks.set(block);
        }
        put.blocks().keepOnlyEncoded();
      }
      attempt.enterResolver();
    }

    List<Stored> takeStored() {
      List<Stored> taken = stored;
      stored = new ArrayList<>();
      return taken;
    }
  }

  /** Returns the stored ids that the batch wrote. */
  BitSet usedBlocks() {
    return journaller.usedBlocks;
  }

  Head.Counts added() {
    return new Head.Counts(journaller.edits, editedChunks, storedChunks, 0, 0, 0);
  }

  /** Brings the cache up to the batch, once that is committed. */
  void publish() {
    cache.advanceTo(batch.lastRevision());
    for (int i = 0; i < results.length; i++) {
      ChunkState result = results[i];
      if (result == null) {
        cache.drop(chunks.get(i));
      } else {
        cache.offer(chunks.get(i), result);
      }
    }
  }
}
