package dev.worldstore.internal.maintenance;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.CellRows;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.journal.RecordLog;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the journal's rows, that they leave no gap, its chain, and the index of history. */
final class JournalCheck implements Inspection.Sink {
  private final Inspection world;
  private final Map<Integer, String> names;
  private final boolean full;
  private final Findings findings;
  private final long historyFloor;
  private final EditLog edits = new EditLog();
  private long changesReach;
  private long cellDigests;
  private boolean rowsSound = true;

  JournalCheck(Inspection world, Map<Integer, String> names, boolean full, Findings findings) {
    this.world = world;
    this.names = names;
    this.full = full;
    this.findings = findings;
    Head head = findings.head();
    historyFloor = head == null ? Long.MAX_VALUE : head.historyFloor();
    changesReach = head == null ? Long.MAX_VALUE : Math.min(historyFloor, head.redoFloor());
  }

  void run() {
    for (Inspection.Table table : Inspection.Table.values()) {
      if (table.isJournal()) {
        world.scan(table, this);
      }
    }
    Head head = findings.head();
    if (head == null || !rowsSound) {
      return;
    }
    if (changesReach != head.revision()) {
      findings.badRow(
          null, "The journal is whole up to revision " + changesReach + ", not " + head.revision());
    } else if (full) {
      findings.passes(() -> checkChain(head));
      findings.passes(this::checkCells);
    }
  }

  @Override
  public void segment(Log log, Segment segment) {
    if (log == Log.CHANGES && segment.firstRevision() - 1 <= changesReach) {
      changesReach = Math.max(changesReach, segment.lastRevision());
    }
    if (full && log == Log.EDITS && segment.firstRevision() > historyFloor) {
      for (CellRow row : CellRows.of(edits.load(segment))) {
        cellDigests += digest(row.cell(), segment.id(), row.chunks(), row.cubes());
      }
    } else if (full && log == Log.DISPLACED) {
      EffectLog.of(log, segment);
    } else if (full && segment.lastRevision() > historyFloor) {
      long id = segment.id();
      if (RecordLog.keysOf(log, segment).stream()
          .anyMatch(key -> world.db().segmentsWithKey(key, id, id).isEmpty())) {
        findings.badRow(
            null, "journal_keys, the index of record history, disagrees with the journal");
      }
    }
  }

  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    rowsSound = false;
    findings.badRow(null, why);
  }

  private void checkChain(Head head) {
    Set<String> metaKeys = new HashSet<>();
    JournalWalk walk = new JournalWalk(world.db(), JournalReader.withoutEdits(names));
    Mark end =
        walk.follow(
            JournalWalk.start(world.db(), head),
            head.revision(),
            entry -> noteMeta(entry, metaKeys));
    if (!end.equals(head.mark())) {
      throw new WorldStoreException.Damaged(
          Objects.requireNonNullElse(walk.failure(), "The journal does not lead to the head"));
    }
    // Neither a count nor the content hash covers the metadata.
    metaKeys.removeAll(world.db().meta().keySet());
    metaKeys.forEach(key -> findings.badRow(null, "The metadata '" + key + "' is missing"));
  }

  private static void noteMeta(Entry entry, Set<String> keys) {
    for (Effect effect : entry.effects()) {
      if (effect instanceof Effect.Meta meta) {
        if (meta.value() == null) {
          keys.remove(meta.key());
        } else {
          keys.add(meta.key());
        }
      }
    }
  }

  private void checkCells() {
    world.forEachCell(
        (cell, segment, chunks, cubes) -> {
          if (segment > Segment.lastId(historyFloor)) {
            cellDigests -= digest(cell, segment, chunks, cubes);
          }
        });
    if (cellDigests != 0) {
      findings.badRow(null, "journal_cells, the index of history, disagrees with the journal");
    }
  }

  private static long digest(HistoryCell cell, long segment, long chunks, byte @Nullable [] cubes) {
    long hash =
        Digests.combine(Digests.combine(segment, chunks), cubes == null ? 0 : Digests.bytes(cubes));
    hash = Digests.combine(Digests.combine(hash, cell.dimension()), cell.x());
    return Digests.combine(Digests.combine(hash, cell.y()), cell.z());
  }
}
