package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Two ways to pack one of the store's tables, each a step that is run until it returns false. Rows
 * are copied as they stand, with their checksums, so damage is neither hidden nor spread.
 */
final class TableRewrite {
  private static final int ROWS_A_STEP = 2000;
  private static final long BYTES_A_STEP = 1 << 20;

  /** The rows of one step: how many, and the keys of the first and the last. */
  private record Range(int rows, List<Object> first, List<Object> last) {}

  private final String name;
  private final List<String> columns = new ArrayList<>();
  private final List<String> key;
  private final boolean rowsApartFromKeys;
  private final String size;

  TableRewrite(Session db, Schema.Item table) {
    name = table.name();
    SortedMap<Integer, String> keyColumns = new TreeMap<>();
    List<String> lengths = new ArrayList<>(List.of("0"));
    db.list(
        "PRAGMA main.table_info(" + name + ")",
        row -> {
          String column = row.getString("name");
          if (!column.matches("\\w+")) {
            throw new WorldStoreException.Damaged("The table " + name + " has another definition");
          }
          keyColumns.put(row.getInt("pk"), column);
          lengths.add("coalesce(octet_length(" + column + "), 0)");
          return columns.add(column);
        });
    key = List.copyOf(keyColumns.tailMap(1).values());
    size = String.join(" + ", lengths);
    rowsApartFromKeys =
        !table.sql().contains("WITHOUT ROWID") && !table.sql().contains("INTEGER PRIMARY KEY");
  }

  String name() {
    return name;
  }

  /** Returns whether the rows lie in order of their coming, with the keys in an index. */
  boolean hasRowsApartFromKeys() {
    return rowsApartFromKeys;
  }

  /** Returns the b-tree that is ordered by the key. */
  String keyTree() {
    return rowsApartFromKeys ? "sqlite_autoindex_" + name + "_1" : name;
  }

  /**
   * Takes a range of keys out and puts it back in order, which leaves its pages nine tenths full.
   */
  Predicate<Session> inKeyOrder() {
    String keys = String.join(", ", key);
    String all = (rowsApartFromKeys ? "rowid, " : "") + String.join(", ", columns);
    String within = " WHERE (" + keys + ") BETWEEN " + marks(key) + " AND " + marks(key);
    List<Object> after = new ArrayList<>();
    return db -> {
      Range range = next(db, key, after);
      if (range == null) {
        return false;
      }
      List<Object> bounds = new ArrayList<>(range.first);
      bounds.addAll(range.last);
      db.update(
          "CREATE TEMP TABLE moving ("
              + (rowsApartFromKeys ? "old_rowid, " : "")
              + String.join(", ", columns)
              + ")");
      int copied =
          db.update(
              "INSERT INTO temp.moving SELECT "
                  + all
                  + " FROM main."
                  + name
                  + within
                  + " ORDER BY "
                  + keys,
              bounds.toArray());
      int deleted = db.update("DELETE FROM main." + name + within, bounds.toArray());
      if (copied != range.rows || deleted != range.rows) {
        throw new WorldStoreException.Damaged(
            "The keys of the table " + name + " are out of order");
      }
      db.update("INSERT INTO main." + name + " (" + all + ") SELECT * FROM temp.moving");
      db.update("DROP TABLE temp.moving");
      return true;
    };
  }

  /** Moves the oldest rows behind the newest, where they fill the pages that they have left. */
  Predicate<Session> toTheEnd() {
    List<Object> after = new ArrayList<>();
    long[] end = {0};
    return db -> {
      long highest = db.number("SELECT max(rowid) FROM main." + name);
      end[0] = after.isEmpty() ? highest : end[0];
      Range range = next(db, List.of("rowid"), after);
      if (range == null) {
        return false;
      }
      long first = ((Number) range.first.get(0)).longValue();
      long last = Math.min(end[0], ((Number) range.last.get(0)).longValue());
      // The store never makes such ids, and adding to them could overflow.
      if (first < 1 || highest > Long.MAX_VALUE / 4) {
        return false;
      }
      db.update(
          "UPDATE main." + name + " SET rowid = rowid + ? WHERE rowid BETWEEN ? AND ?",
          highest + 1 - first,
          first,
          last);
      return last < end[0];
    };
  }

  /** Returns the rows that follow {@code after}, or the first if it is empty, and moves it on. */
  private @Nullable Range next(Session db, List<String> order, List<Object> after) {
    String keys = String.join(", ", order);
    List<List<Object>> rows =
        db.list(
            "SELECT "
                + size
                + ", "
                + keys
                + " FROM main."
                + name
                + (after.isEmpty() ? "" : " WHERE (" + keys + ") > " + marks(order))
                + " ORDER BY "
                + keys
                + " LIMIT "
                + ROWS_A_STEP,
            row -> values(row, order.size() + 1),
            after.toArray());
    int count = 0;
    for (long bytes = 0; count < rows.size() && bytes < BYTES_A_STEP; count++) {
      bytes += ((Number) rows.get(count).remove(0)).longValue();
    }
    if (count == 0) {
      return null;
    }
    after.clear();
    after.addAll(rows.get(count - 1));
    return new Range(count, rows.get(0), rows.get(count - 1));
  }

  private static List<Object> values(ResultSet row, int count) throws SQLException {
    List<Object> values = new ArrayList<>(count);
    for (int i = 1; i <= count; i++) {
      values.add(row.getObject(i));
    }
    return values;
  }

  private static String marks(List<String> columns) {
    return "(" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
  }
}
