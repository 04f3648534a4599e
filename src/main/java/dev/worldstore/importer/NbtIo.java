package dev.worldstore.importer;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** Reads Minecraft's compressed NBT within limits, and writes it. */
final class NbtIo {
  static final int GZIP = 1;
  static final int ZLIB = 2;
  static final int NONE = 3;
  private static final int LZ4 = 4;
  private static final int CUSTOM = 127;

  private static final int MAX_MEBIBYTES = 64;
  static final int MAX_BYTES = MAX_MEBIBYTES << 20;

  private NbtIo() {}

  /** Reads a whole file that holds one compound. */
  static CompoundBinaryTag read(Path file, int compression) throws IOException, Unreadable {
    return read(file, compression, MAX_MEBIBYTES);
  }

  static CompoundBinaryTag read(Path file, int compression, int mebibytes)
      throws IOException, Unreadable {
    if (!Files.isRegularFile(file)) {
      throw new Unreadable(SourceFiles.name(file) + " is missing");
    }
    if (Files.size(file) > mebibytes << 20) {
      throw tooLarge(mebibytes);
    }
    return read(Files.readAllBytes(file), compression, mebibytes);
  }

  static CompoundBinaryTag read(byte[] stored, int compression) throws Unreadable {
    return read(stored, compression, MAX_MEBIBYTES);
  }

  private static CompoundBinaryTag read(byte[] stored, int compression, int mebibytes)
      throws Unreadable {
    int maxBytes = mebibytes << 20;
    byte[] plain;
    // Reading to the end checks the stream's checksum.
    try (InputStream in = decompressing(new ByteArrayInputStream(stored), compression)) {
      plain = in.readNBytes(maxBytes + 1);
    } catch (IOException | RuntimeException e) {
      throw new Unreadable("it cannot be decompressed (" + describe(e) + ")");
    }
    if (plain.length > maxBytes) {
      throw tooLarge(mebibytes);
    }
    // The reader counts arrays twice and list entries as eight bytes. A length that the input could
    // not hold is refused before anything is allocated for it.
    long allowance = Math.min(10L * plain.length + 4096, 3L * maxBytes);
    DataInput in = new DataInputStream(new ByteArrayInputStream(plain));
    try {
      return BinaryTagIO.reader(allowance).read(in);
    } catch (IOException | RuntimeException e) {
      throw new Unreadable("its NBT is malformed (" + describe(e) + ")");
    }
  }

  /**
   * Reads a compound in the midst of a buffered stream, where a lone end tag stands for an empty
   * one.
   */
  static CompoundBinaryTag read(DataInputStream in, boolean named) throws IOException, Unreadable {
    in.mark(1);
    if (in.readByte() == 0) {
      return CompoundBinaryTag.empty();
    }
    in.reset();
    try {
      BinaryTagIO.Reader reader = BinaryTagIO.reader(MAX_BYTES);
      return named ? reader.read((DataInput) in) : reader.readNameless((DataInput) in);
    } catch (RuntimeException e) {
      throw new Unreadable("its NBT is malformed (" + describe(e) + ")");
    }
  }

  /** Uncompressed, as a root compound with an empty name. */
  static byte[] write(CompoundBinaryTag tag) throws IOException {
    return write(tag, NONE);
  }

  static byte[] write(CompoundBinaryTag tag, int compression) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BinaryTagIO.writer()
        .write(
            tag,
            out,
            switch (compression) {
              case GZIP -> BinaryTagIO.Compression.GZIP;
              case ZLIB -> BinaryTagIO.Compression.ZLIB;
              default -> BinaryTagIO.Compression.NONE;
            });
    return out.toByteArray();
  }

  private static InputStream decompressing(InputStream in, int compression)
      throws IOException, Unreadable {
    return switch (compression) {
      case GZIP -> new GZIPInputStream(in);
      case ZLIB -> new InflaterInputStream(in);
      case NONE -> in;
      case LZ4 ->
          LZ4BlockInputStream.newBuilder()
              .withDecompressor(LZ4Factory.safeInstance().safeDecompressor())
              .build(in);
      case CUSTOM ->
          throw new Unreadable(
              "unsupported",
              "it has a mod's own compression, " + new DataInputStream(in).readUTF());
      default -> throw new Unreadable("its compression type " + compression + " is unknown");
    };
  }

  static Unreadable tooLarge() {
    return tooLarge(MAX_MEBIBYTES);
  }

  static Unreadable tooLarge(int mebibytes) {
    return new Unreadable("oversized", "it is larger than " + mebibytes + " MiB");
  }

  static String describe(Exception e) {
    return e instanceof EOFException
        ? "it ends too soon"
        : Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
  }
}
