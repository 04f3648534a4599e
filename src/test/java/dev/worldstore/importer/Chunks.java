package dev.worldstore.importer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;

/** Makes the NBT of Minecraft chunks. */
final class Chunks {
  static final int V1_13 = 1631;
  static final int V1_16 = 2586;
  static final int V1_21 = 4189;

  private Chunks() {}

  static CompoundBinaryTag.Builder tag() {
    return CompoundBinaryTag.builder();
  }

  static ListBinaryTag list(BinaryTag... entries) {
    return ListBinaryTag.from(List.of(entries));
  }

  static ListBinaryTag strings(String... texts) {
    return list(Stream.of(texts).map(StringBinaryTag::stringBinaryTag).toArray(BinaryTag[]::new));
  }

  /** The states test:b0, test:b1 and so on. */
  static ListBinaryTag palette(int size) {
    return list(
        IntStream.range(0, size)
            .mapToObj(i -> tag().putString("Name", "test:b" + i).build())
            .toArray(BinaryTag[]::new));
  }

  /** Bit by bit, so as to share nothing with the reader. */
  static long[] pack(int cells, int bits, boolean padded, IntUnaryOperator index) {
    int perWord = 64 / bits;
    BitSet set = new BitSet();
    int end = 0;
    for (int i = 0; i < cells; i++) {
      int start = padded ? i / perWord * 64 + i % perWord * bits : i * bits;
      for (int bit = 0; bit < bits; bit++) {
        set.set(start + bit, ((index.applyAsInt(i) >> bit) & 1) == 1);
      }
      end = start + bits;
    }
    return Arrays.copyOf(set.toLongArray(), (end + 63) / 64);
  }

  /** A finished chunk as from 1.18 on. */
  static CompoundBinaryTag modern(int x, int z, BinaryTag... sections) {
    return tag()
        .putInt("DataVersion", V1_21)
        .putInt("xPos", x)
        .putInt("zPos", z)
        .putString("Status", "minecraft:full")
        .put("sections", list(sections))
        .build();
  }

  static CompoundBinaryTag section(int y, ListBinaryTag palette, long... words) {
    return tag()
        .putByte("Y", (byte) y)
        .put("block_states", tag().put("palette", palette).putLongArray("data", words).build())
        .build();
  }

  /** A chunk whose only section, at Y 0, is all one block. */
  static CompoundBinaryTag of(int x, int z, String block) {
    return modern(x, z, section(0, list(tag().putString("Name", block).build())));
  }

  /** A finished chunk as before 1.18. */
  static CompoundBinaryTag classic(int version, int x, int z, int[] biomes, BinaryTag... sections) {
    CompoundBinaryTag level =
        tag()
            .putInt("xPos", x)
            .putInt("zPos", z)
            .putString("Status", version == V1_13 ? "postprocessed" : "full")
            .putIntArray("Biomes", biomes)
            .put("Sections", list(sections))
            .build();
    return tag().putInt("DataVersion", version).put("Level", level).build();
  }

  static CompoundBinaryTag classicSection(int y, ListBinaryTag palette, long[] words) {
    return tag()
        .putByte("Y", (byte) y)
        .put("Palette", palette)
        .putLongArray("BlockStates", words)
        .build();
  }

  static CompoundBinaryTag snbt(String text) {
    try {
      return Nbt.TEXT.asCompound(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static CompoundBinaryTag blockEntity(int x, int y, int z) {
    return tag()
        .putString("id", "minecraft:chest")
        .putInt("x", x)
        .putInt("y", y)
        .putInt("z", z)
        .build();
  }
}
