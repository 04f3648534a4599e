package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.Replication;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.engine.StateReplacer;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.PointCodec;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.Untrusted;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.PointTable;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.transfer.BaseWriter;
import dev.worldstore.internal.transfer.ContentTotals;
import dev.worldstore.internal.transfer.Contents;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a replica's state with that of a message, in one transaction on the writer's thread. So
 * readers see the old state or the new, and a message that turns out bad leaves no trace.
 */
final class StateIn {
  private static final int KEYS_A_PAGE = 1024;

  private final long now;
  private final boolean listRedraw;
  private final MessageReader message;
  private final Mark mark;
  private final PeerBlocks blocks = new PeerBlocks();
  private final Replay ids;
  private final SortedMap<String, String> meta = new TreeMap<>();
  private final Map<Integer, String> names = new TreeMap<>();
  private final Set<ChunkPos> redraw = new HashSet<>();
  private boolean partial;
  private long metaChars;
  private @Nullable ChunkPos lastEdited;
  private @Nullable ChunkPos lastStored;
  private @Nullable RecordKey lastRecord;
  private long lastRevision = 1;
  private long bytesInRevision;

  /** {@code listRedraw} says whether anyone wants to hear which chunks changed. */
  StateIn(
      Function<IntFunction<String>, Replay> replays,
      MessageReader message,
      Mark mark,
      long now,
      boolean listRedraw) {
    this.message = message;
    this.mark = mark;
    this.now = now;
    this.listRedraw = listRedraw;
    ids = replays.apply(blocks.lookup::name);
  }

  /**
   * Installs the state in a world that has no unsaved changes, and returns the chunks to redraw.
   */
  Set<ChunkPos> install(StateReplacer replacer) {
    replacer.replace((db, head) -> Wire.untrusted(() -> write(db, head)), meta, names);
    return redraw;
  }

  private Head write(StorageWriter db, Head before) {
    ByteSource in = message.next();
    partial = in.upTo(1) == 1;
    long lastId = Math.max(Wire.lastId(in), before.usage().lastId());
    in.expectEnd();
    SortedMap<String, String> local = db.meta();
    local.keySet().removeIf(key -> !MetaKeys.isLocal(key));
    names.putAll(db.blockNames());
    db.clearAllButChunks();
    if (!partial) {
      clearChunks(db);
    }
    BaseWriter base = new BaseWriter(db);
    base.begin(local, names);
    while (message.hasNext()) {
      read(message.next(), base);
    }
    meta.putAll(local);
    Untrusted.wholeMeta(meta);
    base.begin(meta, names);
    Head.Usage usage = before.usage();
    usage = new Head.Usage(now, usage.lastPlayed(), usage.playTime(), lastId);
    base.finish(mark.revision(), mark.chainHash(), usage);
    ContentTotals totals = base;
    if (partial) {
      totals = new ContentTotals();
      Contents.read(db, totals);
    }
    if (totals.contentHash() != mark.contentHash()) {
      throw new Replication.Refused(
          partial ? Replication.Reason.DIVERGED : Replication.Reason.DAMAGED,
          "The state that was sent does not give the source's content hash"
              + (partial ? "; ask for a repair again" : ""));
    }
    return new Head(mark, mark.revision(), mark.revision(), totals.counts(), usage);
  }

  private void clearChunks(StorageWriter db) {
    ChunkCursor.in(db, KEYS_A_PAGE, ChunkTable.EDITS, ChunkTable.STORED)
        .forEach(page -> clear(db, page));
  }

  private void clear(StorageWriter db, List<ChunkPos> chunks) {
    db.putEdits(chunks, Collections.nCopies(chunks.size(), EditRuns.NONE));
    db.putChunks(chunks, Collections.nCopies(chunks.size(), ChunkData.NONE));
    chunks.forEach(this::changed);
  }

  private void read(ByteSource in, BaseWriter base) {
    switch (Wire.choice(in, Wire.Item.values())) {
      case EFFECT -> readEffect(in, base);
      case EDIT_ROW -> {
        ChunkPos chunk = ascending(lastEdited, in.chunk());
        lastEdited = chunk;
        base.edits(chunk, ownRuns(in, EditRuns.checked(in.sized(), chunk)));
        changed(chunk);
      }
      case CHUNK_ROW -> {
        ChunkPos chunk = ascending(lastStored, in.chunk());
        lastStored = chunk;
        base.chunk(
            chunk,
            ownChunk(
                in,
                ChunkCodec.decode(Untrusted.seconds(in.signed()), in.upTo(1) == 1, in.sized())));
        changed(chunk);
      }
      case CLEAR -> {
        if (!partial) {
          throw in.damaged("it clears a chunk of a whole state");
        }
        clear(base.written(), List.of(in.chunk()));
      }
      case POINT_ROW -> {
        long point = Limits.range("A save point", in.unsigned(), 0, mark.revision());
        base.pointItem(point, ownItem(in, point, PointCodec.decode(in.sized())));
      }
      case RUNS -> throw in.damaged("it has changes among its rows");
    }
    in.expectEnd();
  }

  private void readEffect(ByteSource in, BaseWriter base) {
    long revision = Wire.revision(in);
    Effect effect = EffectCodec.read(in);
    if (effect instanceof Effect.BlockName name) {
      blocks.add(name);
    } else if (effect instanceof Effect.Meta item
        && item.value() != null
        && !MetaKeys.isLocal(item.key())) {
      Untrusted.meta(item.key(), item.value());
      metaChars = Untrusted.metaChars(metaChars, item.key(), item.value());
      meta.put(item.key(), item.value());
    } else if (effect instanceof Effect.PutRecord put) {
      lastRecord = ascending(lastRecord, put.record().key());
      base.record(Untrusted.record(put.record()));
    } else if (effect instanceof Effect.Operation operation) {
      bytesInRevision =
          (revision == lastRevision ? bytesInRevision : 0) + Mutation.weight(operation);
      Limits.range("The size of one change's operations", bytesInRevision, 0, Limits.CHANGE_BYTES);
      lastRevision =
          Limits.range("An operation's revision", revision, lastRevision, mark.revision());
      base.operation(revision, Untrusted.operation(operation));
    } else {
      throw in.damaged("it has an effect that is no part of a state");
    }
  }

  /** A return commits these as they are, so they must pass the checks of a change. */
  private PointItem ownItem(ByteSource in, long point, PointItem item) {
    boolean listed = item instanceof PointItem.Point || item instanceof PointItem.Thumbnail;
    if (listed != (point == PointTable.LIST)) {
      throw in.damaged("it has a row under the wrong save point");
    }
    if (item instanceof PointItem.Edits edits && edits.runs().length > 0) {
      return new PointItem.Edits(edits.chunk(), ownRuns(in, edits.runs()));
    } else if (item instanceof PointItem.Stored stored) {
      // The metadata need not list a layer that only a save point has.
      stored
          .data()
          .layers()
          .forEach(
              (layer, cube) -> PeerBlocks.check(layer, cube, Map.of(MetaKeys.LAYER + layer, "")));
      return new PointItem.Stored(stored.chunk(), ownBlocks(stored.data()));
    } else if (item instanceof PointItem.OfRecord record) {
      Limits.key(record.record());
      Optional.ofNullable(record.value()).ifPresent(Untrusted::record);
    } else if (item instanceof PointItem.Meta old) {
      Untrusted.meta(old.name(), old.value());
      if (!MetaKeys.isInSavePoints(old.name())) {
        throw in.damaged("no save point may hold " + old.name());
      }
    } else if (item instanceof PointItem.Operation cut) {
      Limits.range("An operation's place", cut.index(), 0, Long.MAX_VALUE);
      Untrusted.operation(cut.operation());
    } else if (item instanceof PointItem.Point entry) {
      Untrusted.pointName(entry.name());
      Limits.range("A save point", entry.revision(), 1, mark.revision());
      Limits.range("A save point's operations", entry.operations(), 0, Long.MAX_VALUE);
    } else if (item instanceof PointItem.Thumbnail thumbnail) {
      Untrusted.pointName(thumbnail.name());
      Untrusted.thumbnail(thumbnail.image());
    }
    return item;
  }

  private byte[] ownRuns(ByteSource in, byte[] runs) {
    for (int i = in.within(EditRuns.count(runs), 1, Cells.COUNT) - 1; i >= 0; i--) {
      int run = EditRuns.run(runs, i);
      EditRuns.set(runs, i, EditRuns.cell(run), EditRuns.length(run), ownId(EditRuns.block(run)));
    }
    return runs;
  }

  private ChunkData ownChunk(ByteSource in, ChunkData data) {
    if (data.isEmpty()) {
      throw in.damaged("it has an empty chunk");
    }
    data.layers().forEach((layer, cube) -> PeerBlocks.check(layer, cube, meta));
    return ownBlocks(data);
  }

  private ChunkData ownBlocks(ChunkData data) {
    BlockCube cube = data.blocks();
    if (cube == null) {
      return data;
    }
    blocks.check(cube);
    for (char id : VoxelCodec.palette(cube.encoded())) {
      ownId(id);
    }
    return new ChunkData(data.savedAt(), data.generated(), ids.translate(cube), data.layers());
  }

  private int ownId(int sourceId) {
    int id = ids.ownId(sourceId);
    names.putIfAbsent(id, blocks.lookup.name(sourceId));
    return id;
  }

  private void changed(ChunkPos chunk) {
    if (listRedraw) {
      redraw.add(chunk);
    }
  }

  /** Requires keys in ascending order, which proves that none comes twice. */
  private static <K extends Comparable<K>> K ascending(@Nullable K last, K next) {
    if (last != null && last.compareTo(next) >= 0) {
      throw new WorldStoreException.Damaged("The message has " + next + " out of order");
    }
    return next;
  }
}
