package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What undoing a selection means at each of some positions, which are numbered from 0. */
final class UndoPlan {
  /** With more history cells than this, reading every row beats searching the index. */
  private static final int CELLS_SEARCHED = 256;

  private static final int KEY_BYTES = 256;

  /**
   * The attached records of one position.
   *
   * @param returning those that the undone edits, or later changes, took away
   * @param staying those that were there before the undone edits, and still are
   */
  record Records(List<StoredRecord> returning, List<RecordKey> staying) {
    static final Records NONE = new Records(List.of(), List.of());
  }

  private final List<Targets.InChunk> chunks;
  private final Map<ChunkPos, Integer> chunkNumbers = new HashMap<>();
  private final int[] starts;
  private final UndoWalk walk;

  /** What earlier rollbacks undid in each chunk, by their revisions. */
  private final Map<ChunkPos, Map<Long, Effect.Undo>> rollbacks = new HashMap<>();

  /** How each position's attached records were before each change to them, oldest first. */
  private final Map<Integer, List<EffectLog.Item>> pastRecords = new HashMap<>();

  /** The records that are attached at the positions now. */
  private final Map<RecordKey, Integer> attached = new HashMap<>();

  /** The revision that took away each record that is to come back. */
  final Map<RecordKey, Long> returning = new HashMap<>();

  /** The oldest undone revision at each record that is to go, or to be replaced. */
  final Map<RecordKey, Long> leaving = new HashMap<>();

  private final BitSet recordsChange = new BitSet();
  private final Map<Integer, Records> records = new HashMap<>();
  private long recordBytes;

  private UndoPlan(List<Targets.InChunk> chunks, RollbackRequest request) {
    this.chunks = chunks;
    starts = new int[chunks.size() + 1];
    for (int i = 0; i < chunks.size(); i++) {
      chunkNumbers.put(chunks.get(i).chunk, i);
      starts[i + 1] = starts[i] + chunks.get(i).size;
    }
    walk = new UndoWalk(size(), request, this::forgetRecords);
  }

  /**
   * Plans from every change committed so far; those past the selection's last do not match.
   *
   * @throws WorldStoreException.LimitExceeded if the chunks' attached records take too much memory
   */
  static UndoPlan of(WorldReader reader, List<Targets.InChunk> chunks, RollbackRequest request) {
    Selection selection = request.selection();
    long oldest =
        chunks.stream()
            .mapToLong(chunk -> chunk.oldestRevision)
            .min()
            .orElse(request.begunAt() + 1);
    while (true) {
      UndoPlan plan = new UndoPlan(chunks, request);
      Selection since;
      List<Long> ids;
      try (StorageReader db = reader.beginFlushed()) {
        long first = Math.max(oldest, db.head().historyFloor() + 1);
        since = Selection.all(first, db.revision(), selection.boxes());
        ids = Scan.segments(db, Selection.all(first, since.last(), plan.searched(selection)));
        if (db.head().counts().attached() > 0) {
          db.forEachAttached(
              chunks.stream().map(target -> target.chunk).toList(), plan::keepAttached);
        }
      }
      RecordScan.displaced(RecordScan.Reads.of(reader), since.first(), since.last(), plan::keep);
      Scan scan = new Scan();
      for (int i = ids.size() - 1; i >= 0; i--) {
        plan.undo(scan.read(reader, ids.get(i), since), selection);
      }
      plan.findRecords();
      try (StorageReader db = reader.begin()) {
        if (db.head().historyFloor() < since.first()) {
          return plan;
        }
      }
    }
  }

  private @Nullable List<Box> searched(Selection selection) {
    List<HistoryCell> cells =
        chunks.stream().map(target -> HistoryCell.of(target.chunk)).distinct().toList();
    return selection.boxes() != null || cells.size() > CELLS_SEARCHED
        ? selection.boxes()
        : cells.stream().map(HistoryCell::box).toList();
  }

  private void undo(Runs runs, Selection selection) {
    EditLog log = runs.log();
    for (int run = log.size() - 1; run >= 0; run--) {
      Integer chunk = chunkNumbers.get(log.chunk(run));
      if (chunk == null) {
        continue;
      }
      boolean matches = selection.matches(log, run) && selection.matches(runs.stamps().get(run));
      Effect.Undo rollback =
          rollbacks.getOrDefault(log.chunk(run), Map.of()).get(log.revision(run));
      for (int cell = log.cell(run); cell < log.cell(run) + log.length(run); cell++) {
        int at = numberOf(chunk, cell);
        if (at >= 0) {
          walk.step(at, runs, run, matches, rollback == null ? 0 : rollback.revisionAt(cell));
        }
      }
    }
  }

  private void keep(EffectLog.Item item) {
    int at = -1;
    if (item.effect() instanceof Effect.Undo undo && chunkNumbers.containsKey(undo.chunk())) {
      rollbacks.computeIfAbsent(undo.chunk(), chunk -> new HashMap<>()).put(item.revision(), undo);
    } else if (item.effect() instanceof Effect.DeleteRecord none) {
      at = numberOf(StoredRecord.attachedBlock(none.key().id()));
    } else if (item.effect() instanceof Effect.PutRecord put) {
      at = numberOf(put.record().attachedTo());
    }
    if (at >= 0) {
      weigh(item.effect() instanceof Effect.PutRecord put ? put.record().weight() : KEY_BYTES);
      pastRecords.computeIfAbsent(at, none -> new ArrayList<>()).add(item);
    }
  }

  private void keepAttached(RecordKey key, BlockPos block) {
    int at = numberOf(block);
    if (at >= 0) {
      weigh(KEY_BYTES);
      attached.put(key, at);
    }
  }

  private void weigh(int bytes) {
    recordBytes += bytes;
    if (recordBytes > Limits.answerBytes()) {
      throw new WorldStoreException.LimitExceeded(
          "The attached records to restore in one chunk weigh more than "
              + (Limits.answerBytes() >> 20)
              + " MiB; roll back one box after another");
    }
  }

  /** A record that a rollback has brought back, and the game has since changed, is not reset. */
  private void forgetRecords(int at, long first, long last) {
    List<EffectLog.Item> past = pastRecords.get(at);
    if (past != null) {
      past.removeIf(item -> item.revision() >= first && item.revision() <= last);
    }
  }

  /**
   * Finds each record's earlier state in its first entry at or after the oldest undone revision.
   */
  private void findRecords() {
    Set<RecordKey> settled = new HashSet<>();
    pastRecords.forEach(
        (at, past) -> {
          for (EffectLog.Item item : past) {
            if (!walk.undoes(at) || item.revision() < walk.undoneFrom(at)) {
              continue;
            }
            if (item.effect() instanceof Effect.DeleteRecord none) {
              settled.add(none.key());
            } else if (item.effect() instanceof Effect.PutRecord put
                && settled.add(put.record().key())) {
              recordsToFill(at).returning.add(put.record());
              returning.put(put.record().key(), item.revision());
              recordsChange.set(at);
            }
          }
        });
    attached.forEach(
        (key, at) -> {
          if (settled.contains(key)) {
            leaving.put(key, walk.undoneFrom(at));
            recordsChange.set(at);
          } else if (walk.undoes(at)) {
            recordsToFill(at).staying.add(key);
          }
        });
  }

  private Records recordsToFill(int at) {
    return records.computeIfAbsent(at, none -> new Records(new ArrayList<>(), new ArrayList<>()));
  }

  int numberOf(@Nullable BlockPos block) {
    Integer chunk = block == null ? null : chunkNumbers.get(block.chunk());
    return block == null || chunk == null ? -1 : numberOf(chunk, Cells.of(block));
  }

  private int numberOf(int chunk, int cell) {
    Targets.InChunk target = chunks.get(chunk);
    int found = Arrays.binarySearch(target.cells, 0, target.size, (char) cell);
    return found < 0 ? -1 : starts[chunk] + found;
  }

  int size() {
    return starts[chunks.size()];
  }

  BlockPos position(int at) {
    int found = Arrays.binarySearch(starts, at);
    int chunk = found >= 0 ? found : -found - 2;
    return Cells.block(chunks.get(chunk).chunk, chunks.get(chunk).cells[at - starts[chunk]]);
  }

  /** Returns false where nothing is undone, or what is undone cancels out. */
  boolean restores(int at) {
    return walk.undoes(at) && (walk.changesBlock(at) || recordsChange.get(at));
  }

  UndoWalk walk() {
    return walk;
  }

  Records records(int at) {
    return records.isEmpty() ? Records.NONE : records.getOrDefault(at, Records.NONE);
  }
}
