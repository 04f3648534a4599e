package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/**
 * Adds chunks to the region files of a new world, in any order. The files themselves say which
 * chunks they have, so nothing is kept in memory.
 */
record RegionFolders(Path root, Dimensions dimensions, boolean nested) {
  static final String CHUNKS = "region";
  static final String ENTITIES = "entities";

  private static final int MAX_SECTORS = 255;

  /** {@code folder} is {@link #CHUNKS} or {@link #ENTITIES}. */
  boolean has(String folder, ChunkPos column) throws IOException {
    Path path = path(folder, column);
    if (!Files.exists(path)) {
      return false;
    }
    try (DataInputStream in = new DataInputStream(Files.newInputStream(path))) {
      in.skipNBytes(entry(column));
      return in.readInt() != 0;
    }
  }

  void add(String folder, ChunkPos column, CompoundBinaryTag chunk, Instant savedAt)
      throws IOException {
    Path path = SourceFiles.createParents(path(folder, column));
    byte[] stored = NbtIo.write(chunk, NbtIo.ZLIB);
    int compression = NbtIo.ZLIB;
    if (sectors(stored) > MAX_SECTORS) {
      Files.write(path.resolveSibling(RegionFile.externalName(column.x(), column.z())), stored);
      stored = new byte[0];
      compression += RegionFile.EXTERNAL;
    }
    ByteBuffer body = ByteBuffer.allocate(sectors(stored) * RegionFile.SECTOR);
    body.putInt(stored.length + 1).put((byte) compression).put(stored);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      long end = Math.max(file.length(), RegionFile.HEADER_BYTES);
      file.seek(end);
      file.write(body.array());
      file.seek(entry(column));
      file.writeInt(((int) (end / RegionFile.SECTOR) << 8) | sectors(stored));
      file.seek(RegionFile.SECTOR + entry(column));
      file.writeInt((int) savedAt.getEpochSecond());
    }
  }

  private Path path(String folder, ChunkPos column) {
    String name = "/r." + (column.x() >> 5) + "." + (column.z() >> 5) + ".mca";
    try {
      return SourceFiles.inside(
          root, dimensions.folder(column.dimension(), nested) + folder + name);
    } catch (Unreadable e) {
      throw new WorldStoreException.Invalid(
          "Dimension " + column.dimension() + " cannot be exported: " + e.reason(), e);
    }
  }

  private static long entry(ChunkPos column) {
    return 4L * ((column.x() & 31) + 32 * (column.z() & 31));
  }

  private static int sectors(byte[] stored) {
    return (RegionFile.PREFIX_BYTES + stored.length + RegionFile.SECTOR - 1) / RegionFile.SECTOR;
  }
}
