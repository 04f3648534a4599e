package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;

/** Writes a column as the NBT of a chunk, in the layout of its version. */
final class ChunkTags {
  private static final Paletted PLAINS =
      new Paletted(List.of("minecraft:plains"), new char[Paletted.BIOME_CELLS]);

  private ChunkTags() {}

  /** The other tags of a chunk that never was in an Anvil file. */
  static CompoundBinaryTag newRest(int version, int bottom) {
    CompoundBinaryTag tags =
        CompoundBinaryTag.empty().putLong("LastUpdate", 0).putLong("InhabitedTime", 0);
    String status =
        version < DataVersions.OPTIONAL_LIGHT
            ? "postprocessed"
            : version < DataVersions.NAMESPACED_STATUS ? "full" : "minecraft:full";
    tags = tags.putString("Status", status);
    return (version < DataVersions.FLAT_CHUNKS
            ? CompoundBinaryTag.empty().put("Level", tags)
            : tags.putInt("yPos", bottom))
        .putInt("DataVersion", version);
  }

  static boolean isClassic(CompoundBinaryTag rest) {
    return rest.get("Level") instanceof CompoundBinaryTag;
  }

  /** Only a chunk of before 1.17 may be given {@code entities}. */
  static CompoundBinaryTag write(Column column, CompoundBinaryTag rest, ListBinaryTag entities) {
    boolean classic = isClassic(rest);
    int version = column.dataVersion();
    boolean legacy = classic && version < DataVersions.SECTION_BIOMES;
    boolean hasSky = column.sections().stream().anyMatch(ChunkTags::hasSky);
    List<CompoundBinaryTag> sections = new ArrayList<>();
    for (Column.Section section : column.sections()) {
      CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder().putByte("Y", (byte) section.y());
      Paletted blocks = section.blocks();
      ListBinaryTag palette =
          Nbt.list(blocks.names().stream().map(name -> Paletted.entry(name, version)).toList());
      if (legacy) {
        tag.put("Palette", palette)
            .putLongArray("BlockStates", blocks.words(version >= DataVersions.PADDED_WORDS));
      } else {
        Paletted biomes = Objects.requireNonNullElse(section.biomes(), PLAINS);
        tag.put("block_states", container(palette, blocks))
            .put(
                "biomes",
                container(
                    Nbt.list(
                        biomes.names().stream().map(StringBinaryTag::stringBinaryTag).toList()),
                    biomes));
      }
      if (section.light() != null) {
        tag.putByteArray("BlockLight", nibbles(section.light(), 0));
        if (hasSky || version < DataVersions.OPTIONAL_LIGHT) {
          tag.putByteArray("SkyLight", nibbles(section.light(), 4));
        }
      }
      sections.add(tag.build());
    }
    CompoundBinaryTag.Builder level =
        CompoundBinaryTag.builder()
            .put(rest.getCompound("Level", rest))
            .putInt("xPos", column.at().x())
            .putInt("zPos", column.at().z())
            .put("Heightmaps", CompoundBinaryTag.empty())
            .put(classic ? "Sections" : "sections", Nbt.list(sections))
            .put(classic ? "TileEntities" : "block_entities", column.blockEntities());
    int[] biomes = legacy ? legacyBiomes(column) : new int[0];
    if (biomes.length > 0) {
      level.putIntArray("Biomes", biomes);
    }
    if (classic && version < DataVersions.ENTITY_FILES) {
      level.put("Entities", entities);
    }
    return classic ? rest.put("Level", level.build()) : level.build();
  }

  private static CompoundBinaryTag container(ListBinaryTag palette, Paletted cells) {
    CompoundBinaryTag tag = CompoundBinaryTag.empty().put("palette", palette);
    return palette.size() == 1 ? tag : tag.putLongArray("data", cells.words(true));
  }

  /** Up to 1.14 one section's biomes stand for the column. Without any, Minecraft makes them. */
  private static int[] legacyBiomes(Column column) {
    return column.sections().stream()
        .map(Column.Section::biomes)
        .filter(Objects::nonNull)
        .limit(column.dataVersion() < DataVersions.CUBIC_BIOMES ? 1 : Long.MAX_VALUE)
        .flatMapToInt(
            biomes -> {
              int[] ids = biomes.names().stream().mapToInt(LegacyBiomes::id).toArray();
              return IntStream.range(0, biomes.indexes().length).map(i -> ids[biomes.indexes()[i]]);
            })
        .toArray();
  }

  private static boolean hasSky(Column.Section section) {
    byte[] light = section.light();
    return light != null && IntStream.range(0, light.length).anyMatch(i -> (light[i] & 0xf0) != 0);
  }

  /** {@code light} has one value for each block, or one for all. */
  private static byte[] nibbles(byte[] light, int shift) {
    byte[] nibbles = new byte[ChunkPos.VOLUME / 2];
    int step = light.length == 1 ? 0 : 1;
    for (int i = 0; i < nibbles.length; i++) {
      int even = (light[2 * i * step] >> shift) & 15;
      int odd = (light[(2 * i + 1) * step] >> shift) & 15;
      nibbles[i] = (byte) (even | (odd << 4));
    }
    return nibbles;
  }
}
