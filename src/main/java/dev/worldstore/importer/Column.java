package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import java.util.List;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * One of Minecraft's chunks on its way into a world, from any format.
 *
 * @param at its section at Y 0
 * @param savedAt in seconds since 1970, or 0
 * @param blockEntities each with its {@code x}, {@code y} and {@code z}
 * @param rest the chunk's other tags, which only an export needs; null if it was no Anvil chunk
 */
record Column(
    ChunkPos at,
    long savedAt,
    int dataVersion,
    List<Section> sections,
    ListBinaryTag blockEntities,
    @Nullable CompoundBinaryTag rest) {

  /** The type under which {@link #rest} is kept, as NBT in zlib. */
  static final RecordType<byte[]> REST = RecordType.bytes("minecraft_chunk", 1);

  static final Property<Long> OLDEST_VERSION = Property.ofLong("data_version_min");
  static final Property<Long> NEWEST_VERSION = Property.ofLong("data_version_max");

  /** A cube of 16×16×16 blocks. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record Section(int y, Paletted blocks, @Nullable Paletted biomes, byte @Nullable [] light) {}

  static String id(ChunkPos column) {
    return column.dimension() + ":" + column.x() + "," + column.z();
  }
}
