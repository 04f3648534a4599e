package dev.worldstore.internal.maintenance;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.ChunkState;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One walk over a world's chunks, which drops those that are not wanted or only counts them. */
final class ChunkDropper {
  private static final int CHUNKS_A_CHANGE = 128;
  private static final int QUEUE_BYTES_A_CHUNK = 1024;
  private static final int ATTEMPTS = 8;

  /** A row's key, checksum and index entry. */
  private static final int ROW_BYTES = 32;

  private final WorldReader reader;
  private final ChunkReads reads;
  private final Changes changes;
  private final Notifier notifier;
  private final List<Box> keep;
  private final boolean generated;
  private long chunks;
  private long edits;
  private long bytes;

  ChunkDropper(
      WorldReader reader,
      ChunkReads reads,
      Changes changes,
      Notifier notifier,
      List<Box> keep,
      boolean generated) {
    this.reader = reader;
    this.reads = reads;
    this.changes = changes;
    this.notifier = notifier;
    this.keep = keep;
    this.generated = generated;
  }

  long chunks() {
    return chunks;
  }

  long edits() {
    return edits;
  }

  /** Returns about the bytes that the dropped chunks' rows took. */
  long bytes() {
    return bytes;
  }

  /** Drops the unwanted chunks, or only counts them, and hands over the others a page at a time. */
  void walk(boolean dryRun, Consumer<List<ChunkPos>> kept) {
    long fit = changes.start(Compaction.ACTOR).draft().capBytes() / QUEUE_BYTES_A_CHUNK;
    int pageSize = (int) Math.min(CHUNKS_A_CHANGE, fit);
    ChunkCursor withRecords = ChunkCursor.over(reader::begin, pageSize, ChunkTable.ATTACHED);
    ChunkPos previous = null;
    for (List<ChunkPos> page :
        ChunkCursor.over(
            reader::begin, pageSize, ChunkTable.EDITS, ChunkTable.STORED, ChunkTable.ATTACHED)) {
      Compactor.stopIfInterrupted();
      Set<ChunkPos> inUse = new HashSet<>(withRecords.pageAfter(previous));
      previous = page.get(page.size() - 1);
      List<ChunkPos> candidates =
          page.stream()
              .filter(chunk -> isOutside(chunk) || (generated && !inUse.contains(chunk)))
              .toList();
      Map<ChunkPos, ChunkState> dropped = dryRun ? unwanted(candidates) : drop(candidates);
      dropped.values().forEach(this::count);
      kept.accept(page.stream().filter(chunk -> !dropped.containsKey(chunk)).toList());
    }
  }

  private Map<ChunkPos, ChunkState> unwanted(List<ChunkPos> page) {
    Map<ChunkPos, ChunkState> unwanted = new LinkedHashMap<>();
    try (View view = reader.view()) {
      ChunkState[] states = reads.chunks(view, page);
      for (int i = 0; i < states.length; i++) {
        ChunkState state = states[i];
        if (isOutside(page.get(i)) || (state.runs().length == 0 && state.data().generated())) {
          unwanted.put(page.get(i), state);
        }
      }
    }
    return unwanted;
  }

  /** Reads under a watch, so that what a player builds at this moment is never dropped. */
  private Map<ChunkPos, ChunkState> drop(List<ChunkPos> page) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      // Only the candidates are watched, so that building in a kept chunk causes no conflict.
      List<ChunkPos> candidates = List.copyOf(unwanted(page).keySet());
      if (candidates.isEmpty()) {
        break;
      }
      ChangeBuilder change = changes.start(Compaction.ACTOR);
      candidates.stream().filter(chunk -> !isOutside(chunk)).forEach(change.draft()::watch);
      Map<ChunkPos, ChunkState> unwanted = unwanted(candidates);
      for (ChunkPos chunk : unwanted.keySet()) {
        change.removeChunks(chunk.box());
        if (!isOutside(chunk)) {
          // A record may have been attached since, which writes no block.
          change.keepAttached(chunk.box());
        }
      }
      try {
        change.commit();
      } catch (WorldStoreException.Conflict builtMeanwhile) {
        continue;
      }
      notifier.chunksChanged(unwanted.keySet());
      // Saving each page by itself keeps the writer's batches small.
      reader.beginFlushed().close();
      return unwanted;
    }
    return Map.of();
  }

  private void count(ChunkState state) {
    chunks++;
    edits += EditRuns.blocks(state.runs());
    if (!state.data().isEmpty()) {
      bytes += ROW_BYTES + ChunkCodec.encode(state.data()).length;
    }
    if (state.runs().length > 0) {
      bytes += ROW_BYTES + state.runs().length;
    }
  }

  private boolean isOutside(ChunkPos chunk) {
    return keep.stream().anyMatch(box -> box.dimension() == chunk.dimension())
        && keep.stream().noneMatch(box -> Cells.touch(box, chunk));
  }
}
