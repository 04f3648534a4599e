package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/** RocksDB with a key of 8 bytes and a value of 2 for each block. */
final class RocksBlocks extends Rocks {
  private static final int HEADER_BYTES = 12;
  private static final int PUT_BYTES = 13;

  private final ByteBuffer key = ByteBuffer.allocateDirect(Long.BYTES);
  private final ByteBuffer value = ByteBuffer.allocateDirect(Short.BYTES);
  private ByteBuffer puts = ByteBuffer.allocate(1 << 20);

  RocksBlocks(Path folder) throws RocksDBException {
    super(folder, false);
  }

  /** Builds the write batch in its serial form, which saves a native call for each block. */
  @Override
  public void save(Batch batch) throws Exception {
    puts.clear().position(HEADER_BYTES);
    batch.forEach(
        (blockKey, block) -> {
          if (puts.remaining() < PUT_BYTES) {
            puts = ByteBuffer.allocate(2 * puts.capacity()).put(puts.flip());
          }
          puts.put((byte) 1).put((byte) Long.BYTES).putLong(blockKey);
          puts.put((byte) Short.BYTES).putShort((short) block);
        });
    byte[] serial = new byte[puts.position()];
    puts.get(0, serial);
    ByteBuffer.wrap(serial)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(Long.BYTES, (serial.length - HEADER_BYTES) / PUT_BYTES);
    try (WriteBatch write = new WriteBatch(serial)) {
      write(write);
    }
  }

  @Override
  public int load(long chunk, int[] cells) throws RocksDBException {
    int count = 0;
    try (RocksIterator blocks = db.newIterator()) {
      blocks.seek(key.clear().putLong(Keys.block(chunk, 0)).flip());
      for (; blocks.isValid(); blocks.next(), count++) {
        blocks.key(key.clear());
        if (key.getLong(0) >> 12 != chunk) {
          break;
        }
        blocks.value(value.clear());
        cells[(int) key.getLong(0) & (Keys.CELLS - 1)] = value.getShort(0);
      }
      blocks.status();
    }
    return count;
  }
}
