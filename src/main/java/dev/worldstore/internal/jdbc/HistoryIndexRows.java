package dev.worldstore.internal.jdbc;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.EditedCubes;
import dev.worldstore.internal.storage.HistoryCell;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The history index: which segments of the edit log have edits where. */
final class HistoryIndexRows {
  /** Past this many cells, one pass over a slab of the index beats a search for each. */
  private static final int CELLS_SEARCHED = 512;

  private static final String CELL = "dimension = ? AND cell_x = ? AND cell_z = ? AND cell_y = ?";
  private static final BulkStatement PUT =
      new BulkStatement(
          "INSERT INTO journal_cells (dimension, cell_x, cell_z, cell_y, segment, chunks, spots) VALUES ",
          "(?,?,?,?,?,?,?)",
          " ON CONFLICT (dimension, cell_x, cell_z, cell_y, segment) DO UPDATE"
              + " SET chunks = excluded.chunks, spots = excluded.spots");

  private HistoryIndexRows() {}

  static void put(Session db, long id, List<CellRow> rows) {
    PUT.update(
        db,
        rows.size(),
        (statement, at, i) -> {
          bind(statement, at, rows.get(i).cell());
          statement.setLong(at + 4, id);
          statement.setLong(at + 5, rows.get(i).chunks());
          statement.setBytes(at + 6, rows.get(i).cubes());
        });
  }

  static void delete(Session db, long id, @Nullable Collection<HistoryCell> cells) {
    if (cells == null) {
      db.update("DELETE FROM journal_cells WHERE segment = ?", id);
      return;
    }
    String sql = "DELETE FROM journal_cells WHERE " + CELL + " AND segment = ?";
    cells.forEach(cell -> db.update(sql, cell.dimension(), cell.x(), cell.z(), cell.y(), id));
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
      return new TreeSet<>(inSlab(db, cells, fromId, toId));
    }
    SortedSet<Long> found = new TreeSet<>();
    for (int x = cells.minX(); x <= cells.maxX(); x++) {
      for (int z = cells.minZ(); z <= cells.maxZ(); z++) {
        for (int y = cells.minY(); y <= cells.maxY(); y++) {
          HistoryCell cell = new HistoryCell(box.dimension(), x, y, z);
          db.call(() -> found.addAll(inCell(db, cell, box, fromId, toId)));
        }
      }
    }
    return found;
  }

  private static List<Long> inCell(Session db, HistoryCell cell, Box box, long fromId, long toId)
      throws SQLException {
    PreparedStatement statement =
        db.prepared(
            "SELECT segment, spots FROM journal_cells WHERE "
                + CELL
                + " AND segment BETWEEN ? AND ? AND (chunks & ?) <> 0");
    bind(statement, 1, cell);
    statement.setLong(5, fromId);
    statement.setLong(6, toId);
    statement.setLong(7, chunkMask(cell, box));
    List<Long> found = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        byte[] spots = rows.getBytes(2);
        if (spots == null || EditedCubes.touch(spots, cell, box)) {
          found.add(rows.getLong(1));
        }
      }
    }
    return found;
  }

  private static List<Long> inSlab(Session db, Box cells, long fromId, long toId) {
    return db.list(
        "SELECT DISTINCT segment FROM journal_cells WHERE dimension = ? AND cell_x BETWEEN ? AND ?"
            + " AND cell_z BETWEEN ? AND ? AND cell_y BETWEEN ? AND ? AND segment BETWEEN ? AND ?",
        row -> row.getLong(1),
        cells.dimension(),
        cells.minX(),
        cells.maxX(),
        cells.minZ(),
        cells.maxZ(),
        cells.minY(),
        cells.maxY(),
        fromId,
        toId);
  }

  /** Steps from one dimension to the next, so that it reads one row of each. */
  static List<Integer> dimensions(Session db) {
    List<Integer> found = new ArrayList<>();
    for (long after = Long.MIN_VALUE; ; ) {
      Long next =
          db.first(
              "SELECT dimension FROM journal_cells WHERE dimension > ? ORDER BY dimension LIMIT 1",
              row -> row.getLong(1),
              after);
      if (next == null) {
        return found;
      }
      found.add(next.intValue());
      after = next;
    }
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

  private static void bind(PreparedStatement statement, int at, HistoryCell cell)
      throws SQLException {
    statement.setInt(at, cell.dimension());
    statement.setInt(at + 1, cell.x());
    statement.setInt(at + 2, cell.z());
    statement.setInt(at + 3, cell.y());
  }
}
