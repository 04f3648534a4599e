package dev.worldstore.internal.sqlite;

import static dev.worldstore.internal.jdbc.SqlTable.names;

import dev.worldstore.internal.jdbc.Dialect;
import dev.worldstore.internal.jdbc.Jooq;
import dev.worldstore.internal.jdbc.Select;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTable;
import dev.worldstore.internal.storage.RecordWrite;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The hot statements on SQLite, where many rows cross into the library in one list of VALUES. */
final class SqliteDialect implements Dialect {
  static final SqliteDialect INSTANCE = new SqliteDialect();

  /** Each statement is prepared for these numbers of rows. */
  private static final int[] SIZES = {64, 8, 1};

  private static final String SAME_COLUMN =
      " WHERE dimension = k.column2 AND chunk_x = k.column3 AND chunk_z = k.column4";

  private static final String POINT_ROW =
      "save_point_rows WHERE point = k.column2 AND key = k.column3";

  private final Map<Lookup, String[]> lookups = new ConcurrentHashMap<>();
  private final Map<SqlTable, String[]> upserts = new ConcurrentHashMap<>();

  private SqliteDialect() {}

  @Override
  public String sql(Select select) {
    return "SELECT "
        + select.columns()
        + " FROM "
        + select.table().sqlName()
        + " WHERE "
        + select.condition();
  }

  /** A key's number comes first in its row. CROSS JOIN makes the keys the outer loop. */
  private static String lookupSql(Lookup lookup, int keys) {
    return switch (lookup) {
      case EDITS ->
          select("checksum, data", keys, 4)
              + "edit_rows"
              + SAME_COLUMN
              + " AND chunk_y = k.column5";
      case CHUNK_STACKS ->
          select("chunk_y, checksum, data, saved_at, generated", keys, 5)
              + "chunk_rows"
              + SAME_COLUMN
              + " AND chunk_y BETWEEN k.column5 AND k.column6";
      case ATTACHED ->
          select("type, id, x, y, z", keys, 4)
              + "record_rows"
              + SAME_COLUMN
              + " AND chunk_y = k.column5 AND attached = 1";
      case POINT_KEYS -> select("checksum, length(data)", keys, 2) + POINT_ROW;
      case POINT_ROWS -> select("checksum, data", keys, 2) + POINT_ROW;
      case RECORDS ->
          select(names("", SqlTable.RECORDS.columns()), keys, 2)
              + "record_rows WHERE type = k.column2 AND id = k.column3";
    };
  }

  private static String select(String columns, int keys, int width) {
    StringJoiner rows = new StringJoiner(",");
    for (int number = 0; number < keys; number++) {
      rows.add("(" + number + "," + marks(width) + ")");
    }
    return "SELECT " + columns + ", k.column1 FROM (VALUES " + rows + ") k CROSS JOIN ";
  }

  private static String upsertSql(SqlTable table, int rows) {
    String row = "(" + marks(table.columns().size()) + ")";
    return "INSERT INTO "
        + table.sqlName()
        + " ("
        + names("", table.columns())
        + ") VALUES "
        + String.join(",", Collections.nCopies(rows, row))
        + " ON CONFLICT ("
        + names("", table.key())
        + ") "
        + table.onConflict();
  }

  private static String marks(int count) {
    return "?" + ",?".repeat(count - 1);
  }

  private static String[] inEachSize(IntFunction<String> sql) {
    return new String[] {sql.apply(SIZES[0]), sql.apply(SIZES[1]), sql.apply(SIZES[2])};
  }

  @Override
  public void lookUp(Session db, Lookup lookup, int count, IntFunction<Object[]> keys, Found found)
      throws SQLException {
    String[] sql = lookups.computeIfAbsent(lookup, it -> inEachSize(size -> lookupSql(it, size)));
    int done = 0;
    for (int i = 0; i < SIZES.length; i++) {
      for (; count - done >= SIZES[i]; done += SIZES[i]) {
        try (ResultSet rows = bind(db.prepared(sql[i]), keys, done, SIZES[i]).executeQuery()) {
          while (rows.next()) {
            if (!found.read(done + rows.getInt(rows.getMetaData().getColumnCount()), rows)) {
              return;
            }
          }
        }
      }
    }
  }

  @Override
  public void upsert(Session db, SqlTable table, int count, IntFunction<@Nullable Object[]> rows)
      throws SQLException {
    String[] sql = upserts.computeIfAbsent(table, it -> inEachSize(size -> upsertSql(it, size)));
    int done = 0;
    for (int i = 0; i < SIZES.length; i++) {
      for (; count - done >= SIZES[i]; done += SIZES[i]) {
        PreparedStatement statement = bind(db.prepared(sql[i]), rows, done, SIZES[i]);
        statement.executeUpdate();
        // The statement is kept, and would keep the values in memory.
        statement.clearParameters();
      }
    }
  }

  @Override
  public boolean updateRecords(Session db, List<RecordWrite> writes) throws SQLException {
    return RecordUpdates.run(db, writes);
  }

  @Override
  public void delete(Session db, SqlTable table, List<Object[]> keys) throws SQLException {
    if (keys.isEmpty()) {
      return;
    }
    PreparedStatement statement =
        db.prepared(
            "DELETE FROM "
                + table.sqlName()
                + " WHERE ("
                + names("", table.key())
                + ") = ("
                + marks(table.key().size())
                + ")");
    for (int i = 0; i < keys.size(); i++) {
      bind(statement, keys::get, i, 1).executeUpdate();
    }
  }

  private static PreparedStatement bind(
      PreparedStatement statement, IntFunction<@Nullable Object[]> rows, int first, int count)
      throws SQLException {
    int parameter = 1;
    for (int row = first; row < first + count; row++) {
      for (Object value : rows.apply(row)) {
        statement.setObject(parameter++, value);
      }
    }
    return statement;
  }

  @Override
  public Jooq jooq() {
    return Rendering.JOOQ;
  }

  /** Puts off loading jOOQ until a query needs it. A file holds one world. */
  private static final class Rendering {
    static final Jooq JOOQ = new Jooq(SQLDialect.SQLITE, table -> DSL.noCondition());
  }
}
