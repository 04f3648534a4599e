package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.storage.PointTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Walks, in order of key, the values at a save point of all that may have changed since. */
final class PointCursor {
  private static final int KEYS_A_PAGE = 64;

  /** The databases' order, which is by code point. */
  private static final Comparator<PointTable.Key> ORDER =
      Comparator.<PointTable.Key, RecordKey>comparing(row -> new RecordKey("", row.key()))
          .thenComparingLong(PointTable.Key::point);

  private final List<PointItem.Point> points;
  private final TreeSet<PointTable.Key> ahead = new TreeSet<>(ORDER);
  private final Set<PointTable.Key> pageEnds = new HashSet<>();
  private final List<PointTable.Key> due = new ArrayList<>();
  private @Nullable String lastKey;

  /** {@code points} are the wanted one and all later ones. */
  PointCursor(List<PointItem.Point> points) {
    this.points = points;
  }

  /**
   * Returns the next page, which is empty at the end. Each call may have a transaction of its own,
   * as long as only keys that it has returned are written in between.
   */
  List<PointItem> next(PointTable table) {
    if (lastKey == null) {
      lastKey = "";
      points.forEach(point -> readAhead(table, point.revision(), ""));
    }
    while (due.size() < KEYS_A_PAGE && !ahead.isEmpty()) {
      PointTable.Key row = ahead.first();
      ahead.remove(row);
      if (!row.key().equals(lastKey)) {
        due.add(row);
        lastKey = row.key();
      }
      if (pageEnds.remove(row)) {
        readAhead(table, row.point(), row.key());
      }
    }
    List<PointItem> page = table.page(due);
    due.subList(0, page.size()).clear();
    return page;
  }

  private void readAhead(PointTable table, long point, String after) {
    List<PointTable.Key> rows = table.keys(point, after);
    ahead.addAll(rows);
    if (rows.size() == PointTable.PAGE_KEYS) {
      pageEnds.add(rows.get(rows.size() - 1));
    }
  }
}
