package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.StorageReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the tables against their indexes, which names the rows that damage to either hides. */
final class Lookups implements Inspection.Sink {
  private static final int PAGE = 64;

  private final Inspection world;
  private final StorageReader db;
  private final Findings findings;

  Lookups(Inspection world, Findings findings) {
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
    for (String indexKey : record.links().indexKeys()) {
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
    follow(
        (@Nullable ChunkPos after) -> db.chunkKeys(StorageReader.ChunkTable.EDITS, after, PAGE),
        chunk -> db.edits(List.of(chunk)));
    follow(
        (@Nullable ChunkPos after) -> db.chunkKeys(StorageReader.ChunkTable.STORED, after, PAGE),
        chunk -> db.chunks(List.of(chunk)));
    follow((@Nullable RecordKey after) -> world.recordKeys(after, PAGE), db::record);
  }

  private interface Pages<K> {
    List<K> after(@Nullable K key);
  }

  private <K extends Comparable<K>> void follow(Pages<K> pages, Consumer<K> read) {
    findings.passes(
        () -> {
          K after = null;
          for (List<K> page = pages.after(null); !page.isEmpty(); page = pages.after(after)) {
            for (K key : page) {
              try {
                read.accept(key);
              } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
                findings.affects(key);
              }
            }
            K last = page.get(page.size() - 1);
            if (after != null && last.compareTo(after) <= 0) {
              return;
            }
            after = last;
          }
        });
  }
}
