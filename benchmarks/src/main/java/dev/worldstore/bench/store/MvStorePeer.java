package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import java.nio.file.Path;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreTool;
import org.h2.mvstore.type.LongDataType;

/** H2's MVStore with a key for each block. It commits only when told, so a batch is atomic. */
final class MvStorePeer implements Peer {
  private final Path file;
  private MVStore store;
  private MVMap<Long, Long> blocks;

  MvStorePeer(Path folder) {
    file = folder.resolve("blocks.mv");
    open();
  }

  private void open() {
    store =
        new MVStore.Builder()
            .fileName(file.toString())
            .cacheSize(64)
            .autoCommitDisabled()
            .autoCommitBufferSize(0)
            .open();
    // Every commit is synced, so the space of older ones can be used again at once.
    store.setRetentionTime(0);
    blocks =
        store.openMap(
            "blocks",
            new MVMap.Builder<Long, Long>()
                .keyType(LongDataType.INSTANCE)
                .valueType(LongDataType.INSTANCE));
  }

  @Override
  public void save(Batch batch) throws Exception {
    batch.forEach((key, block) -> blocks.put(key, (long) block));
    store.commit();
    store.sync();
  }

  @Override
  public int load(long chunk, int[] cells) {
    int count = 0;
    Cursor<Long, Long> cursor =
        blocks.cursor(Keys.block(chunk, 0), Keys.block(chunk, Keys.CELLS - 1), false);
    for (; cursor.hasNext(); count++) {
      cells[cursor.next().intValue() & (Keys.CELLS - 1)] = cursor.getValue().intValue();
    }
    return count;
  }

  /** Rewrites the file with only its live pages, compressed. */
  @Override
  public long settledBytes() {
    store.close();
    MVStoreTool.compact(file.toString(), true);
    open();
    return file.toFile().length();
  }

  @Override
  public void close() {
    store.close();
  }
}
