package dev.worldstore.internal.history;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The positions that have a matching edit, at about two bytes each. */
final class Targets {
  private static final int MAX_POSITIONS = 1 << 25;
  private static final int MAX_CHUNKS = 1 << 20;
  private static final int PART_CHUNKS = 1 << 15;

  /** The cells of one chunk. They are sorted and distinct once it is handed out. */
  static final class InChunk {
    final ChunkPos chunk;
    char[] cells = new char[4];
    int size;
    long oldestRevision = Long.MAX_VALUE;

    InChunk(ChunkPos chunk) {
      this.chunk = chunk;
    }

    /** Returns by how many cells it grew. */
    private int add(int cell, int length) {
      int before = size;
      if (size + length > cells.length) {
        removeDuplicates();
        cells = Arrays.copyOf(cells, Math.max(cells.length, size + size / 2 + length));
      }
      for (int at = cell; at < cell + length; at++) {
        cells[size++] = (char) at;
      }
      return size - before;
    }

    private void removeDuplicates() {
      BitSet distinct = new BitSet(Cells.COUNT);
      for (int i = 0; i < size; i++) {
        distinct.set(cells[i]);
      }
      size = 0;
      distinct.stream().forEach(cell -> cells[size++] = (char) cell);
    }
  }

  private final Map<ChunkPos, InChunk> chunks = new HashMap<>();
  private long positions;

  private Targets() {}

  static Targets find(WorldReader reader, Selection selection) {
    List<Long> ids;
    try (StorageReader db = reader.begin()) {
      ids = Scan.segments(db, selection);
    }
    Targets targets = new Targets();
    Scan scan = new Scan();
    ids.forEach(id -> targets.add(scan.read(reader, id, selection).log()));
    return targets;
  }

  private void add(EditLog log) {
    for (int run = 0; run < log.size(); run++) {
      InChunk target = chunks.computeIfAbsent(log.chunk(run), InChunk::new);
      target.oldestRevision = Math.min(target.oldestRevision, log.revision(run));
      positions += target.add(log.cell(run), log.length(run));
    }
    // A position that was edited twice counts twice until the duplicates are removed.
    if (positions > 2L * MAX_POSITIONS || chunks.size() > MAX_CHUNKS) {
      removeDuplicates();
    }
  }

  private void removeDuplicates() {
    chunks.values().forEach(InChunk::removeDuplicates);
    positions = chunks.values().stream().mapToLong(target -> target.size).sum();
    if (positions > MAX_POSITIONS || chunks.size() > MAX_CHUNKS) {
      throw new WorldStoreException.LimitExceeded(
          "A rollback takes at most "
              + MAX_POSITIONS
              + " positions in "
              + MAX_CHUNKS
              + " chunks; roll back one box after another");
    }
  }

  /** Hands out the chunks in groups of neighbours, none larger than one change may be. */
  void forEachPart(Consumer<List<InChunk>> action) {
    removeDuplicates();
    List<InChunk> all = new ArrayList<>(chunks.values());
    all.sort((a, b) -> HistoryCell.ORDER.compare(a.chunk, b.chunk));
    for (int start = 0, end = 0; start < all.size(); start = end) {
      for (int size = 0; end < all.size() && end - start < PART_CHUNKS; end++) {
        size += all.get(end).size;
        if (size > Limits.CHANGE_BLOCKS) {
          break;
        }
      }
      action.accept(all.subList(start, end));
    }
  }
}
