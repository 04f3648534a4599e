package dev.worldstore.bench.store;

import java.nio.file.Path;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** What the two RocksDB layouts share: synced write batches, and a cache of 64 MiB. */
abstract class Rocks implements Peer {
  static {
    RocksDB.loadLibrary();
  }

  RocksDB db;
  private final Path folder;
  private final Cache cache = new LRUCache(64 << 20);
  private final Options options = new Options();
  private final WriteOptions synced = new WriteOptions().setSync(true);

  /** A filter serves look-ups of whole keys; a layout that scans would only pay for it. */
  Rocks(Path folder, boolean filter) throws RocksDBException {
    this.folder = folder;
    BlockBasedTableConfig table = new BlockBasedTableConfig().setBlockCache(cache);
    if (filter) {
      table.setFilterPolicy(new BloomFilter(10));
      options.setMemtablePrefixBloomSizeRatio(0.02).setMemtableWholeKeyFiltering(true);
    }
    options
        .setCreateIfMissing(true)
        .setTableFormatConfig(table)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setWriteBufferSize(64 << 20)
        .setMaxWriteBufferNumber(4)
        // With one writer, this lets sorted keys be inserted from where the last one went.
        .setAllowConcurrentMemtableWrite(false);
    db = RocksDB.open(options, folder.toString());
  }

  final void write(WriteBatch batch) throws RocksDBException {
    db.write(synced, batch);
  }

  /**
   * RocksDB is smallest with Zstd and fastest with LZ4, so it is weighed with one, read with the
   * other.
   */
  @Override
  public final long settledBytes() throws RocksDBException {
    long smallest = compactWith(CompressionType.ZSTD_COMPRESSION);
    return Math.min(smallest, compactWith(CompressionType.LZ4_COMPRESSION));
  }

  private long compactWith(CompressionType compression) throws RocksDBException {
    db.closeE();
    db = RocksDB.open(options.setCompressionType(compression), folder.toString());
    try (FlushOptions flush = new FlushOptions().setWaitForFlush(true);
        CompactRangeOptions fully = new CompactRangeOptions()) {
      db.flush(flush);
      fully.setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce);
      db.compactRange(db.getDefaultColumnFamily(), null, null, fully);
    }
    return db.getLongProperty("rocksdb.live-sst-files-size");
  }

  @Override
  public void close() throws RocksDBException {
    db.closeE();
    synced.close();
    options.close();
    cache.close();
  }
}
