package dev.worldstore.internal.codec;

import dev.worldstore.internal.model.BlockCube;
import dev.worldstore.internal.model.ChunkData;
import dev.worldstore.internal.model.LayerCube;
import dev.worldstore.internal.model.Limits;
import java.util.SortedMap;
import java.util.TreeMap;

/** A stored chunk's blob: its encoded blocks (empty for none), then each layer's name and code. */
public final class ChunkCodec {
  // Changes built side by side may each have seen room for a layer, so the limit is not exact.
  private static final int MAX_LAYERS = 32 * Limits.LAYERS;

  private ChunkCodec() {}

  public static byte[] encode(ChunkData chunk) {
    ByteSink out = new ByteSink(256);
    out.sized(chunk.blocks() == null ? new byte[0] : chunk.blocks().encoded());
    chunk.layers().forEach((name, layer) -> out.text(name).sized(layer.encoded()));
    return out.toArray();
  }

  public static ChunkData decode(long savedAt, boolean generated, byte[] data) {
    ByteSource in = new ByteSource(data, "A stored chunk");
    byte[] blocks = in.sized();
    SortedMap<String, LayerCube> layers = new TreeMap<>();
    while (in.remaining() > 0) {
      if (layers.put(in.text(), LayerCube.ofEncoded(in.sized())) != null
          || layers.size() > MAX_LAYERS) {
        throw in.damaged("a layer comes twice, or there are too many");
      }
    }
    return new ChunkData(
        savedAt, generated, blocks.length == 0 ? null : BlockCube.ofEncoded(blocks), layers);
  }
}
