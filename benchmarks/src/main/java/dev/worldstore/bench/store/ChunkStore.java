package dev.worldstore.bench.store;

import dev.worldstore.Box;
import java.sql.SQLException;

/** A way to save whole chunks of 48³ blocks. */
public interface ChunkStore extends AutoCloseable {
  int SIZE = 48;
  int VOLUME = SIZE * SIZE * SIZE;

  /** A chunk's blocks, and its light or null. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared as a whole.
  record Chunk(Box box, byte[] blocks, byte[] light) {}

  void save(Chunk chunk) throws Exception;

  /** Returns once all that was saved would survive a power cut. */
  void flush();

  /** Fills the arrays, and returns whether the chunk has light. */
  boolean load(Box box, byte[] blocks, byte[] light) throws Exception;

  void compact() throws Exception;

  /** Returns the size of the database, with its log and without backups. */
  long bytes();

  @Override
  void close() throws SQLException;
}
