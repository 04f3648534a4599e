package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A stored chunk's blob: its encoded blocks (empty for none), then each layer's name and code. A
 * name is its length and its bytes; but the one byte 126 stands for "biome", and 127 for "light".
 */
public final class ChunkCodec {
  // Changes built side by side may each have seen room for a layer, so the limit is not exact.
  private static final int MAX_LAYERS = 4 * Limits.LAYERS;

  // These two names would take a twentieth of a world if each row spelt them out. Their codes
  // cannot be mistaken for lengths, because no name is that long.
  private static final List<String> COMMON_LAYERS = List.of("biome", "light");
  private static final int FIRST_COMMON_LAYER = 126;

  private ChunkCodec() {}

  public static byte[] encode(ChunkData chunk) {
    ByteSink out = new ByteSink(256);
    out.sized(chunk.blocks() == null ? new byte[0] : chunk.blocks().encoded());
    chunk.layers().forEach((name, layer) -> writeName(out, name).sized(layer.encoded()));
    return out.toArray();
  }

  public static ChunkData decode(long savedAt, boolean generated, byte[] data) {
    ByteSource in = new ByteSource(data, "A stored chunk");
    byte[] blocks = in.sized();
    SortedMap<String, LayerCube> layers = new TreeMap<>();
    while (in.remaining() > 0) {
      if (layers.put(readName(in), LayerCube.ofEncoded(in.sized())) != null
          || layers.size() > MAX_LAYERS) {
        throw in.damaged("a layer comes twice, or there are too many");
      }
    }
    return new ChunkData(
        savedAt, generated, blocks.length == 0 ? null : BlockCube.ofEncoded(blocks), layers);
  }

  private static ByteSink writeName(ByteSink out, String name) {
    int common = COMMON_LAYERS.indexOf(name);
    return common < 0 ? out.text(name) : out.u8(FIRST_COMMON_LAYER + common);
  }

  private static String readName(ByteSource in) {
    int length = in.upTo(FIRST_COMMON_LAYER + COMMON_LAYERS.size() - 1);
    return length < FIRST_COMMON_LAYER
        ? new String(in.raw(length), UTF_8)
        : COMMON_LAYERS.get(length - FIRST_COMMON_LAYER);
  }
}
