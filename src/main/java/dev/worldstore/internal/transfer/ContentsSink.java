package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import java.util.Map;
import java.util.SortedMap;

/**
 * Receives a world's state in the order of these methods, and each kind in the order of its keys.
 */
public interface ContentsSink {
  /** Receives the metadata, and the block names by the stored ids that the other calls use. */
  void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames);

  void edits(ChunkPos chunk, byte[] runs);

  void chunk(ChunkPos chunk, ChunkData data);

  void record(StoredRecord record);

  void operation(long revision, Effect.Operation operation);
}
