package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Expected;

/** Another database, behind {@link WriteBehind}. */
interface Peer extends Expected.Reader {
  /** Returns an empty batch, of the kind that it saves fastest. */
  default Batch newBatch() {
    return new Batch.ByChunk();
  }

  /** Saves a batch atomically, and syncs it. */
  void save(Batch batch) throws Exception;

  /** See {@link Store#settledBytes}. */
  long settledBytes() throws Exception;

  void close() throws Exception;
}
