package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.transfer.Contents;
import dev.worldstore.internal.transfer.ContentsSink;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Writes a world's state as one message. */
final class StateOut implements ContentsSink {
  private final MessageWriter out;

  private StateOut(MessageWriter out) {
    this.out = out;
  }

  /** Writes it all, or with only some of its chunks: the replica then keeps its others. */
  static void write(MessageWriter out, StorageReader db, @Nullable SortedSet<ChunkPos> only) {
    out.add(new ByteSink().u8(only == null ? 0 : 1).unsigned(db.head().usage().lastId()));
    StateOut sink = new StateOut(out);
    if (only == null) {
      Contents.read(db, sink);
    } else {
      sink.begin(db.meta(), db.blockNames());
      for (ChunkPos chunk : only) {
        out.add(Wire.item(Wire.Item.CLEAR).chunk(chunk));
        sink.edits(chunk, db.edits(List.of(chunk)).get(0));
        sink.chunk(chunk, db.chunks(List.of(chunk)).get(0));
      }
      Contents.readRecordsAndOperations(db, db.head(), sink);
    }
    db.points()
        .forEach(
            (point, item) ->
                out.add(
                    Wire.item(Wire.Item.POINT_ROW).unsigned(point).sized(PointCodec.encode(item))));
    out.finish();
  }

  @Override
  public void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames) {
    meta.forEach(
        (key, value) -> {
          if (!MetaKeys.isLocal(key)) {
            out.add(Wire.effect(0, new Effect.Meta(key, value)));
          }
        });
    blockNames.forEach((id, name) -> out.add(Wire.effect(0, new Effect.BlockName(id, name))));
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    if (runs.length > 0) {
      out.add(Wire.item(Wire.Item.EDIT_ROW).chunk(chunk).sized(runs));
    }
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    if (!data.isEmpty()) {
      out.add(
          Wire.item(Wire.Item.CHUNK_ROW)
              .chunk(chunk)
              .signed(data.savedAt())
              .u8(data.generated() ? 1 : 0)
              .sized(ChunkCodec.encode(data)));
    }
  }

  @Override
  public void record(StoredRecord record) {
    out.add(Wire.effect(0, new Effect.PutRecord(record)));
  }

  @Override
  public void operation(long revision, Effect.Operation operation) {
    out.add(Wire.effect(revision, operation));
  }
}
