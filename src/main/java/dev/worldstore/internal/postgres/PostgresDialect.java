package dev.worldstore.internal.postgres;

import static dev.worldstore.internal.jdbc.SqlTable.names;

import dev.worldstore.internal.jdbc.Dialect;
import dev.worldstore.internal.jdbc.Jooq;
import dev.worldstore.internal.jdbc.Select;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTable;
import dev.worldstore.internal.jdbc.SqlTable.Column;
import dev.worldstore.internal.storage.StorageReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The hot statements on PostgreSQL. A page of rows travels as one array for each column, so it
 * costs one round trip.
 *
 * <p>The tables hold all worlds. Each statement confines itself to the one that its transaction has
 * entered, which is also the default of the column {@code world}.
 */
final class PostgresDialect implements Dialect {
  static final PostgresDialect INSTANCE = new PostgresDialect(Set.of());

  /** Reads a database that has not been upgraded yet. */
  static final PostgresDialect FORMAT_1 = new PostgresDialect(Format1.LACKS);

  private static final int PAGE_ROWS = 1024;
  private static final int PAGE_BYTES = 2 << 20;
  private static final String IN_WORLD = "world = worldstore.current_world()";
  private static final String SAME_COLUMN =
      "dimension = k.dimension AND chunk_x = k.chunk_x AND chunk_z = k.chunk_z";
  private static final List<Column> CHUNK = SqlTable.CHUNKS.key();
  private static final List<Column> STACK =
      Stream.concat(CHUNK.stream(), Stream.of(new Column("highest_y", SqlTable.Type.INTEGER)))
          .toList();

  private static final Map<SqlTable, String> UPSERTS = new ConcurrentHashMap<>();

  private static final String EDITS =
      "SELECT checksum, data, n FROM "
          + matches(CHUNK, "*", SqlTable.EDITS, SAME_COLUMN + " AND chunk_y = k.chunk_y");
  private static final String CHUNK_STACKS =
      "SELECT found.chunk_y, checksum, data, saved_at, generated, n FROM "
          + matches(
              STACK,
              "*",
              SqlTable.CHUNKS,
              SAME_COLUMN + " AND chunk_y BETWEEN k.chunk_y AND k.highest_y");
  private static final String ATTACHED =
      "SELECT type, id, x, y, z, n FROM "
          + matches(
              CHUNK,
              "*",
              SqlTable.RECORDS,
              SAME_COLUMN + " AND chunk_y = k.chunk_y AND attached = 1");

  private static final String POINT_ROW =
      matches(
          SqlTable.SAVE_POINTS.key(), "*", SqlTable.SAVE_POINTS, "point = k.point AND key = k.key");

  /** The driver holds a whole answer in memory, so the server ends the page. */
  private static final String RECORDS =
      """
      SELECT %s, n FROM (
        SELECT found.*, n, sum(size) OVER (ORDER BY n) - size AS bytes_before FROM %s) page
      WHERE bytes_before < %s ORDER BY n"""
          .formatted(
              names("", SqlTable.RECORDS.columns()),
              matches(
                  SqlTable.RECORDS.key(),
                  "*, coalesce(octet_length(data), octet_length(bytes), 0)"
                      + " + coalesce(octet_length(index_keys), 0) AS size",
                  SqlTable.RECORDS,
                  "type = k.type AND id = k.id"),
              StorageReader.RECORD_PAGE_BYTES);

  private final Set<SqlTable> lacking;

  private PostgresDialect(Set<SqlTable> lacking) {
    this.lacking = lacking;
  }

  boolean has(SqlTable table) {
    return !lacking.contains(table);
  }

  private String from(SqlTable table) {
    return has(table) ? table.sqlName() : Format1.standIn(table);
  }

  /**
   * Returns a FROM clause that pairs each key {@code k}, numbered {@code n} from 1, with the rows
   * {@code found} for it. OFFSET 0 makes the planner look each key up, whatever its statistics say.
   */
  private static String matches(
      List<Column> key, String columns, SqlTable table, String condition) {
    return "%s WITH ORDINALITY k(%s, n), LATERAL (SELECT %s FROM %s WHERE %s AND %s OFFSET 0) found"
        .formatted(unnest(key), names("", key), columns, table.sqlName(), IN_WORLD, condition);
  }

  static String typeOf(Column column) {
    return switch (column.type()) {
      case INTEGER -> "bigint";
      case REAL -> "float8";
      case TEXT -> "text";
      case BLOB -> "bytea";
    };
  }

  private static String unnest(List<Column> columns) {
    return columns.stream()
        .map(column -> "?::" + typeOf(column) + "[]")
        .collect(Collectors.joining(", ", "unnest(", ")"));
  }

  @Override
  public String sql(Select select) {
    return "SELECT %s FROM %s WHERE %s AND %s"
        .formatted(select.columns(), from(select.table()), IN_WORLD, select.condition());
  }

  @Override
  public void lookUp(Session db, Lookup lookup, int count, IntFunction<Object[]> keys, Found found)
      throws SQLException {
    if (!has(SqlTable.SAVE_POINTS)
        && (lookup == Lookup.POINT_KEYS || lookup == Lookup.POINT_ROWS)) {
      return;
    }
    String sql =
        switch (lookup) {
          case EDITS -> EDITS;
          case CHUNK_STACKS -> CHUNK_STACKS;
          case ATTACHED -> ATTACHED;
          case POINT_KEYS -> "SELECT checksum, length(data), n FROM " + POINT_ROW;
          case POINT_ROWS -> "SELECT checksum, data, n FROM " + POINT_ROW;
          case RECORDS -> RECORDS;
        };
    List<Column> key =
        switch (lookup) {
          case EDITS, ATTACHED -> CHUNK;
          case CHUNK_STACKS -> STACK;
          case POINT_KEYS, POINT_ROWS -> SqlTable.SAVE_POINTS.key();
          case RECORDS -> SqlTable.RECORDS.key();
        };
    for (int first = 0; first < count; ) {
      Page page = page(key, first, count, keys);
      try (ResultSet rows = Session.bind(db.prepared(sql), page.arrays.toArray()).executeQuery()) {
        while (rows.next()) {
          if (!found.read(first + rows.getInt("n") - 1, rows)) {
            return;
          }
        }
      }
      first = page.end;
    }
  }

  @Override
  public void upsert(Session db, SqlTable table, int count, IntFunction<@Nullable Object[]> rows)
      throws SQLException {
    update(
        db,
        UPSERTS.computeIfAbsent(table, PostgresDialect::upsertInto),
        table.columns(),
        count,
        rows);
  }

  private static String upsertInto(SqlTable table) {
    return "INSERT INTO %1$s (%2$s) SELECT * FROM %3$s ON CONFLICT ON CONSTRAINT %1$s_pkey %4$s"
        .formatted(
            table.sqlName(),
            names("", table.columns()),
            unnest(table.columns()),
            table.onConflict());
  }

  @Override
  public void delete(Session db, SqlTable table, List<Object[]> keys) throws SQLException {
    if (keys.isEmpty()) {
      return;
    }
    String sameKey = "(%s) = (%s)".formatted(names("", table.key()), names("k.", table.key()));
    String sql =
        "DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT found.ctid FROM %s))"
            .formatted(table.sqlName(), matches(table.key(), "ctid", table, sameKey));
    update(db, sql, table.key(), keys.size(), keys::get);
  }

  private static void update(
      Session db,
      String sql,
      List<Column> columns,
      int count,
      IntFunction<@Nullable Object[]> rows) {
    for (int first = 0; first < count; ) {
      Page page = page(columns, first, count, rows);
      ((PipelinedSession) db).defer(sql, page.bytes, page.arrays.toArray());
      first = page.end;
    }
  }

  /** The rows before {@code end}, as an array for each column. */
  private record Page(List<Object> arrays, long bytes, int end) {}

  /** Returns as many rows as fit in a page, from {@code first} on. */
  private static Page page(
      List<Column> columns, int first, int count, IntFunction<@Nullable Object[]> rows) {
    List<@Nullable Object[]> page = new ArrayList<>();
    long bytes = 0;
    while (first + page.size() < count && page.size() < PAGE_ROWS && bytes < PAGE_BYTES) {
      @Nullable Object[] row = rows.apply(first + page.size());
      page.add(row);
      for (Object value : row) {
        bytes +=
            value instanceof byte[] blob
                ? blob.length
                : value instanceof String text ? text.length() : 0;
      }
    }
    List<Object> arrays = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      arrays.add(array(columns.get(column).type(), page, column));
    }
    return new Page(arrays, bytes, first + page.size());
  }

  /** The driver goes by the array's class. */
  private static Object array(SqlTable.Type type, List<@Nullable Object[]> page, int column) {
    @Nullable Object[] array =
        switch (type) {
          case INTEGER -> new Long[page.size()];
          case REAL -> new Double[page.size()];
          case TEXT -> new String[page.size()];
          case BLOB -> new byte[page.size()][];
        };
    for (int row = 0; row < array.length; row++) {
      Object value = page.get(row)[column];
      array[row] = value instanceof Integer number ? Long.valueOf(number.longValue()) : value;
    }
    return array;
  }

  @Override
  public Jooq jooq() {
    return Rendering.JOOQ;
  }

  /** Puts off loading jOOQ until a query needs it. */
  private static final class Rendering {
    static final Jooq JOOQ =
        new Jooq(
            SQLDialect.POSTGRES,
            table ->
                DSL.field(DSL.name(table.getName(), "world"))
                    .eq(DSL.field("worldstore.current_world()")));
  }
}
