package dev.worldstore.internal.compact;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.codec.ChunkCodec;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.model.BlockCube;
import dev.worldstore.internal.model.ChunkData;
import dev.worldstore.internal.model.LayerCube;
import dev.worldstore.internal.read.View;
import dev.worldstore.internal.state.Background;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.voxel.VoxelCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Gives the stored chunks the dense encoding. Their cells stay the same, so this takes no revision,
 * and the journal, the content hash and the cache need not hear of it.
 */
final class ChunkPacker {
  private static final int CHUNKS_A_STEP = 128;

  private ChunkPacker() {}

  /** Returns the bytes by which the rows shrank, or would. */
  static long pack(Engine engine, boolean dryRun) {
    long gained = 0;
    for (ChunkPos after = null; ; ) {
      Compactor.stopIfInterrupted();
      List<ChunkPos> keys;
      List<ChunkData> rows;
      try (View view = new View(engine.open())) {
        keys = view.db().chunkKeys(ChunkTable.STORED, after, CHUNKS_A_STEP);
        rows = view.db().chunks(keys);
      }
      if (keys.isEmpty()) {
        return gained;
      }
      // The slow part is done here, so that the writer is kept only for the transaction.
      List<ChunkData> packed = rows.stream().map(ChunkPacker::dense).toList();
      long gain = bytes(rows) - bytes(packed);
      if (gain > 0 && !dryRun) {
        Background.join(
            engine
                .writer()
                .update(
                    (db, head) -> {
                      replace(db, keys, rows, packed);
                      return head;
                    }));
      }
      gained += gain;
      after = keys.get(keys.size() - 1);
    }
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

  private static long bytes(List<ChunkData> rows) {
    return rows.stream().mapToLong(row -> ChunkCodec.encode(row).length).sum();
  }
}
