package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.storage.StorageReader;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds what a world holds now under the keys of a save point's items. */
public final class PresentItems {
  private PresentItems() {}

  /** Shows each item with its present value, kind by kind. Operations are left out. */
  public static void forEach(
      StorageReader db, List<PointItem> items, BiConsumer<PointItem, PointItem> thenAndNow) {
    for (PointItem.Meta meta : only(PointItem.Meta.class, items)) {
      thenAndNow.accept(meta, new PointItem.Meta(meta.name(), db.meta(meta.name())));
    }
    List<PointItem.Stored> stored = only(PointItem.Stored.class, items);
    List<ChunkData> data = db.chunks(stored.stream().map(PointItem.Stored::chunk).toList());
    for (int i = 0; i < stored.size(); i++) {
      thenAndNow.accept(stored.get(i), new PointItem.Stored(stored.get(i).chunk(), data.get(i)));
    }
    List<PointItem.Edits> edits = only(PointItem.Edits.class, items);
    List<byte[]> runs = db.edits(edits.stream().map(PointItem.Edits::chunk).toList());
    for (int i = 0; i < edits.size(); i++) {
      thenAndNow.accept(edits.get(i), new PointItem.Edits(edits.get(i).chunk(), runs.get(i)));
    }
    List<PointItem.OfRecord> records = only(PointItem.OfRecord.class, items);
    var next = records.iterator();
    db.forEachRecord(
        records.stream().map(PointItem.OfRecord::record).toList(),
        (key, now) -> thenAndNow.accept(next.next(), new PointItem.OfRecord(key, now)));
  }

  public static <T extends PointItem> List<T> only(Class<T> kind, List<PointItem> items) {
    return items.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
