package dev.worldstore.internal.jdbc;

import static dev.worldstore.internal.jdbc.generated.Tables.JOURNAL_CELLS;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Field;
import org.jooq.Query;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The statements on ranges of chunks and of the journal, built with jOOQ. */
final class RangeQueries {
  private RangeQueries() {}

  /** Returns a column that several tables have. */
  private static Field<Long> number(String name) {
    return DSL.field(DSL.name(name), Long.class);
  }

  static List<ChunkPos> chunkKeys(
      Session db, ChunkTable kind, @Nullable ChunkPos after, int limit) {
    Table<?> table =
        Jooq.table(
            switch (kind) {
              case EDITS -> SqlTable.EDITS;
              case STORED -> SqlTable.CHUNKS;
              case ATTACHED, POSITIONED -> SqlTable.RECORDS;
            });
    var key = DSL.row(number("dimension"), number("chunk_x"), number("chunk_z"), number("chunk_y"));
    Query page =
        db.jooq()
            .sql()
            .selectDistinct(key.fields())
            .from(table)
            // The index of records by chunk leaves out those that have no position.
            .where(db.jooq().inWorld(table), number("dimension").isNotNull())
            .and(kind == ChunkTable.ATTACHED ? number("attached").eq(1L) : DSL.noCondition())
            .and(
                after == null
                    ? DSL.noCondition()
                    : key.gt(
                        (long) after.dimension(),
                        (long) after.x(),
                        (long) after.z(),
                        (long) after.y()))
            .orderBy(key.fields())
            .limit(limit);
    List<ChunkPos> keys = Jooq.list(db, page, ChunkRows::readKey);
    ChunkPos previous = after;
    for (ChunkPos chunk : keys) {
      if (previous != null && previous.compareTo(chunk) >= 0) {
        throw new WorldStoreException.Damaged("The index of chunks is out of order at " + chunk);
      }
      previous = chunk;
    }
    return keys;
  }

  /** Returns the segments that the history index lists in a box of cells. */
  static List<Long> segmentsInCells(Session db, Box cells, long fromId, long toId) {
    Query segments =
        db.jooq()
            .sql()
            .selectDistinct(JOURNAL_CELLS.SEGMENT)
            .from(JOURNAL_CELLS)
            .where(
                db.jooq().inWorld(JOURNAL_CELLS),
                JOURNAL_CELLS.DIMENSION.eq((long) cells.dimension()),
                JOURNAL_CELLS.CELL_X.between((long) cells.minX(), (long) cells.maxX()),
                JOURNAL_CELLS.CELL_Z.between((long) cells.minZ(), (long) cells.maxZ()),
                JOURNAL_CELLS.CELL_Y.between((long) cells.minY(), (long) cells.maxY()),
                JOURNAL_CELLS.SEGMENT.between(fromId, toId));
    return Jooq.list(db, segments, row -> row.getLong(1));
  }

  /** Steps from one dimension of the history index to the next, and so reads one row of each. */
  static List<Integer> indexedDimensions(Session db) {
    List<Integer> found = new ArrayList<>();
    for (long after = Long.MIN_VALUE; ; ) {
      Query first =
          db.jooq()
              .select(JOURNAL_CELLS, JOURNAL_CELLS.DIMENSION)
              .and(JOURNAL_CELLS.DIMENSION.gt(after))
              .orderBy(JOURNAL_CELLS.DIMENSION)
              .limit(1);
      List<Long> next = Jooq.list(db, first, row -> row.getLong(1));
      if (next.isEmpty()) {
        return found;
      }
      after = next.get(0);
      found.add((int) after);
    }
  }

  static void unindexEverywhere(Session db, long segment) {
    Jooq.update(db, db.jooq().delete(JOURNAL_CELLS, JOURNAL_CELLS.SEGMENT.eq(segment)));
  }

  static void clear(Session db, SqlTable table) {
    Jooq.update(db, db.jooq().delete(Jooq.table(table), DSL.noCondition()));
  }
}
