package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Threads;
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
  private final WorldReader reader;
  private final Writer writer;
  private long gain;

  ChunkPacker(WorldReader reader, Writer writer) {
    this.reader = reader;
    this.writer = writer;
  }

  /** Returns the bytes by which the rows have shrunk so far, or would have. */
  long gain() {
    return gain;
  }

  /** Packs those of the chunks that are stored. The slow encoding runs here, not on the writer. */
  void pack(List<ChunkPos> keys, boolean dryRun) {
    List<ChunkData> read;
    try (StorageReader db = reader.begin()) {
      read = db.chunks(keys);
    }
    List<ChunkData> packed = read.stream().map(ChunkPacker::dense).toList();
    long saved = bytes(read) - bytes(packed);
    gain += saved;
    if (saved > 0 && !dryRun) {
      Threads.join(
          writer.update(
              (db, head) -> {
                replace(db, keys, read, packed);
                return head;
              }));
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
    // The rows are deleted first, because rows that shrink in place free no page.
    db.putChunks(keys, Collections.nCopies(keys.size(), ChunkData.NONE));
    db.putChunks(keys, rows);
  }

  private static long bytes(List<ChunkData> rows) {
    return rows.stream().mapToLong(row -> ChunkCodec.encode(row).length).sum();
  }
}
