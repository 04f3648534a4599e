package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A stored chunk: its blocks, its layers, or both.
 *
 * @param savedAt seconds since 1970
 */
public record ChunkData(
    long savedAt,
    boolean generated,
    @Nullable BlockCube blocks,
    SortedMap<String, LayerCube> layers) {
  public static final ChunkData NONE = new ChunkData(0, false, null, Collections.emptySortedMap());

  public boolean isEmpty() {
    return blocks == null && layers.isEmpty();
  }

  /** Returns the chunk after a write at a time in milliseconds: this one if that alters nothing. */
  public ChunkData after(Effect.OnChunk write, long time) {
    long seconds = Math.floorDiv(time, 1000);
    if (write instanceof Effect.PutBlocks put) {
      boolean same = put.generated() == generated && put.blocks().sameAs(blocks);
      return same ? this : new ChunkData(seconds, put.generated(), put.blocks(), layers);
    }
    if (write instanceof Effect.PutLayer put) {
      if (put.values().sameAs(layers.get(put.layer()))) {
        return this;
      }
      SortedMap<String, LayerCube> all = new TreeMap<>(layers);
      all.put(put.layer(), put.values());
      return new ChunkData(seconds, generated, blocks, all);
    }
    return isEmpty() ? this : NONE;
  }

  /** Returns its term of the content hash. */
  public long digest(ChunkPos chunk, IntToLongFunction nameHash) {
    return NONE.digestChange(chunk, this, nameHash);
  }

  /**
   * Returns what becoming {@code next} adds to the content hash, reading only the parts that
   * differ.
   */
  public long digestChange(ChunkPos chunk, ChunkData next, IntToLongFunction nameHash) {
    long change = 0;
    if (next.blocks != blocks) {
      change +=
          Digests.blocks(chunk, next.blocks, nameHash) - Digests.blocks(chunk, blocks, nameHash);
    }
    return change + next.layersNotIn(this, chunk) - layersNotIn(next, chunk);
  }

  private long layersNotIn(ChunkData other, ChunkPos chunk) {
    long sum = 0;
    for (Map.Entry<String, LayerCube> layer : layers.entrySet()) {
      if (other.layers.get(layer.getKey()) != layer.getValue()) {
        sum += Digests.layer(chunk, layer.getKey(), layer.getValue());
      }
    }
    return sum;
  }

  public int weight() {
    int weight = blocks == null ? 0 : blocks.weight();
    for (LayerCube layer : layers.values()) {
      weight += layer.weight();
    }
    return weight;
  }
}
