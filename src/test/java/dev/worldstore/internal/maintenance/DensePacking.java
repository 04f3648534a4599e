package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import java.util.List;

/** Packs stored chunks as a dense compaction does, but keeps the redo that a compaction drops. */
public final class DensePacking {
  private DensePacking() {}

  public static void packAll(World world) {
    Inside inside = Inside.of(world);
    List<ChunkPos> chunks;
    try (StorageReader db = inside.reader().beginFlushed()) {
      chunks = db.chunkKeys(StorageReader.ChunkTable.STORED, null, 1000);
    }
    new ChunkPacker(inside.reader(), inside.writer()).pack(chunks, false);
  }
}
