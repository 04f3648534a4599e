package dev.worldstore.importer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** Writes a region file. */
final class Region {
  static final int GZIP = 1;
  static final int ZLIB = 2;
  static final int NONE = 3;
  static final int LZ4 = 4;
  static final int SAVED_AT = 1_600_000_000;

  private final ByteBuffer header = ByteBuffer.allocate(8192);
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  Region add(int x, int z, CompoundBinaryTag chunk) throws IOException {
    return add(x, z, ZLIB, compress(NbtIo.write(chunk), ZLIB));
  }

  Region add(int x, int z, int compression, byte[] stored) {
    body.writeBytes(new byte[-body.size() & 4095]);
    locate(x, z, 2 + body.size() / 4096);
    body.writeBytes(
        ByteBuffer.allocate(5).putInt(stored.length + 1).put((byte) compression).array());
    body.writeBytes(stored);
    return this;
  }

  Region locate(int x, int z, int sector) {
    int entry = 4 * ((x & 31) + 32 * (z & 31));
    header.putInt(entry, (sector << 8) | 1).putInt(4096 + entry, SAVED_AT);
    return this;
  }

  /** The last sector is left short, as some tools leave it. */
  Path write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, header.array());
    return Files.write(file, body.toByteArray(), StandardOpenOption.APPEND);
  }

  static void writeDat(Path file, String key, CompoundBinaryTag data) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, compress(NbtIo.write(Chunks.tag().put(key, data).build()), GZIP));
  }

  static byte[] compress(byte[] plain, int compression) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (compression) {
          case GZIP -> new GZIPOutputStream(bytes);
          case ZLIB -> new DeflaterOutputStream(bytes);
          case LZ4 -> new LZ4BlockOutputStream(bytes);
          default -> bytes;
        }) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
