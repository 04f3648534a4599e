package dev.worldstore.internal.export;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.codec.EditRuns;
import dev.worldstore.internal.contents.BaseWriter;
import dev.worldstore.internal.model.Cells;
import java.util.Arrays;
import java.util.BitSet;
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

  /** A chunk's edits in order, each a cell above a stored id. */
  private static final class Group {
    int[] edits = new int[4];
    int size;
  }

  private final BaseWriter base;
  private final SortedMap<ChunkPos, Group> groups = new TreeMap<>();
  private final char[] cells = new char[Cells.COUNT];
  private final BitSet edited = new BitSet(Cells.COUNT);
  private final byte[] encoded = new byte[Cells.COUNT * EditRuns.RUN_BYTES];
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

  private byte[] merged(byte[] row, Group group) {
    for (int i = 0; i < EditRuns.count(row); i++) {
      int run = EditRuns.run(row, i);
      set(EditRuns.cell(run), EditRuns.length(run), EditRuns.block(run));
    }
    for (int i = 0; i < group.size; i++) {
      set(group.edits[i] >> 16, 1, group.edits[i] & 0xffff);
    }
    int count = 0;
    for (int start = edited.nextSetBit(0); start >= 0; ) {
      int end = start + 1;
      while ((end & 15) != 0 && edited.get(end) && cells[end] == cells[start]) {
        end++;
      }
      EditRuns.set(encoded, count++, start, end - start, cells[start]);
      start = edited.nextSetBit(end);
    }
    edited.clear();
    return Arrays.copyOf(encoded, count * EditRuns.RUN_BYTES);
  }

  private void set(int cell, int length, int block) {
    Arrays.fill(cells, cell, cell + length, (char) block);
    edited.set(cell, cell + length);
  }
}
