package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the stored chunks the dense encoding. Their cells stay the same, so this takes no revision,
 * and the journal, the content hash and the cache need not hear of it.
 */
final class ChunkPacker {
  private static final int CHUNKS_A_STEP = 128;

  /** Some chunks, as they were read and in the dense encoding. */
  private record Step(List<ChunkPos> keys, List<ChunkData> read, List<ChunkData> packed) {
    /** Returns the bytes by which the rows shrink, but for those of some chunks. */
    long gainWithout(Set<ChunkPos> dropped) {
      return IntStream.range(0, keys.size())
          .filter(i -> !dropped.contains(keys.get(i)))
          .mapToLong(i -> bytes(read.get(i)) - bytes(packed.get(i)))
          .sum();
    }
  }

  private ChunkPacker() {}

  static void pack(WorldReader reader, Writer writer) {
    for (Step step = next(reader, null); step != null; step = next(reader, step)) {
      if (step.gainWithout(Set.of()) > 0) {
        save(writer, step);
      }
    }
  }

  /** Returns the bytes that {@link #pack} would gain from the chunks that a dry run has left. */
  static long gain(WorldReader reader, ChunkDropper dryRun) {
    long gain = 0;
    for (Step step = next(reader, null); step != null; step = next(reader, step)) {
      gain += step.gainWithout(dryRun.wouldDrop(step.keys));
    }
    return gain;
  }

  /** The slow part is done here, so that the writer is kept only for the transaction. */
  private static @Nullable Step next(WorldReader reader, @Nullable Step last) {
    Compactor.stopIfInterrupted();
    ChunkPos after = last == null ? null : last.keys.get(last.keys.size() - 1);
    List<ChunkPos> keys;
    List<ChunkData> rows;
    try (View view = reader.view()) {
      keys = view.db().chunkKeys(ChunkTable.STORED, after, CHUNKS_A_STEP);
      rows = view.db().chunks(keys);
    }
    return keys.isEmpty()
        ? null
        : new Step(keys, rows, rows.stream().map(ChunkPacker::dense).toList());
  }

  private static void save(Writer writer, Step step) {
    Threads.join(
        writer.update(
            (db, head) -> {
              replace(db, step.keys, step.read, step.packed);
              return head;
            }));
  }

  private static ChunkData dense(ChunkData row) {
    SortedMap<String, LayerCube> layers = new TreeMap<>(row.layers());
    layers.replaceAll((name, layer) -> LayerCube.ofEncoded(VoxelCodec.dense(layer.encoded())));
    BlockCube blocks = row.blocks();
    return new ChunkData(
        row.savedAt(),
        row.generated(),
        blocks == null ? null : BlockCube.ofEncoded(VoxelCodec.dense(blocks.encoded())),
        layers);
  }

  /** A chunk that the game has stored or removed since it was read is left as the game has it. */
  private static void replace(
      StorageWriter db, List<ChunkPos> keys, List<ChunkData> read, List<ChunkData> packed) {
    List<ChunkData> rows = new ArrayList<>(db.chunks(keys));
    for (int i = 0; i < rows.size(); i++) {
      ChunkData now = rows.get(i);
      if (Arrays.equals(ChunkCodec.encode(now), ChunkCodec.encode(read.get(i)))) {
        ChunkData dense = packed.get(i);
        rows.set(i, new ChunkData(now.savedAt(), now.generated(), dense.blocks(), dense.layers()));
      }
    }
    // Rows that shrank in place would free no page.
    db.putChunks(keys, Collections.nCopies(keys.size(), ChunkData.NONE));
    db.putChunks(keys, rows);
  }

  private static int bytes(ChunkData row) {
    return ChunkCodec.encode(row).length;
  }
}
