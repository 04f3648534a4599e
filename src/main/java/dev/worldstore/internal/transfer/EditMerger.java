package dev.worldstore.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.EditCells;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Turns edits in any order into chunk rows, in bounded memory. It groups a batch by chunk, and lays
 * each group over the row that earlier batches wrote. Of two edits of one block, the later stands.
 */
final class EditMerger {
  private static final int EDITS_A_BATCH = 1 << 20;
  private static final int CHUNKS_A_BATCH = 1 << 15;
  private static final int CHUNKS_A_READ = 256;

  /**
   * A chunk's edits in order. Each packs the cell into its high bits and the stored id into its low
   * bits.
   */
  private static final class Group {
    int[] edits = new int[4];
    int size;
  }

  private final BaseWriter base;
  private final SortedMap<ChunkPos, Group> groups = new TreeMap<>();

  private int edits;

  EditMerger(BaseWriter base) {
    this.base = base;
  }

  void add(BlockPos at, int block) {
    Group group = groups.computeIfAbsent(at.chunk(), unused -> new Group());
    if (group.size == group.edits.length) {
      group.edits = Arrays.copyOf(group.edits, group.size * 2);
    }
    group.edits[group.size++] = Cells.of(at) << 16 | block;
    if (++edits == EDITS_A_BATCH || groups.size() == CHUNKS_A_BATCH) {
      flush();
    }
  }

  void flush() {
    List<ChunkPos> chunks = List.copyOf(groups.keySet());
    for (int start = 0; start < chunks.size(); start += CHUNKS_A_READ) {
      List<ChunkPos> page = chunks.subList(start, Math.min(chunks.size(), start + CHUNKS_A_READ));
      List<byte[]> rows = base.written().edits(page);
      for (int i = 0; i < page.size(); i++) {
        ChunkPos chunk = page.get(i);
        base.retractEdits(chunk, rows.get(i));
        base.edits(chunk, merged(rows.get(i), requireNonNull(groups.get(chunk))));
      }
    }
    groups.clear();
    edits = 0;
  }

  private static byte[] merged(byte[] row, Group group) {
    char[] cells = EditCells.fromRuns(row);
    for (int i = 0; i < group.size; i++) {
      cells[group.edits[i] >> 16] = (char) group.edits[i];
    }
    return EditCells.toRuns(cells);
  }
}
