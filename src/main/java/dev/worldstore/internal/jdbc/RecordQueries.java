package dev.worldstore.internal.jdbc;

import static dev.worldstore.internal.jdbc.generated.Tables.RECORD_KEYS;
import static dev.worldstore.internal.jdbc.generated.Tables.RECORD_ROWS;

import dev.worldstore.Box;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.ResultQuery;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;

/** The queries for records, built with jOOQ. */
final class RecordQueries {
  private static final int MAX_LISTED_COLUMNS = 64;
  // A game asks this for every column that it loads, and building it took longer than running it.
  private static final String IN_COLUMN =
      "SELECT type, id, "
          + RecordRows.VALUES
          + " FROM record_rows WHERE dimension = ? AND chunk_x = ? AND chunk_z = ?"
          + " AND x >= ? AND x < ? AND y >= ? AND y < ? AND z >= ? AND z < ?";

  private RecordQueries() {}

  static List<StoredRecord> find(Session db, RecordQuery query) {
    return db.call(
        () -> {
          try (ResultSet rows = run(db, query)) {
            List<StoredRecord> found = new ArrayList<>();
            for (long bytes = 0; found.size() < query.limit() && rows.next(); ) {
              StoredRecord record = RecordRows.read(rows);
              if (!query.matches(record)) {
                throw new WorldStoreException.Damaged(
                    "An index of records wrongly lists " + record.key());
              }
              bytes += record.value().length;
              if (bytes > Limits.ANSWER_BYTES) {
                throw new WorldStoreException.LimitExceeded(
                    "The records that match take more than 256 MiB; ask for fewer");
              }
              found.add(record);
            }
            return found;
          } catch (DataAccessException e) {
            throw Objects.requireNonNullElseGet(
                e.getCause(SQLException.class), () -> new SQLException(e));
          }
        });
  }

  private static ResultSet run(Session db, RecordQuery query) throws SQLException {
    Box box = query.box();
    if (box == null
        || query.type() != null
        || box.minX() >> 4 != box.maxX() >> 4
        || box.minZ() >> 4 != box.maxZ() >> 4) {
      return select(DSL.using(db.connection(), db.dialect().jooq()), query).fetchResultSet();
    }
    PreparedStatement statement = db.prepared(IN_COLUMN);
    statement.setInt(1, box.dimension());
    statement.setInt(2, box.minX() >> 4);
    statement.setInt(3, box.minZ() >> 4);
    statement.setDouble(4, box.minX());
    statement.setDouble(5, box.maxX() + 1.0);
    statement.setDouble(6, box.minY());
    statement.setDouble(7, box.maxY() + 1.0);
    statement.setDouble(8, box.minZ());
    statement.setDouble(9, box.maxZ() + 1.0);
    return statement.executeQuery();
  }

  private static ResultQuery<?> select(DSLContext sql, RecordQuery query) {
    String type = query.type();
    RecordKey after = query.after();
    if (query.indexKey() != null) {
      Condition listed =
          RECORD_ROWS.TYPE.eq(RECORD_KEYS.TYPE).and(RECORD_ROWS.ID.eq(RECORD_KEYS.ID));
      // Each way makes its database look the listed records up, whatever its statistics say.
      Table<?> rows =
          sql.dialect() == SQLDialect.SQLITE
              ? RECORD_ROWS
              : DSL.lateral(
                  DSL.selectFrom(RECORD_ROWS)
                      .where(listed)
                      .limit(DSL.inline(1))
                      .asTable(RECORD_ROWS.getName()));
      return sql.select(RECORD_ROWS.fields())
          .from(RECORD_KEYS)
          .crossJoin(rows)
          .where(RECORD_KEYS.TYPE.eq(type), RECORD_KEYS.KEY.eq(query.indexKey()))
          .and(after == null ? DSL.noCondition() : RECORD_KEYS.ID.gt(after.id()))
          .and(listed)
          .orderBy(RECORD_KEYS.ID)
          .limit(query.limit());
    }
    var select =
        sql.select(RECORD_ROWS.fields())
            .from(RECORD_ROWS)
            .where(type == null ? DSL.noCondition() : RECORD_ROWS.TYPE.eq(type));
    Box box = query.box();
    RecordKey parent = query.parent();
    // With no ORDER BY, these two are planned on their own indexes and not on the primary key.
    if (box != null) {
      return select.and(within(box)).limit(query.limit());
    }
    if (parent != null) {
      return select
          .and(RECORD_ROWS.PARENT_TYPE.eq(parent.type()))
          .and(RECORD_ROWS.PARENT_ID.eq(parent.id()))
          .limit(query.limit());
    }
    if (after != null) {
      select =
          select.and(
              type != null
                  ? RECORD_ROWS.ID.gt(after.id())
                  : DSL.row(RECORD_ROWS.TYPE, RECORD_ROWS.ID).gt(after.type(), after.id()));
    }
    return select.orderBy(RECORD_ROWS.TYPE, RECORD_ROWS.ID).limit(query.limit());
  }

  private static Condition within(Box box) {
    long minX = box.minX() >> 4;
    long maxX = box.maxX() >> 4;
    // Listing each x lets the index narrow z too.
    Condition alongX =
        maxX - minX < MAX_LISTED_COLUMNS
            ? RECORD_ROWS.CHUNK_X.in(LongStream.rangeClosed(minX, maxX).boxed().toList())
            : RECORD_ROWS.CHUNK_X.between(minX, maxX);
    return DSL.and(
        RECORD_ROWS.DIMENSION.eq((long) box.dimension()),
        alongX,
        RECORD_ROWS.CHUNK_Z.between((long) box.minZ() >> 4, (long) box.maxZ() >> 4),
        RECORD_ROWS.X.ge((double) box.minX()),
        RECORD_ROWS.X.lt(box.maxX() + 1.0),
        RECORD_ROWS.Y.ge((double) box.minY()),
        RECORD_ROWS.Y.lt(box.maxY() + 1.0),
        RECORD_ROWS.Z.ge((double) box.minZ()),
        RECORD_ROWS.Z.lt(box.maxZ() + 1.0));
  }

  /** Loads jOOQ, which takes about a second, with no connection held. */
  static void warm() {
    select(DSL.using(SQLDialect.SQLITE), RecordQuery.inBox("", Box.of(0, 0, 0, 0, 0, 0))).getSQL();
  }
}
