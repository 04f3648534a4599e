package dev.worldstore.internal.storage;

import dev.worldstore.internal.format.PointItem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The rows of the save points, within one transaction.
 *
 * <p>A point's rows hold the old values of what changed between it and the next point, or the
 * present for the newest. So the value of a key at a point is that of its first row from this point
 * on, and the present one if it has none.
 */
public interface PointTable {
  /** The number whose rows are the list of points and their thumbnails. */
  long LIST = 0;

  /** The most keys in a page. */
  int PAGE_KEYS = 256;

  /** Where a row is, and its size. */
  record Key(long point, String key, int bytes, int checksum) {}

  /** How an item compares with a point's row for its key. */
  enum Match {
    NO_ROW,
    SAME,
    DIFFERENT
  }

  /** Returns a page of a point's keys after one, in order of code points. */
  List<Key> keys(long point, String after);

  /** Returns the items of the first keys of a list: at least one, and as many as fit in a page. */
  List<PointItem> page(List<Key> keys);

  /** Returns those of the keys that a point has, in the order asked. */
  List<Key> find(long point, List<String> keys);

  List<Match> compare(long point, List<PointItem> items);

  /** Returns the size of a point's rows. */
  long bytes(long point);

  /** Adds or replaces rows. Only a writer's transaction may, and no key may come twice. */
  void put(long point, List<PointItem> items);

  void delete(long point, List<String> keys);

  /** Shows the items of some keys a page at a time. */
  default void forEachPage(List<Key> keys, Consumer<List<PointItem>> action) {
    for (int next = 0; next < keys.size(); ) {
      List<PointItem> page = page(keys.subList(next, keys.size()));
      next += page.size();
      action.accept(page);
    }
  }

  /** Shows all of a point's items a page at a time. The action may delete them. */
  default void forEachPage(long point, Consumer<List<PointItem>> action) {
    for (List<Key> keys = keys(point, "");
        !keys.isEmpty();
        keys = keys(point, keys.get(keys.size() - 1).key())) {
      forEachPage(keys, action);
    }
  }

  /** Returns the points, oldest first. */
  default List<PointItem.Point> list() {
    List<PointItem.Point> points = new ArrayList<>();
    for (String after = ""; ; ) {
      List<Key> keys =
          keys(LIST, after).stream()
              .filter(row -> row.key.startsWith(PointItem.Point.PREFIX))
              .toList();
      forEachPage(keys, page -> page.forEach(item -> points.add((PointItem.Point) item)));
      if (keys.size() < PAGE_KEYS) {
        points.sort(Comparator.comparingLong(PointItem.Point::revision));
        return points;
      }
      after = keys.get(keys.size() - 1).key;
    }
  }

  /** Shows every row with the number of its point, in order of number and then of key. */
  default void forEach(BiConsumer<Long, PointItem> action) {
    Stream.concat(Stream.of(LIST), list().stream().map(PointItem.Point::revision))
        .forEach(
            point -> forEachPage(point, page -> page.forEach(item -> action.accept(point, item))));
  }
}
