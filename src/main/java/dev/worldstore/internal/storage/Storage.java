package dev.worldstore.internal.storage;

import dev.worldstore.World;
import java.time.Duration;

/** One world in one database. */
public interface Storage extends AutoCloseable {
  /** Begins a read of one whole revision. Any thread may call it; keep the read short. */
  StorageReader read();

  /** As {@link #read}, for a caller that may take long. It holds up no short read. */
  default StorageReader readLong() {
    return read();
  }

  /** Begins a transaction. Only the world's writer calls this and {@link #reset}. */
  StorageWriter write();

  /** Drops the writing connection after a failure, so that the next transaction starts afresh. */
  void reset();

  /** Runs a user's read-only query: see {@link World#query}. */
  void query(String sql, Duration timeLimit, BlockHistory.Source history, World.Rows rows);

  /** Measures the unused space, which may read the whole database. Any thread may call it. */
  Space space();

  /** Does the slow part of the first query for records. */
  void warm();

  int formatVersion();

  /** Returns the size of the database. */
  long bytes();

  /** Closes the connections and lets another writer have the world. */
  @Override
  void close();
}
