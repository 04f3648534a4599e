package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.PointTable;
import dev.worldstore.internal.storage.PointTable.Match;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the save points true through one batch, by copy on write: the newest point gets the old
 * value of whatever changes, unless it has one, and loses it again when the value comes back. In a
 * world with no point it does nothing.
 */
final class PointSaver {
  private static final int HELD_BYTES = 2 << 20;

  private final StorageWriter db;
  private final PointTable table;
  private final List<PointItem> before = new ArrayList<>();
  private final List<PointItem> after = new ArrayList<>();
  private final List<PointItem> cut = new ArrayList<>();
  private final List<PointItem.Point> points;
  private long heldBytes;

  /** {@code points} are those before the batch, oldest first. */
  PointSaver(StorageWriter db, List<PointItem.Point> points) {
    this.db = db;
    this.points = points;
    table = db.points();
  }

  /** Call it before the item is written. */
  void meta(Effect.Meta write) {
    if (!points.isEmpty() && MetaKeys.isInSavePoints(write.key())) {
      String old = db.meta(write.key());
      if (!Objects.equals(old, write.value())) {
        changed(
            new PointItem.Meta(write.key(), old),
            new PointItem.Meta(write.key(), write.value()),
            0);
      }
    }
  }

  void edits(ChunkPos chunk, byte[] old, byte[] now) {
    if (!points.isEmpty() && !Arrays.equals(old, now)) {
      changed(new PointItem.Edits(chunk, old), new PointItem.Edits(chunk, now), old.length);
    }
  }

  void stored(ChunkPos chunk, ChunkData old, ChunkData now) {
    if (!points.isEmpty()) {
      changed(new PointItem.Stored(chunk, old), new PointItem.Stored(chunk, now), old.weight());
    }
  }

  void record(RecordKey key, @Nullable StoredRecord old, @Nullable StoredRecord now) {
    if (!points.isEmpty()) {
      changed(
          new PointItem.OfRecord(key, old), new PointItem.OfRecord(key, now), Mutation.weight(old));
    }
  }

  /** A point knows how long its log was, so only the operations that are cut need rows. */
  void cut(PointItem.Operation gone) {
    if (!points.isEmpty() && gone.index() < newest().operations()) {
      cut.add(gone);
      writeIfFull();
    }
  }

  private void changed(PointItem old, PointItem now, int bytes) {
    before.add(old);
    after.add(now);
    heldBytes += bytes;
    writeIfFull();
  }

  private void writeIfFull() {
    if (before.size() + cut.size() >= PointTable.PAGE_KEYS || heldBytes >= HELD_BYTES) {
      writeRows();
    }
  }

  private void writeRows() {
    if (!before.isEmpty() || !cut.isEmpty()) {
      long point = newest().revision();
      List<Match> matches = table.compare(point, after);
      table.put(point, where(before, matches, Match.NO_ROW));
      table.delete(point, keys(where(after, matches, Match.SAME)));
      table.put(point, where(cut, table.compare(point, cut), Match.NO_ROW));
      List.of(before, after, cut).forEach(List::clear);
      heldBytes = 0;
    }
  }

  private PointItem.Point newest() {
    return points.get(points.size() - 1);
  }

  /**
   * Saves or deletes a point if the batch ends that way, and returns the points after the batch.
   */
  List<PointItem.Point> finish(Batch.Sealed batch, Head head) {
    writeRows();
    int last = batch.changes() - 1;
    for (Effect effect : batch.effects().getOrDefault(last, List.of())) {
      if (effect instanceof Effect.OnPoint write) {
        delete(write.name());
        if (write instanceof Effect.SavePoint save) {
          add(save, batch.stamps().time(last), head);
        }
        return table.list();
      }
    }
    return points;
  }

  private void add(Effect.SavePoint save, long time, Head head) {
    List<PointItem> entries = new ArrayList<>();
    entries.add(
        new PointItem.Point(
            save.name(),
            head.revision(),
            time,
            head.mark().contentHash(),
            head.counts().operations()));
    if (save.thumbnail().length > 0) {
      entries.add(new PointItem.Thumbnail(save.name(), save.thumbnail()));
    }
    table.put(PointTable.LIST, entries);
  }

  private void delete(String name) {
    int place = points.stream().map(PointItem.Point::name).toList().indexOf(name);
    if (place < 0) {
      return;
    }
    long point = points.get(place).revision();
    if (place > 0) {
      table.forEachPage(
          point,
          page -> merge(page, points.get(place - 1), points.subList(place + 1, points.size())));
    }
    for (var rows = table.keys(point, "");
        !rows.isEmpty();
        rows = table.keys(point, rows.get(rows.size() - 1).key())) {
      table.delete(point, rows.stream().map(PointTable.Key::key).toList());
    }
    table.delete(
        PointTable.LIST, List.of(PointItem.Point.PREFIX + name, PointItem.Thumbnail.PREFIX + name));
  }

  /** Hands a deleted point's items to the point before it, whose own rows are older and so win. */
  private void merge(List<PointItem> items, PointItem.Point into, List<PointItem.Point> later) {
    List<PointTable.Key> own = table.find(into.revision(), keys(items));
    Set<String> taken = new HashSet<>();
    own.forEach(row -> taken.add(row.key()));
    table.put(
        into.revision(),
        items.stream()
            .filter(item -> !taken.contains(item.key()))
            .filter(
                item ->
                    !(item instanceof PointItem.Operation gone) || gone.index() < into.operations())
            .toList());
    table.forEachPage(own, page -> table.delete(into.revision(), sameAtNext(page, later)));
  }

  /** Returns the keys of the items that have the same value at the next point, or else now. */
  private List<String> sameAtNext(List<PointItem> items, List<PointItem.Point> later) {
    List<String> same = new ArrayList<>();
    List<PointItem> open =
        items.stream().filter(item -> !(item instanceof PointItem.Operation)).toList();
    for (PointItem.Point point : later) {
      List<Match> matches = table.compare(point.revision(), open);
      same.addAll(keys(where(open, matches, Match.SAME)));
      open = where(open, matches, Match.NO_ROW);
    }
    PresentItems.forEach(
        db,
        open,
        (then, now) -> {
          if (Arrays.equals(PointCodec.encode(then), PointCodec.encode(now))) {
            same.add(then.key());
          }
        });
    return same;
  }

  private static List<PointItem> where(List<PointItem> items, List<Match> matches, Match wanted) {
    return IntStream.range(0, items.size())
        .filter(i -> matches.get(i) == wanted)
        .mapToObj(items::get)
        .toList();
  }

  private static List<String> keys(List<PointItem> items) {
    return items.stream().map(PointItem::key).toList();
  }
}
