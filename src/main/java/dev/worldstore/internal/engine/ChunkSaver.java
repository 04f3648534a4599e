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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Saves a batch's writes to blocks and stored chunks, a bounded group of chunks at a time. */
final class ChunkSaver {
  private static final int GROUP = 256;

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
  private final BitSet usedBlocks = new BitSet();
  private long resultBytes;
  private long edits;
  private long editedChunks;
  private long storedChunks;

  ChunkSaver(
      BlockTable blocks,
      StateCache cache,
      StorageWriter db,
      JournalWriter journal,
      PointSaver points,
      Batch batch,
      Head before) {
    this.blocks = blocks;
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

  void save(TerrainGuard guard) {
    if (!chunks.isEmpty()) {
      guard.run(batch, this::save);
    }
  }

  private void save(TerrainGuard.Attempt attempt) {
    ChunkResolver resolver = new ChunkResolver(attempt.terrain, blocks, new Journaller(attempt));
    for (int start = 0; start < chunks.size(); start += GROUP) {
      List<ChunkPos> group = chunks.subList(start, Math.min(chunks.size(), start + GROUP));
      saveGroup(attempt, resolver, group, start);
    }
  }

  @SuppressWarnings("ReferenceEquality") // What is unchanged is the same object.
  private void saveGroup(
      TerrainGuard.Attempt attempt, ChunkResolver resolver, List<ChunkPos> group, int start) {
    ChunkState[] states = new ChunkState[group.size()];
    Arrays.setAll(states, i -> cache.get(group.get(i)));
    SavedChunks.fill(db, before.revision(), before.counts(), group, states);
    List<ChunkPos> editKeys = new ArrayList<>();
    List<byte[]> editRows = new ArrayList<>();
    List<ChunkPos> dataKeys = new ArrayList<>();
    List<ChunkData> dataRows = new ArrayList<>();
    long revision = batch.lastRevision();
    long room = cache.limitBytes();
    for (int i = 0; i < states.length; i++) {
      ChunkPos chunk = group.get(i);
      ChunkState old = states[i];
      attempt.leaveTransaction();
      ChunkState now = resolver.apply(chunk, old, batch, revision, writes.of(start + i));
      attempt.rejoinTransaction();
      journal.keepUp();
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

  /** Hears from the resolver between its calls to the terrain, and writes the journal. */
  private final class Journaller implements ChunkResolver.Observer {
    private final TerrainGuard.Attempt attempt;

    Journaller(TerrainGuard.Attempt attempt) {
      this.attempt = attempt;
    }

    @Override
    public void edited(ChunkPos chunk, ResolvedRuns runs) {
      attempt.rejoinTransaction();
      noteEdits(chunk, runs);
      attempt.leaveTransaction();
    }

    @Override
    public Map<Integer, BitSet> rewritten(ChunkPos chunk) {
      return journal.rewritten(chunk);
    }

    @Override
    public void stored(int change, Effect.OnChunk write, ChunkData old, ChunkData now) {
      attempt.rejoinTransaction();
      noteStored(change, write, old, now);
      attempt.leaveTransaction();
    }
  }

  private void noteEdits(ChunkPos chunk, ResolvedRuns runs) {
    journal.edits(chunk, runs, blocks::nameHash);
    long added = 0;
    for (int i = 0; i < runs.size(); i++) {
      int block = runs.newBlock(i);
      if (!usedBlocks.get(block)) {
        usedBlocks.set(block);
      }
      added += (long) runs.length(i) * (Integer.signum(block) - Integer.signum(runs.oldBlock(i)));
    }
    edits += added;
  }

  private void noteStored(int change, Effect.OnChunk write, ChunkData old, ChunkData now) {
    journal.effect(change, write, old.digestChange(write.chunk(), now, blocks::nameHash));
    if (write instanceof Effect.PutBlocks put) {
      for (char block : VoxelCodec.palette(put.blocks().encoded())) {
        usedBlocks.set(block);
      }
      put.blocks().keepOnlyEncoded();
    }
  }

  /** Returns the stored ids that the batch wrote. */
  BitSet usedBlocks() {
    return usedBlocks;
  }

  Head.Counts added() {
    return new Head.Counts(edits, editedChunks, storedChunks, 0, 0, 0);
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
