package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;

/** A {@link PointItem} as a kind byte and its fields. Equal items give equal bytes. */
public final class PointCodec {
  private static final int META = 1;
  private static final int STORED = 2;
  private static final int EDITS = 3;
  private static final int RECORD = 4;
  private static final int OPERATION = 5;
  private static final int POINT = 6;
  private static final int THUMBNAIL = 7;

  private PointCodec() {}

  public static byte[] encode(PointItem item) {
    ByteSink out = new ByteSink();
    if (item instanceof PointItem.Meta meta) {
      EffectCodec.write(out.u8(META), new Effect.Meta(meta.name(), meta.value()));
    } else if (item instanceof PointItem.Stored stored) {
      out.u8(STORED).chunk(stored.chunk()).u8(stored.data().generated() ? 1 : 0);
      out.sized(ChunkCodec.encode(stored.data()));
    } else if (item instanceof PointItem.Edits edits) {
      out.u8(EDITS).chunk(edits.chunk()).sized(edits.runs());
    } else if (item instanceof PointItem.OfRecord record) {
      StoredRecord value = record.value();
      EffectCodec.write(
          out.u8(RECORD),
          value == null ? new Effect.DeleteRecord(record.record()) : new Effect.PutRecord(value));
    } else if (item instanceof PointItem.Operation cut) {
      EffectCodec.write(out.u8(OPERATION).unsigned(cut.index()), cut.operation());
    } else if (item instanceof PointItem.Point point) {
      out.u8(POINT).text(point.name()).unsigned(point.revision()).signed(point.time());
      out.fixed(point.contentHash()).unsigned(point.operations());
    } else if (item instanceof PointItem.Thumbnail thumbnail) {
      out.u8(THUMBNAIL).text(thumbnail.name()).sized(thumbnail.image());
    }
    return out.toArray();
  }

  public static PointItem decode(byte[] data) {
    ByteSource in = new ByteSource(data, "A row of a save point");
    PointItem item = read(in);
    in.expectEnd();
    return item;
  }

  private static PointItem read(ByteSource in) {
    int kind = in.u8();
    return switch (kind) {
      case META -> {
        Effect.Meta meta = as(Effect.Meta.class, EffectCodec.read(in), in);
        yield new PointItem.Meta(meta.key(), meta.value());
      }
      case STORED ->
          new PointItem.Stored(in.chunk(), ChunkCodec.decode(0, in.upTo(1) == 1, in.sized()));
      case EDITS -> {
        ChunkPos chunk = in.chunk();
        yield new PointItem.Edits(chunk, EditRuns.checked(in.sized(), chunk));
      }
      case RECORD -> {
        Effect write = EffectCodec.read(in);
        yield write instanceof Effect.PutRecord put
            ? new PointItem.OfRecord(put.record().key(), put.record())
            : new PointItem.OfRecord(as(Effect.DeleteRecord.class, write, in).key(), null);
      }
      case OPERATION ->
          new PointItem.Operation(
              in.unsigned(), as(Effect.Operation.class, EffectCodec.read(in), in));
      case POINT ->
          new PointItem.Point(in.text(), in.unsigned(), in.signed(), in.fixed(), in.unsigned());
      case THUMBNAIL -> new PointItem.Thumbnail(in.text(), in.sized());
      default -> throw in.damaged("there is no item of kind " + kind);
    };
  }

  private static <E extends Effect> E as(Class<E> kind, Effect effect, ByteSource in) {
    if (!kind.isInstance(effect)) {
      throw in.damaged("it holds the wrong kind of effect");
    }
    return kind.cast(effect);
  }
}
