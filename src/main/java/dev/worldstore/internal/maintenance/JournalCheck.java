package dev.worldstore.internal.maintenance;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Compression;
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
import dev.worldstore.internal.maintenance.Stretches.Range;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Checks the journal's rows, that they leave no gap, its chain, and the indexes of history. Every
 * row is read, but only the stretches that no earlier check has seen as they are now are decoded.
 */
final class JournalCheck implements Inspection.Sink {
  private final Inspection world;
  private final Map<Integer, String> names;
  private final boolean full;
  private final Findings findings;
  private final long historyFloor;
  private final long redoFloor;
  private final Stretches stretches = new Stretches();
  private final EditLog edits = new EditLog();
  private final Compression.Unpacker unpacker = new Compression.Unpacker();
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
    redoFloor = head == null ? Long.MAX_VALUE : head.redoFloor();
    changesReach = Math.min(historyFloor, redoFloor);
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
      findings.passes(() -> decode(head));
    }
  }

  @Override
  public void segment(Log log, Segment row) {
    if (log == Log.CHANGES && row.firstRevision() - 1 <= changesReach) {
      changesReach = Math.max(changesReach, row.lastRevision());
    }
    if (full) {
      boolean inChain = log == Log.CHANGES || log == Log.EDITS || log == Log.REDO;
      stretches.addRow(
          row.firstRevision(),
          inChain ? row.lastRevision() : row.firstRevision(),
          digest(log, row));
    }
  }

  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    rowsSound = false;
    findings.badRow(null, why);
  }

  private void decode(Head head) {
    world.forEachCell(
        (cell, segment, chunks, cubes) -> {
          if (segment > Segment.lastId(historyFloor)) {
            stretches.addCell(segment, digest(cell, segment, chunks, cubes));
          }
        });
    world.forEachKey((key, segment) -> stretches.addKey(segment, Digests.combine(key, segment)));
    long[] present = nameDigests();
    LongStream.Builder settled = LongStream.builder();
    for (Range range :
        stretches.unchecked(findings.journal().given(present), head.revision(), settled)) {
      findings.passes(() -> checkChain(head, range));
      findings.passes(() -> checkHistory(range));
    }
    findings.journal(new CheckedJournal(present, settled.build().sorted().toArray()));
  }

  private long[] nameDigests() {
    LongStream.Builder digests = LongStream.builder();
    names.forEach((id, name) -> digests.add(Digests.combine(id, Digests.text(name))));
    world.db().meta().keySet().forEach(key -> digests.add(Digests.text(key)));
    return digests.build().sorted().toArray();
  }

  /** It goes one change further each way, for the links to the rows around the range. */
  private void checkChain(Head head, Range range) {
    Mark from = JournalWalk.start(world.db(), head);
    long to = Math.min(range.last() + 1, head.revision());
    if (range.first() - 1 > from.revision()) {
      from = JournalReader.changesAt(world.db(), range.first() - 1).before();
    }
    Set<String> metaKeys = new HashSet<>();
    JournalWalk walk = new JournalWalk(world.db(), JournalReader.ofChain(names));
    Mark end = walk.follow(from, to, entry -> noteMeta(entry, metaKeys));
    if (end.revision() < to || (end.revision() >= head.revision() && !end.equals(head.mark()))) {
      throw new WorldStoreException.Damaged(
          Objects.requireNonNullElse(walk.failure(), "The journal does not lead to the head"));
    }
    if (end.equals(head.mark())) {
      // Neither a count nor the content hash covers the metadata.
      metaKeys.removeAll(world.db().meta().keySet());
      metaKeys.forEach(key -> findings.badRow(null, "The metadata '" + key + "' is missing"));
    }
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

  private void checkHistory(Range range) {
    cellDigests = 0;
    for (Log log : List.of(Log.EDITS, Log.DISPLACED, Log.ITEMS, Log.VERSIONS)) {
      JournalReader.forEachSegment(
          world.db(),
          log,
          range.first(),
          range.last(),
          row -> {
            try {
              if (row.firstRevision() >= range.first()) {
                checkRow(log, row);
              }
            } catch (WorldStoreException.Damaged | WorldStoreException.Invalid e) {
              findings.badRow(null, String.valueOf(e.getMessage()));
            }
          });
    }
    if (cellDigests != range.cells()) {
      findings.badRow(null, "journal_cells, the index of history, disagrees with the journal");
    }
  }

  private void checkRow(Log log, Segment row) {
    long id = row.id();
    if (log == Log.EDITS && row.firstRevision() > historyFloor) {
      for (CellRow entry : CellRows.of(edits.load(row, unpacker))) {
        cellDigests += digest(entry.cell(), id, entry.chunks(), entry.cubes());
      }
    } else if (log == Log.DISPLACED) {
      EffectLog.of(log, row);
    } else if (row.lastRevision() > historyFloor
        && RecordLog.keysOf(log, row).stream()
            .anyMatch(key -> world.db().segmentsWithKey(key, id, id).isEmpty())) {
      findings.badRow(
          null, "journal_keys, the index of record history, disagrees with the journal");
    }
  }

  /** The floors are part of it, because they decide what is checked. */
  private long digest(Log log, Segment row) {
    CRC32C data = new CRC32C();
    data.update(row.data());
    long hash = Digests.combine(Digests.combine(row.id(), row.lastRevision()), data.getValue());
    hash = Digests.combine(hash, row.firstRevision() > historyFloor ? 1 : 0);
    hash = Digests.combine(hash, row.lastRevision() > historyFloor ? 1 : 0);
    hash = Digests.combine(hash, row.lastRevision() > redoFloor ? 1 : 0);
    return Digests.combine(hash, Digests.text(log.table()));
  }

  private static long digest(HistoryCell cell, long segment, long chunks, byte @Nullable [] cubes) {
    long hash =
        Digests.combine(Digests.combine(segment, chunks), cubes == null ? 0 : Digests.bytes(cubes));
    hash = Digests.combine(Digests.combine(hash, cell.dimension()), cell.x());
    return Digests.combine(Digests.combine(hash, cell.y()), cell.z());
  }
}
