package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.util.Folders;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Small values with a checksum, and the files that hold one. */
final class Checksummed {
  private static final int MAX_BYTES = 4 << 20;

  private Checksummed() {}

  static byte[] withChecksum(ByteSink value) {
    byte[] bytes = value.toArray();
    return ByteBuffer.allocate(bytes.length + 4).put(bytes).putInt(value.crc32c()).array();
  }

  static ByteSource open(byte[] checked, String what) {
    byte[] bytes = Arrays.copyOf(checked, Math.max(0, checked.length - 4));
    if (bytes.length == 0
        || ByteBuffer.wrap(checked).getInt(bytes.length) != new ByteSink().raw(bytes).crc32c()) {
      throw new WorldStoreException.Damaged(what + " fails its checksum");
    }
    return new ByteSource(bytes, what);
  }

  /** Returns a file's value; null if it is missing or damaged, since a world can do without it. */
  static <T> @Nullable T read(Path file, Function<ByteSource, T> decode) {
    if (!Files.isRegularFile(file)) {
      return null;
    }
    // Streams, unlike channels, work on an interrupted thread.
    try (InputStream in = new FileInputStream(file.toFile())) {
      return decode.apply(open(in.readNBytes(MAX_BYTES), file.toString()));
    } catch (IOException | WorldStoreException.Damaged e) {
      LoggerFactory.getLogger("dev.worldstore").debug("Ignoring {}", file, e);
      return null;
    }
  }

  /** Returns a value that was read from elsewhere; null if it is damaged. */
  static <T> @Nullable T read(byte[] checked, Function<ByteSource, T> decode) {
    try {
      return decode.apply(open(checked, "A value"));
    } catch (WorldStoreException.Damaged e) {
      return null;
    }
  }

  /** Replaces a file in one step, durably. A link in its place is replaced, not followed. */
  static void write(Path file, ByteSink value) {
    Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
    try {
      Files.deleteIfExists(temporary);
      try (FileOutputStream out = new FileOutputStream(temporary.toFile())) {
        out.write(withChecksum(value));
        out.getFD().sync();
      }
      Folders.move(temporary, file);
    } catch (IOException e) {
      Folders.discard(temporary);
      throw Folders.failure(file + " cannot be written", requireNonNull(file.getParent()), e);
    }
  }
}
