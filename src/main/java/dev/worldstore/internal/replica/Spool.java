package dev.worldstore.internal.replica;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A queue of frames that holds at most 1 MiB in memory, and the rest in a temporary file. It lets a
 * long message be read from the database, or written to it, without waiting for the network.
 */
final class Spool implements AutoCloseable {
  private static final int MEMORY_BYTES = 1 << 20;
  private static final int ENTRY_BYTES = 32;

  private final Deque<byte[]> memory = new ArrayDeque<>();
  private int memoryBytes;
  private @Nullable RandomAccessFile file;
  private @Nullable Path undeleted;
  private long readAt;
  private long writeAt;

  boolean isEmpty() {
    return memory.isEmpty() && readAt == writeAt;
  }

  void add(byte[] frame) {
    if (readAt == writeAt && memoryBytes + ENTRY_BYTES + frame.length <= MEMORY_BYTES) {
      memory.add(frame);
      memoryBytes += ENTRY_BYTES + frame.length;
      return;
    }
    try {
      RandomAccessFile out = file();
      out.seek(writeAt);
      out.write(
          ByteBuffer.allocate(Integer.BYTES + frame.length)
              .putInt(frame.length)
              .put(frame)
              .array());
      writeAt += Integer.BYTES + frame.length;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Takes the oldest frame; there must be one. */
  byte[] next() {
    byte[] frame = memory.poll();
    if (frame != null) {
      memoryBytes -= ENTRY_BYTES + frame.length;
      return frame;
    }
    try {
      RandomAccessFile in = requireNonNull(file);
      in.seek(readAt);
      frame = new byte[in.readInt()];
      in.readFully(frame);
      readAt += Integer.BYTES + frame.length;
    } catch (IOException e) {
      throw failure(e);
    }
    if (readAt == writeAt) {
      close();
    }
    return frame;
  }

  // A FileChannel would close itself if the thread were interrupted.
  private RandomAccessFile file() throws IOException {
    if (file == null) {
      Path path = Files.createTempFile("worldstore-frames-", null);
      undeleted = path;
      file = new RandomAccessFile(path.toFile(), "rw");
      // Where an open file can be deleted, not even a kill leaves it behind.
      undeleted = path.toFile().delete() ? null : path;
    }
    return file;
  }

  /** Empties it; it can be used again. */
  @Override
  public void close() {
    RandomAccessFile open = file;
    Path path = undeleted;
    memory.clear();
    memoryBytes = 0;
    readAt = 0;
    writeAt = 0;
    file = null;
    undeleted = null;
    try {
      if (open != null) {
        open.close();
      }
      if (path != null) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static WorldStoreException failure(IOException e) {
    return new WorldStoreException(
        "Frames cannot be kept in "
            + System.getProperty("java.io.tmpdir")
            + " (java.io.tmpdir): "
            + e,
        e);
  }
}
