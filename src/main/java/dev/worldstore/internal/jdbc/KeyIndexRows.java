package dev.worldstore.internal.jdbc;

import java.util.Collection;
import java.util.List;

/** The index of record history: which rows of its logs have entries under which keys. */
final class KeyIndexRows {
  private static final SqlTable TABLE = SqlTable.KEY_INDEX;
  private static final Select SEGMENTS =
      new Select("segment", TABLE, "key = ? AND segment BETWEEN ? AND ? ORDER BY segment");

  private KeyIndexRows() {}

  static void put(Session db, long segment, Collection<Long> keys) {
    List<Object[]> rows = rows(segment, keys);
    db.upsert(TABLE, rows.size(), rows::get);
  }

  static void delete(Session db, long segment, Collection<Long> keys) {
    db.delete(TABLE, rows(segment, keys));
  }

  static List<Long> segments(Session db, long key, long fromId, long toId) {
    return db.list(SEGMENTS, row -> row.getLong(1), key, fromId, toId);
  }

  private static List<Object[]> rows(long segment, Collection<Long> keys) {
    return keys.stream().map(key -> new Object[] {key, segment}).toList();
  }
}
