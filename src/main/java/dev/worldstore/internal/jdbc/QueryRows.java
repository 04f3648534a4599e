package dev.worldstore.internal.jdbc;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands the answer to a user's query over in the types that {@link World.Rows} promises. */
public final class QueryRows {
  private static final int ROW_MIB = 32;

  private QueryRows() {}

  /** Returns the number of rows, or -1 if the receiver wants no more. */
  public static long hand(ResultSet result, World.Rows rows, boolean withColumns)
      throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(columns.getColumnLabel(i));
    }
    if (withColumns) {
      rows.columns(List.copyOf(names));
    }
    long count = 0;
    for (; result.next(); count++) {
      if (!rows.row(row(result, names.size()))) {
        return -1;
      }
    }
    return count;
  }

  private static List<@Nullable Object> row(ResultSet result, int columns) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(columns);
    long size = 0;
    for (int i = 1; i <= columns; i++) {
      Object value = value(result, i);
      size += value instanceof byte[] blob ? blob.length : 0;
      size += value instanceof String text ? text.length() : 0;
      if (size > ROW_MIB << 20) {
        throw new WorldStoreException.LimitExceeded(
            "The query makes a row of more than " + ROW_MIB + " MiB");
      }
      values.add(value);
    }
    return values;
  }

  private static @Nullable Object value(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof Integer
        || value instanceof Short
        || (value instanceof BigDecimal exact
            && exact.scale() <= 0
            && exact.precision() - exact.scale() < 19)) {
      return ((Number) value).longValue();
    }
    if (value instanceof Boolean yes) {
      return yes ? 1L : 0L;
    }
    if (value instanceof Number number && !(value instanceof Long)) {
      return number.doubleValue();
    }
    return value == null
            || value instanceof Long
            || value instanceof String
            || value instanceof byte[]
        ? value
        : result.getString(column);
  }
}
