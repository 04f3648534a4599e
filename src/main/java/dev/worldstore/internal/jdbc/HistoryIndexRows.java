package dev.worldstore.internal.jdbc;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.EditedCubes;
import dev.worldstore.internal.storage.HistoryCell;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The history index: which segments of the edit log have edits where. */
final class HistoryIndexRows {
  /** Past this many cells, one pass over a slab of the index beats a search for each. */
  private static final int CELLS_SEARCHED = 512;

  private static final Select IN_CELL =
      new Select(
          "segment, spots",
          SqlTable.HISTORY_INDEX,
          "dimension = ? AND cell_x = ? AND cell_z = ? AND cell_y = ?"
              + " AND segment BETWEEN ? AND ? AND (chunks & ?) <> 0");

  private HistoryIndexRows() {}

  static void put(Session db, long id, List<CellRow> rows) {
    db.upsert(
        SqlTable.HISTORY_INDEX,
        rows.size(),
        i -> {
          CellRow row = rows.get(i);
          HistoryCell cell = row.cell();
          return new @Nullable Object[] {
            cell.dimension(), cell.x(), cell.z(), cell.y(), id, row.chunks(), row.cubes()
          };
        });
  }

  static void delete(Session db, long id, Collection<HistoryCell> cells) {
    db.delete(
        SqlTable.HISTORY_INDEX,
        cells.stream()
            .map(cell -> new Object[] {cell.dimension(), cell.x(), cell.z(), cell.y(), id})
            .toList());
  }

  static SortedSet<Long> segmentsIn(Session db, Box box, long fromId, long toId) {
    Box cells =
        new Box(
            box.dimension(),
            box.minX() >> 6,
            box.minY() >> 6,
            box.minZ() >> 6,
            box.maxX() >> 6,
            box.maxY() >> 6,
            box.maxZ() >> 6);
    if (cells.volume() > CELLS_SEARCHED) {
      return new TreeSet<>(RangeQueries.segmentsInCells(db, cells, fromId, toId));
    }
    SortedSet<Long> found = new TreeSet<>();
    for (int x = cells.minX(); x <= cells.maxX(); x++) {
      for (int z = cells.minZ(); z <= cells.maxZ(); z++) {
        for (int y = cells.minY(); y <= cells.maxY(); y++) {
          HistoryCell cell = new HistoryCell(box.dimension(), x, y, z);
          db.forEach(
              IN_CELL,
              row -> {
                byte[] cubes = row.getBytes(2);
                if (cubes == null || EditedCubes.touch(cubes, cell, box)) {
                  found.add(row.getLong(1));
                }
              },
              cell.dimension(),
              x,
              z,
              y,
              fromId,
              toId,
              chunkMask(cell, box));
        }
      }
    }
    return found;
  }

  private static long chunkMask(HistoryCell cell, Box box) {
    long mask = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      int x = cell.x() << 2 | i >> 4;
      int z = cell.z() << 2 | (i >> 2 & 3);
      int y = cell.y() << 2 | (i & 3);
      ChunkPos chunk = new ChunkPos(cell.dimension(), x, y, z);
      mask |= Cells.touch(box, chunk) ? HistoryCell.bit(chunk) : 0;
    }
    return mask;
  }
}
