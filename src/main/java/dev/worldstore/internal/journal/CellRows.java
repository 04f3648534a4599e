package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.EditedCubes;
import dev.worldstore.internal.storage.HistoryCell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out a segment's rows in the history index. */
public final class CellRows {
  private static final class CellEdits {
    long chunks;
    long blocks;
    int lastGroup = -1;

    // The same for the runs that are in the index already.
    long indexedChunks;
    long indexedBlocks;

    /** More blocks in the same chunks alter only a row that lists its cubes. */
    boolean isIndexed() {
      return indexedChunks == chunks
          && (indexedBlocks == blocks || !EditedCubes.isWorthListing(chunks, indexedBlocks));
    }
  }

  private final EditLog log;
  private final Map<HistoryCell, CellEdits> byCell = new LinkedHashMap<>();

  /** For each of the log's groups, the one before it in the same cell, or -1. */
  private final int[] earlier;

  private CellRows(EditLog log, int indexedRuns) {
    this.log = log;
    earlier = new int[log.groups()];
    HistoryCell cell = null;
    CellEdits edits = new CellEdits();
    for (int group = 0; group < earlier.length; group++) {
      ChunkPos chunk = log.chunk(log.groupStart(group));
      if (cell == null || !cell.contains(chunk)) {
        cell = HistoryCell.of(chunk);
        edits = byCell.computeIfAbsent(cell, unused -> new CellEdits());
      }
      edits.chunks |= HistoryCell.bit(chunk);
      edits.blocks += log.blocksIn(group);
      if (log.groupStart(group + 1) <= indexedRuns) {
        edits.indexedChunks = edits.chunks;
        edits.indexedBlocks = edits.blocks;
      }
      earlier[group] = edits.lastGroup;
      edits.lastGroup = group;
    }
  }

  public static List<CellRow> of(EditLog log) {
    return changedAfter(log, 0);
  }

  /** Returns the rows that the index lacks, if it has those of the log's first runs. */
  static List<CellRow> changedAfter(EditLog log, int indexedRuns) {
    return new CellRows(log, indexedRuns).rows();
  }

  public static Set<HistoryCell> cells(EditLog log) {
    return new CellRows(log, 0).byCell.keySet();
  }

  private List<CellRow> rows() {
    List<CellRow> rows = new ArrayList<>(byCell.size());
    EditedCubes cubes = new EditedCubes();
    byCell.forEach(
        (cell, edits) -> {
          if (!edits.isIndexed()) {
            rows.add(new CellRow(cell, edits.chunks, list(edits, cubes)));
          }
        });
    return rows;
  }

  private byte @Nullable [] list(CellEdits edits, EditedCubes cubes) {
    if (!EditedCubes.isWorthListing(edits.chunks, edits.blocks)) {
      return null;
    }
    for (int group = edits.lastGroup; group >= 0; group = earlier[group]) {
      ChunkPos chunk = log.chunk(log.groupStart(group));
      for (int i = log.groupStart(group), end = log.groupStart(group + 1); i < end; i++) {
        cubes.add(chunk, log.cell(i), log.length(i));
      }
    }
    return cubes.drain();
  }
}
