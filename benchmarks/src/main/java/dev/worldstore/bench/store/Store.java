package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Edits;
import dev.worldstore.bench.workload.Expected;

/** A way to save edits, as the game's thread sees it. */
public interface Store extends Edits, Expected.Reader, AutoCloseable {
  /** Returns once all that is committed would survive a power cut. */
  void flush();

  /** Compacts, and returns the bytes that the edits take, with no log and no history. */
  long settledBytes() throws Exception;

  @Override
  void close();
}
