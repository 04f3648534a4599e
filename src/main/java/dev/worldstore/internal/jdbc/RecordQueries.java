package dev.worldstore.internal.jdbc;

import static dev.worldstore.internal.jdbc.generated.Tables.RECORD_KEYS;
import static dev.worldstore.internal.jdbc.generated.Tables.RECORD_ROWS;

import dev.worldstore.Box;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.RecordQuery;
import java.util.List;
import java.util.stream.LongStream;
import org.jooq.Condition;
import org.jooq.Query;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The queries for records, built with jOOQ. */
final class RecordQueries {
  private static final int MAX_LISTED_COLUMNS = 64;

  private RecordQueries() {}

  static void forEach(Session db, RecordQuery query, Session.RowAction action) {
    Query select = select(db.jooq(), query);
    db.forEach(select.getSQL(), action, select.getBindValues().toArray());
  }

  static long count(Session db, String type) {
    Query count = db.jooq().select(RECORD_ROWS, DSL.count()).and(RECORD_ROWS.TYPE.eq(type));
    return Jooq.list(db, count, row -> row.getLong(1)).get(0);
  }

  /** Returns a page of the keys, from the primary key's index alone. */
  static List<RecordKey> keys(Session db, @Nullable RecordKey after, int limit) {
    Query page =
        db.jooq()
            .select(RECORD_ROWS, RECORD_ROWS.TYPE, RECORD_ROWS.ID)
            .and(after == null ? DSL.noCondition() : after(after))
            .orderBy(RECORD_ROWS.TYPE, RECORD_ROWS.ID)
            .limit(limit);
    return Jooq.list(db, page, RecordRows::readKey);
  }

  private static Condition after(RecordKey key) {
    return DSL.row(RECORD_ROWS.TYPE, RECORD_ROWS.ID).gt(key.type(), key.id());
  }

  private static Query select(Jooq sql, RecordQuery query) {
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
                  sql.select(RECORD_ROWS, RECORD_ROWS.fields())
                      .and(listed)
                      .limit(DSL.inline(1))
                      .asTable(RECORD_ROWS.getName()));
      return sql.sql()
          .select(RECORD_ROWS.fields())
          .from(RECORD_KEYS)
          .crossJoin(rows)
          .where(
              sql.inWorld(RECORD_KEYS),
              RECORD_KEYS.TYPE.eq(type),
              RECORD_KEYS.KEY.eq(query.indexKey()))
          .and(after == null ? DSL.noCondition() : RECORD_KEYS.ID.gt(after.id()))
          .and(listed)
          .orderBy(RECORD_KEYS.ID)
          .limit(query.limit());
    }
    var select =
        sql.select(RECORD_ROWS, RECORD_ROWS.fields())
            .and(type == null ? DSL.noCondition() : RECORD_ROWS.TYPE.eq(type));
    Box box = query.box();
    RecordKey parent = query.parent();
    // With no ORDER BY, these two are planned on their own indexes and not on the primary key.
    if (box != null) {
      return select.and(within(box)).limit(query.limit());
    }
    if (parent != null) {
      select =
          select
              .and(RECORD_ROWS.PARENT_TYPE.eq(parent.type()))
              .and(RECORD_ROWS.PARENT_ID.eq(parent.id()));
      if (query.limit() == RecordQuery.WHOLE) {
        return select.limit(query.limit());
      }
    }
    if (after != null) {
      select = select.and(type != null ? RECORD_ROWS.ID.gt(after.id()) : after(after));
    }
    return select.orderBy(RECORD_ROWS.TYPE, RECORD_ROWS.ID).limit(query.limit());
  }

  static void warm(Jooq sql) {
    select(sql, RecordQuery.inBox("", Box.of(0, 0, 0, 0, 0, 0))).getSQL();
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
}
