package dev.worldstore.internal.jdbc;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.storage.PointTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The table of save points. */
final class PointRows implements PointTable {
  private static final int PAGE_BYTES = 2 << 20;
  private static final Select KEYS =
      new Select(
          "key, length(data), checksum",
          SqlTable.SAVE_POINTS,
          "point = ? AND key > ? ORDER BY key LIMIT " + PAGE_KEYS);
  private static final Select BYTES =
      new Select("coalesce(sum(length(key) + length(data)), 0)", SqlTable.SAVE_POINTS, "point = ?");

  private final Session db;

  PointRows(Session db) {
    this.db = db;
  }

  @Override
  public List<Key> keys(long point, String after) {
    return db.list(
        KEYS,
        row -> new Key(point, Checksums.text(row, 1), row.getInt(2), row.getInt(3)),
        point,
        after);
  }

  @Override
  public List<PointItem> page(List<Key> keys) {
    int count = 0;
    for (long bytes = 0; count < keys.size() && bytes < PAGE_BYTES; count++) {
      bytes += keys.get(count).bytes();
    }
    PointItem[] items = new PointItem[count];
    db.lookUp(
        Dialect.Lookup.POINT_ROWS,
        count,
        i -> new Object[] {keys.get(i).point(), keys.get(i).key()},
        (i, row) -> {
          items[i] = read(keys.get(i).point(), keys.get(i).key(), row, 1);
          return true;
        });
    if (Arrays.asList(items).contains(null)) {
      throw new WorldStoreException.Damaged("A row of a save point is missing");
    }
    return List.of(items);
  }

  /** Reads the checksum, which is in column {@code first}, and the data. */
  static PointItem read(long point, String key, ResultSet row, int first) throws SQLException {
    byte[] data = Checksums.blob(row, first + 1);
    Supplier<String> what = () -> "The row '" + key + "' of save point " + point;
    Checksums.check(row.getLong(first), Checksums.of(data, point), what);
    PointItem item = PointCodec.decode(data);
    if (!item.key().equals(key)) {
      throw new WorldStoreException.Damaged(what.get() + " holds something else");
    }
    return item;
  }

  @Override
  public List<Key> find(long point, List<String> keys) {
    SortedMap<Integer, Key> found = new TreeMap<>();
    db.lookUp(
        Dialect.Lookup.POINT_KEYS,
        keys.size(),
        i -> new Object[] {point, keys.get(i)},
        (i, row) -> {
          found.put(i, new Key(point, keys.get(i), row.getInt(2), row.getInt(1)));
          return true;
        });
    return List.copyOf(found.values());
  }

  /** A row is read only if it has the item's checksum. */
  @Override
  public List<Match> compare(long point, List<PointItem> items) {
    List<String> keys = items.stream().map(PointItem::key).toList();
    Map<String, Key> rows = new HashMap<>();
    find(point, keys).forEach(row -> rows.put(row.key(), row));
    List<Match> matches = new ArrayList<>();
    List<Integer> alike = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Key row = rows.get(keys.get(i));
      matches.add(row == null ? Match.NO_ROW : Match.DIFFERENT);
      if (row != null && row.checksum() == Checksums.of(PointCodec.encode(items.get(i)), point)) {
        alike.add(i);
      }
    }
    db.lookUp(
        Dialect.Lookup.POINT_ROWS,
        alike.size(),
        i -> new Object[] {point, keys.get(alike.get(i))},
        (i, row) -> {
          if (Arrays.equals(row.getBytes(2), PointCodec.encode(items.get(alike.get(i))))) {
            matches.set(alike.get(i), Match.SAME);
          }
          return true;
        });
    return matches;
  }

  @Override
  public long bytes(long point) {
    return db.list(BYTES, row -> row.getLong(1), point).get(0);
  }

  @Override
  public void put(long point, List<PointItem> items) {
    db.upsert(
        SqlTable.SAVE_POINTS,
        items.size(),
        i -> {
          byte[] data = PointCodec.encode(items.get(i));
          return new Object[] {point, items.get(i).key(), Checksums.of(data, point), data};
        });
  }

  @Override
  public void delete(long point, List<String> keys) {
    db.delete(SqlTable.SAVE_POINTS, keys.stream().map(key -> new Object[] {point, key}).toList());
  }
}
