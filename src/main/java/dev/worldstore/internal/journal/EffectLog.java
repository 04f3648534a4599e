package dev.worldstore.internal.journal;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/**
 * The rows of the redo, displaced and operation logs. Within a batch, the effects on one record or
 * chunk are in order of revision, and so are the operations.
 */
public final class EffectLog {
  private static final int MERGE_BELOW_BYTES = 32 << 10;
  private static final int SEGMENT_BYTES = 256 << 10;

  /** An effect and the revision of its change. */
  public record Item(long revision, Effect effect) {}

  private EffectLog() {}

  /** Appends items, which are in order, to a log. */
  public static void append(StorageWriter db, Log log, List<Item> items) {
    if (!items.isEmpty()) {
      Appender out =
          new Appender(
              db,
              new Packer(db, Runnable::run),
              log,
              items.get(0).revision,
              items.get(items.size() - 1).revision);
      items.forEach(item -> out.add(item.revision, item.effect));
      out.finish();
    }
  }

  /**
   * Shortens the log of operations from {@code count} to {@code keep}, a row at a time, and shows
   * each operation that goes with its place.
   */
  public static void cutOperations(
      StorageWriter db, long count, long keep, Consumer<PointItem.Operation> gone) {
    for (long left = count; left > keep; ) {
      Segment tail = db.segmentAtOrBefore(Log.OPERATIONS, Long.MAX_VALUE);
      if (tail == null) {
        throw new WorldStoreException.Damaged("The log lacks " + left + " operations");
      }
      List<Item> items = of(Log.OPERATIONS, tail);
      while (left > keep && !items.isEmpty()) {
        if (!(items.remove(items.size() - 1).effect instanceof Effect.Operation operation)) {
          throw new WorldStoreException.Damaged(
              tail.describe(Log.OPERATIONS) + " holds something else");
        }
        gone.accept(new PointItem.Operation(--left, operation));
      }
      if (items.isEmpty()) {
        db.deleteSegment(Log.OPERATIONS, tail.id());
      } else {
        ByteSink row = new ByteSink();
        items.forEach(
            item ->
                EffectCodec.write(row.unsigned(item.revision - tail.firstRevision()), item.effect));
        db.putSegment(
            Log.OPERATIONS,
            new Segment(
                tail.id(),
                tail.lastRevision(),
                0,
                0,
                items.size(),
                Compression.pack(row.toArray())));
      }
    }
  }

  /** Appends the effects of a range of revisions to a log, and holds only a few rows of them. */
  static final class Appender {
    private final StorageWriter db;
    private final Packer packer;
    private final Log log;
    private final long last;
    private final ByteSink row = new ByteSink();
    private long first;
    private long nextId = -1;
    private int count;
    private long bytes;

    Appender(StorageWriter db, Packer packer, Log log, long first, long last) {
      this.db = db;
      this.packer = packer;
      this.log = log;
      this.first = first;
      this.last = last;
    }

    void add(long revision, Effect effect) {
      if (nextId < 0) {
        start();
      }
      int before = row.size();
      EffectCodec.write(row.unsigned(revision - first), effect);
      bytes += row.size() - before;
      count++;
      if (row.size() >= 2 * SEGMENT_BYTES) {
        // A row with a very large record does not wait in memory.
        finish();
      } else if (row.size() >= SEGMENT_BYTES) {
        packer.add(takeRow(), () -> {});
      }
    }

    /** Returns the size of the effects that were added, before compression. */
    long bytes() {
      return bytes;
    }

    /** Goes on in the log's last row if that is small. */
    private void start() {
      Segment tail = db.segmentAtOrBefore(log, Long.MAX_VALUE);
      if (tail != null
          && tail.isFirstPart()
          && Compression.rawLength(tail.data(), tail.describe(log)) < MERGE_BELOW_BYTES) {
        first = tail.firstRevision();
        count = tail.items();
        row.raw(Compression.unpack(tail.data(), tail.describe(log)));
      }
      nextId = Segment.firstId(first);
    }

    /** Writes the effects that are not yet in the database. */
    void finish() {
      packer.finish();
      if (count > 0) {
        takeRow().get().write(db);
      }
    }

    /** Empties the row, and returns the work of compressing it. */
    private Supplier<Packer.Packed> takeRow() {
      long id = nextId++;
      int items = count;
      byte[] raw = row.toArray();
      row.clear();
      count = 0;
      return () ->
          new Packer.Packed(
              log, new Segment(id, last, 0, 0, items, Compression.pack(raw)), List.of());
    }
  }

  /** Shows the action each operation of a row of the log of operations, with its revision. */
  public static void forEachOperation(Segment segment, ObjLongConsumer<Effect.Operation> action) {
    for (Item item : of(Log.OPERATIONS, segment)) {
      if (!(item.effect() instanceof Effect.Operation operation)) {
        throw new WorldStoreException.Damaged(
            segment.describe(Log.OPERATIONS) + " holds something else");
      }
      action.accept(operation, item.revision());
    }
  }

  public static List<Item> of(Log log, Segment segment) {
    return of(log, segment, new Compression.Unpacker(), EffectCodec::read);
  }

  static List<Item> of(
      Log log,
      Segment segment,
      Compression.Unpacker unpacker,
      Function<ByteSource, Effect> reader) {
    ByteSource in = unpacker.open(segment.data(), segment.describe(log));
    List<Item> items = new ArrayList<>();
    while (in.remaining() > 0) {
      long revision = segment.firstRevision() + in.unsigned();
      // A row is cut at the first effect that ends past its size, which bounds their number.
      if (revision < segment.firstRevision()
          || revision > segment.lastRevision()
          || items.size() > SEGMENT_BYTES) {
        throw in.damaged("revision " + revision + " is outside its range");
      }
      items.add(new Item(revision, reader.apply(in)));
    }
    return items;
  }
}
