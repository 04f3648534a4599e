package dev.worldstore.importer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** An .mca file: a header that says where in the file each of 32×32 chunks lies. */
final class RegionFile implements Closeable {
  static final int SLOTS = 1024;

  static final int SECTOR = 4096;
  static final int HEADER_BYTES = 2 * SECTOR;
  static final int PREFIX_BYTES = 5;
  static final int EXTERNAL = 128;
  private static final Pattern NAME = Pattern.compile("r\\.(-?\\d{1,6})\\.(-?\\d{1,6})\\.mca");

  private final Path path;
  private final FileChannel channel;
  private final ByteBuffer header;
  private final Matcher name;
  private final boolean named;

  private RegionFile(Path path, FileChannel channel) throws IOException, Unreadable {
    this.path = path;
    this.channel = channel;
    this.name = NAME.matcher(SourceFiles.name(path));
    this.named = name.matches();
    // Minecraft leaves files of no bytes for regions that it only looked at.
    this.header = channel.size() == 0 ? ByteBuffer.allocate(HEADER_BYTES) : read(0, HEADER_BYTES);
  }

  static boolean hasRegionName(Path file) {
    return NAME.matcher(SourceFiles.name(file)).matches();
  }

  /** The name of the file beside the region that holds a chunk too large for it. */
  static String externalName(int chunkX, int chunkZ) {
    return "c." + chunkX + "." + chunkZ + ".mcc";
  }

  static RegionFile open(Path path) throws IOException, Unreadable {
    if (!Files.isRegularFile(path)) {
      throw new Unreadable("it is no ordinary file");
    }
    FileChannel channel = FileChannel.open(path, StandardOpenOption.READ);
    try {
      return new RegionFile(path, channel);
    } catch (IOException | Unreadable e) {
      channel.close();
      throw e;
    }
  }

  /** Whether the file's name says where the region is. If not, positions are within the region. */
  boolean knowsPosition() {
    return named;
  }

  int chunkX(int slot) {
    return (named ? Integer.parseInt(name.group(1)) * 32 : 0) + slot % 32;
  }

  int chunkZ(int slot) {
    return (named ? Integer.parseInt(name.group(2)) * 32 : 0) + slot / 32;
  }

  /** The file and the position, for a message. */
  String describe(int slot) {
    return path + ", chunk " + chunkX(slot) + "," + chunkZ(slot) + (named ? "" : " of the file");
  }

  boolean has(int slot) {
    return header.getInt(4 * slot) != 0;
  }

  boolean isEmpty() {
    return IntStream.range(0, SLOTS).noneMatch(this::has);
  }

  /** In seconds since 1970. */
  long savedAt(int slot) {
    return Integer.toUnsignedLong(header.getInt(SECTOR + 4 * slot));
  }

  CompoundBinaryTag chunk(int slot) throws IOException, Unreadable {
    long offset = (long) (header.getInt(4 * slot) >>> 8) * SECTOR;
    if (offset < HEADER_BYTES) {
      throw new Unreadable("it starts inside the file's header");
    }
    ByteBuffer prefix = read(offset, PREFIX_BYTES);
    int length = prefix.getInt(0);
    int compression = prefix.get(4) & 0xff;
    if (compression >= EXTERNAL) {
      return NbtIo.read(
          path.resolveSibling(externalName(chunkX(slot), chunkZ(slot))), compression - EXTERNAL);
    }
    // The count of sectors is ignored: some servers write chunks longer than it can say.
    if (length < 1 || length > NbtIo.MAX_BYTES) {
      throw new Unreadable("its length is given as " + length + " bytes");
    }
    return NbtIo.read(read(offset + PREFIX_BYTES, length - 1).array(), compression);
  }

  private ByteBuffer read(long offset, int length) throws IOException, Unreadable {
    if (offset + length > channel.size()) {
      throw new Unreadable(
          "it needs " + (offset + length) + " bytes, but the file ends after " + channel.size());
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, offset + bytes.position()) < 0) {
        throw new IOException(path + " shrank while it was read");
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
