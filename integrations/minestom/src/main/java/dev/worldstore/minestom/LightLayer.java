package dev.worldstore.minestom;

import dev.worldstore.Blocks;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import java.util.Arrays;
import java.util.List;
import net.minestom.server.instance.Section;

/** Light in the importer's format: {@code sky << 4 | block} for each block. */
final class LightLayer {
  private static final String NAME = "light";
  private static final int NIBBLE_BYTES = ChunkPos.VOLUME / 2;

  private final byte[] sky = new byte[NIBBLE_BYTES];
  private final byte[] block = new byte[NIBBLE_BYTES];

  /** Gives a section its saved light, and returns false if it has none. */
  boolean load(Blocks blocks, ChunkPos at, Section section) {
    byte[] layer = blocks.layer(at, NAME);
    if (layer.length == 0) {
      return false;
    }
    if (layer.length == 1) {
      Arrays.fill(sky, (byte) ((layer[0] >> 4 & 15) * 17));
      Arrays.fill(block, (byte) ((layer[0] & 15) * 17));
    } else {
      for (int i = 0; i < NIBBLE_BYTES; i++) {
        int even = layer[2 * i];
        int odd = layer[2 * i + 1];
        sky[i] = (byte) ((even >> 4 & 15) | (odd & 0xf0));
        block[i] = (byte) ((even & 15) | odd << 4);
      }
    }
    // Both copy the array.
    section.setSkyLight(sky);
    section.setBlockLight(block);
    return true;
  }

  /** Returns whether a column has light, and none of it waits to be worked out again. */
  static boolean isCurrent(List<Section> sections) {
    return sections.stream()
            .noneMatch(s -> s.skyLight().requiresUpdate() || s.blockLight().requiresUpdate())
        && sections.stream()
            .anyMatch(s -> s.skyLight().array().length + s.blockLight().array().length > 0);
  }

  static void write(Change change, ChunkPos at, Section section) {
    byte[] sky = section.skyLight().array();
    byte[] block = section.blockLight().array();
    byte[] layer = new byte[ChunkPos.VOLUME];
    for (int i = 0; i < sky.length; i++) {
      layer[2 * i] = (byte) (sky[i] << 4);
      layer[2 * i + 1] = (byte) (sky[i] & 0xf0);
    }
    for (int i = 0; i < block.length; i++) {
      layer[2 * i] |= (byte) (block[i] & 15);
      layer[2 * i + 1] |= (byte) (block[i] >> 4 & 15);
    }
    change.putLayer(at.box(), NAME, layer);
  }
}
