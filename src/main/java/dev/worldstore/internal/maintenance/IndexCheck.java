package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the tables with their indexes, to name the rows that damage to either one hides. */
final class IndexCheck implements Inspection.Sink {
  private static final int PAGE = 64;

  private final Inspection world;
  private final StorageReader db;
  private final Findings findings;

  IndexCheck(Inspection world, Findings findings) {
    this.world = world;
    this.db = world.db();
    this.findings = findings;
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    require(Arrays.equals(runs, db.edits(List.of(chunk)).get(0)), chunk);
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    require(!db.chunks(List.of(chunk)).get(0).isEmpty(), chunk);
  }

  @Override
  public void record(StoredRecord record) {
    require(record.equals(db.record(record.key())), record.key());
    for (String indexKey : record.indexKeys()) {
      require(world.isIndexed(record.key(), indexKey), record.key());
    }
  }

  private static void require(boolean found, Object key) {
    if (!found) {
      throw new WorldStoreException.Damaged("An index hides " + key);
    }
  }

  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    findings.badRow(key, why);
  }

  /** Names the rows that an index lists and that cannot be read. */
  void nameUnreadable() {
    readChunks(ChunkTable.EDITS, chunk -> db.edits(List.of(chunk)));
    readChunks(ChunkTable.STORED, chunk -> db.chunks(List.of(chunk)));
    findings.passes(this::readRecords);
  }

  private void readChunks(ChunkTable table, Consumer<ChunkPos> read) {
    findings.passes(
        () -> ChunkCursor.in(db, PAGE, table).chunks().forEach(chunk -> tryToRead(chunk, read)));
  }

  private void readRecords() {
    RecordKey after = null;
    for (List<RecordKey> page = world.recordKeys(null, PAGE);
        !page.isEmpty();
        page = world.recordKeys(after, PAGE)) {
      page.forEach(key -> tryToRead(key, db::record));
      RecordKey last = page.get(page.size() - 1);
      // A damaged index may go round in a circle.
      if (after != null && last.compareTo(after) <= 0) {
        return;
      }
      after = last;
    }
  }

  private <K> void tryToRead(K key, Consumer<K> read) {
    try {
      read.accept(key);
    } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
      findings.affects(key);
    }
  }
}
