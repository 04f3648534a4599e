package dev.worldstore.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayerNamesTest {
  @Test
  void biomeAndLightTakeOneByteAndOtherNamesAreSpeltOut() {
    byte[] blob = HexFormat.of().parseHex("020107" + "7e020203" + "0468656174020204" + "7f020205");
    ChunkData chunk = ChunkCodec.decode(0, false, blob);
    Map<String, Integer> values = new HashMap<>();
    chunk.layers().forEach((name, layer) -> values.put(name, layer.uniformValue()));
    assertThat(values).isEqualTo(Map.of("biome", 3, "heat", 4, "light", 5));
    assertThat(ChunkCodec.encode(chunk)).isEqualTo(blob);
  }
}
