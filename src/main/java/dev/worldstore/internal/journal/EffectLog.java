package dev.worldstore.internal.journal;

import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.List;

/** Effects in order of revision: the rows of the redo, displaced and operation logs. */
public final class EffectLog {
  private static final int MERGE_BELOW_BYTES = 32 << 10;
  private static final int SEGMENT_BYTES = 256 << 10;

  /** An effect and the revision of its change. */
  public record Item(long revision, Effect effect) {}

  private EffectLog() {}

  /** Appends items, which are in order, to a log. */
  public static void append(StorageWriter db, Log log, List<Item> items) {
    if (items.isEmpty()) {
      return;
    }
    long first = items.get(0).revision;
    long last = items.get(items.size() - 1).revision;
    ByteSink out = new ByteSink(1024);
    int count = 0;
    Segment tail = db.segmentAtOrBefore(log, Long.MAX_VALUE);
    if (tail != null
        && tail.isFirstPart()
        && Compression.rawLength(tail.data(), tail.describe(log)) < MERGE_BELOW_BYTES) {
      first = tail.firstRevision();
      count = tail.items();
      out.raw(Compression.unpack(tail.data(), tail.describe(log)));
    }
    long id = Segment.firstId(first);
    for (int i = 0; i < items.size(); i++) {
      EffectCodec.write(out.unsigned(items.get(i).revision - first), items.get(i).effect);
      count++;
      if (out.size() >= SEGMENT_BYTES || i == items.size() - 1) {
        db.putSegment(log, new Segment(id++, last, 0, 0, count, Compression.pack(out.toArray())));
        out.clear();
        count = 0;
      }
    }
  }

  public static List<Item> of(Log log, Segment segment) {
    String what = segment.describe(log);
    ByteSource in = new ByteSource(Compression.unpack(segment.data(), what), what);
    List<Item> items = new ArrayList<>();
    while (in.remaining() > 0) {
      long revision = segment.firstRevision() + in.unsigned();
      // A row is cut at the first effect that ends past its size, which bounds their number.
      if (revision < segment.firstRevision()
          || revision > segment.lastRevision()
          || items.size() > SEGMENT_BYTES) {
        throw in.damaged("revision " + revision + " is outside its range");
      }
      items.add(new Item(revision, EffectCodec.read(in)));
    }
    return items;
  }
}
