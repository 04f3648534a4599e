package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Names rows that are gone or out of date. Such a row fails no checksum, but it differs from the
 * last thing that the journal wrote to it.
 */
final class StaleRows {
  private static final int MAX_REMEMBERED = 100_000;

  private record LastEdit(int cell, int block) {}

  private final Map<ChunkPos, LastEdit> edits = new HashMap<>();
  private final Map<ChunkPos, Boolean> stored = new HashMap<>();
  private final Map<RecordKey, Long> digests = new HashMap<>();

  private StaleRows() {}

  static void name(Inspection world, Map<Integer, String> names, Head head, Findings findings) {
    findings.passes(
        () -> {
          StaleRows rows = new StaleRows();
          StorageReader db = world.db();
          Mark start = JournalWalk.start(db, head);
          JournalWalk walk = new JournalWalk(db, new JournalReader(names));
          if (walk.follow(start, head.revision(), rows::remember).equals(head.mark())) {
            rows.compare(db, findings);
          }
        });
  }

  private void remember(Entry entry) {
    EditLog log = entry.edits();
    for (int i = 0; i < log.size(); i++) {
      put(edits, log.chunk(i), new LastEdit(log.cell(i), log.newBlock(i)));
    }
    for (Effect effect : entry.effects()) {
      if (effect instanceof Effect.OnChunk write) {
        put(stored, write.chunk(), !(write instanceof Effect.RemoveChunk));
      } else if (effect instanceof Effect.PutRecord put) {
        put(digests, put.record().key(), put.record().digest());
      } else if (effect instanceof Effect.DeleteRecord delete) {
        put(digests, delete.key(), 0L);
      }
    }
  }

  private static <K, V> void put(Map<K, V> map, K key, V value) {
    if (map.size() < MAX_REMEMBERED || map.containsKey(key)) {
      map.put(key, value);
    }
  }

  private void compare(StorageReader db, Findings findings) {
    compare(
        edits,
        findings,
        (chunk, last) ->
            EditRuns.blockAt(db.edits(List.of(chunk)).get(0), last.cell) == last.block);
    compare(
        stored,
        findings,
        (chunk, present) -> db.chunks(List.of(chunk)).get(0).isEmpty() != present);
    compare(
        digests,
        findings,
        (key, digest) -> {
          StoredRecord record = db.record(key);
          return (record == null ? 0 : record.digest()) == digest;
        });
  }

  private static <K, V> void compare(
      Map<K, V> written, Findings findings, BiPredicate<K, V> holds) {
    written.forEach(
        (key, last) -> {
          try {
            if (!holds.test(key, last)) {
              findings.badRow(key, "The row of " + key + " is missing, or is not as last saved");
            }
          } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
            findings.affects(key);
          }
        });
  }
}
