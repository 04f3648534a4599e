package dev.worldstore.internal.contents;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.model.ChunkData;
import dev.worldstore.internal.model.Effect;
import dev.worldstore.internal.model.StoredRecord;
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
