package dev.worldstore.internal.sql;

import dev.worldstore.World;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands the answer to a user's query over in the types that {@link World.Rows} promises. */
public final class QueryRows {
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
      List<@Nullable Object> values = new ArrayList<>(names.size());
      for (int i = 1; i <= names.size(); i++) {
        values.add(value(result, i));
      }
      if (!rows.row(values)) {
        return -1;
      }
    }
    return count;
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
    return value == null || value instanceof Long || value instanceof byte[]
        ? value
        : result.getString(column);
  }
}
