package dev.worldstore.bench.store;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.worldstore.bench.workload.Keys;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * RocksDB with a hand-packed value for each chunk: sorted runs with their cells as differences, in
 * four planes of bytes, under Zstd level 1 where they are long enough to gain from it.
 */
final class RocksChunks extends Rocks {
  private static final int GROUP = 256;
  private static final int COMPRESS_FROM_BYTES = 256;

  private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1);
  private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
  private final Cube cube = new Cube();
  private final byte[] planes = new byte[4 * Keys.CELLS];
  private final byte[] packed = new byte[5 * Keys.CELLS];

  RocksChunks(Path folder) throws RocksDBException {
    super(folder, true);
  }

  @Override
  public void save(Batch batch) throws RocksDBException {
    Batch.ByChunk edits = (Batch.ByChunk) batch;
    long[] chunks = edits.sortedChunks();
    try (WriteBatch write = new WriteBatch()) {
      for (int start = 0; start < chunks.length; start += GROUP) {
        List<byte[]> keys = new ArrayList<>();
        for (int i = start; i < Math.min(chunks.length, start + GROUP); i++) {
          keys.add(key(chunks[i]));
        }
        List<byte[]> values = db.multiGetAsList(keys);
        for (int i = 0; i < keys.size(); i++) {
          unpack(values.get(i), cube::set);
          edits.layOver(chunks[start + i], cube);
          write.put(keys.get(i), pack());
        }
      }
      write(write);
    }
  }

  private byte[] pack() {
    int count = cube.drain();
    for (int i = 0, last = 0; i < count; i++) {
      int run = cube.run(i) - (last << 20);
      last = Keys.runStart(cube.run(i));
      for (int plane = 0; plane < 4; plane++) {
        planes[plane * count + i] = (byte) (run >> (8 * plane));
      }
    }
    int length = 4 * count;
    boolean compress = length >= COMPRESS_FROM_BYTES;
    packed[0] = (byte) (compress ? 1 : 0);
    if (compress) {
      length = compressor.compressByteArray(packed, 1, packed.length - 1, planes, 0, length);
    } else {
      System.arraycopy(planes, 0, packed, 1, length);
    }
    return Arrays.copyOf(packed, 1 + length);
  }

  private void unpack(byte[] value, IntConsumer runs) {
    if (value == null) {
      return;
    }
    int length = value.length - 1;
    if (value[0] == 1) {
      length = decompressor.decompressByteArray(planes, 0, planes.length, value, 1, length);
    } else {
      System.arraycopy(value, 1, planes, 0, length);
    }
    for (int i = 0, count = length / 4, last = 0; i < count; i++) {
      int run = 0;
      for (int plane = 0; plane < 4; plane++) {
        run |= (planes[plane * count + i] & 255) << (8 * plane);
      }
      run += last << 20;
      last = Keys.runStart(run);
      runs.accept(run);
    }
  }

  @Override
  public int load(long chunk, int[] cells) throws RocksDBException {
    int[] count = {0};
    unpack(
        db.get(key(chunk)),
        run -> {
          Arrays.fill(cells, Keys.runStart(run), Keys.runEnd(run), Keys.runBlock(run));
          count[0] += Keys.runEnd(run) - Keys.runStart(run);
        });
    return count[0];
  }

  private static byte[] key(long chunk) {
    return ByteBuffer.allocate(Long.BYTES).putLong(chunk).array();
  }

  @Override
  public void close() throws RocksDBException {
    super.close();
    compressor.close();
    decompressor.close();
  }
}
