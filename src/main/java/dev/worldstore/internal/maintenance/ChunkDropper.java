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
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One walk over a world's chunks, which drops those that are not wanted or only counts them. */
final class ChunkDropper {
  private static final int CHUNKS_A_CHANGE = 256;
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
  private final boolean dryRun;
  private long chunks;
  private long edits;
  private long bytes;

  ChunkDropper(
      WorldReader reader,
      ChunkReads reads,
      Changes changes,
      Notifier notifier,
      List<Box> keep,
      boolean generated,
      boolean dryRun) {
    this.reader = reader;
    this.reads = reads;
    this.changes = changes;
    this.notifier = notifier;
    this.keep = keep;
    this.generated = generated;
    this.dryRun = dryRun;
    if (!keep.isEmpty()) {
      walk(ChunkTable.EDITS);
    }
    if (!keep.isEmpty() || generated) {
      walk(ChunkTable.STORED);
    }
  }

  long chunks() {
    return chunks;
  }

  long edits() {
    return edits;
  }

  /** Returns about the bytes that the dropped rows took. */
  long bytes() {
    return bytes;
  }

  /** Returns those of some stored chunks that it would drop. */
  Set<ChunkPos> wouldDrop(List<ChunkPos> stored) {
    return unwanted(suspects(ChunkTable.STORED, stored)).keySet();
  }

  private void walk(ChunkTable table) {
    for (List<ChunkPos> page = page(table, null);
        !page.isEmpty();
        page = page(table, page.get(page.size() - 1))) {
      Compactor.stopIfInterrupted();
      Map<ChunkPos, ChunkState> unwanted = unwanted(suspects(table, page));
      if (dryRun) {
        // Nothing goes, so a chunk that is in both tables is met twice.
        unwanted.values().removeIf(state -> table == ChunkTable.STORED && state.runs().length > 0);
        unwanted.values().forEach(this::count);
      } else if (!unwanted.isEmpty()) {
        drop(List.copyOf(unwanted.keySet()));
      }
    }
  }

  private List<ChunkPos> page(ChunkTable table, @Nullable ChunkPos after) {
    long fit = changes.start(Compaction.ACTOR).draft().capBytes() / QUEUE_BYTES_A_CHUNK;
    try (View view = reader.view()) {
      return reads.keys(view, table, after, (int) Math.min(CHUNKS_A_CHANGE, fit));
    }
  }

  private List<ChunkPos> suspects(ChunkTable table, List<ChunkPos> page) {
    return page.stream()
        .filter(chunk -> isOutside(chunk) || (generated && table == ChunkTable.STORED))
        .toList();
  }

  private Map<ChunkPos, ChunkState> unwanted(List<ChunkPos> suspects) {
    Map<ChunkPos, ChunkState> unwanted = new LinkedHashMap<>();
    try (View view = reader.view()) {
      Set<ChunkPos> withRecords = new HashSet<>();
      view.db().attachedIn(suspects).values().forEach(block -> withRecords.add(block.chunk()));
      ChunkState[] states = reads.chunks(view, suspects);
      for (int i = 0; i < states.length; i++) {
        ChunkPos chunk = suspects.get(i);
        ChunkState state = states[i];
        boolean edited = state.runs().length > 0;
        if (isOutside(chunk)
            ? edited || !state.data().isEmpty()
            : !edited && state.data().generated() && !withRecords.contains(chunk)) {
          unwanted.put(chunk, state);
        }
      }
    }
    return unwanted;
  }

  /** Looks again under a watch, so that what a player builds at this moment is never dropped. */
  private void drop(List<ChunkPos> candidates) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ChangeBuilder change = changes.start(Compaction.ACTOR);
      for (ChunkPos chunk : candidates) {
        if (!isOutside(chunk)) {
          change.draft().watch(chunk);
        }
      }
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
      unwanted.values().forEach(this::count);
      notifier.chunksChanged(unwanted.keySet());
      reader.beginFlushed().close();
      return;
    }
  }

  private void count(ChunkState state) {
    chunks++;
    for (int i = 0; i < EditRuns.count(state.runs()); i++) {
      edits += EditRuns.length(EditRuns.run(state.runs(), i));
    }
    if (!state.data().isEmpty()) {
      bytes += ROW_BYTES + ChunkCodec.encode(state.data()).length;
    }
    if (state.runs().length > 0) {
      bytes += ROW_BYTES + state.runs().length;
    }
  }

  private boolean isOutside(ChunkPos chunk) {
    boolean bounded = false;
    for (Box box : keep) {
      if (box.dimension() == chunk.dimension()) {
        bounded = true;
        if (within(chunk.x(), box.minX(), box.maxX())
            && within(chunk.y(), box.minY(), box.maxY())
            && within(chunk.z(), box.minZ(), box.maxZ())) {
          return false;
        }
      }
    }
    return bounded;
  }

  private static boolean within(int chunk, int minBlock, int maxBlock) {
    return chunk >= minBlock >> 4 && chunk <= maxBlock >> 4;
  }
}
