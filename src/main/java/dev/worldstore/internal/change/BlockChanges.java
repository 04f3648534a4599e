package dev.worldstore.internal.change;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkCells;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.IdArray;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.queue.BlockWrites;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A change's writes to blocks and stored chunks. Each is checked whole before any of it is added.
 */
public final class BlockChanges {
  private final BlockTable table;
  private final Metadata metadata;
  private final ChunkReads chunks;

  public BlockChanges(BlockTable table, Metadata metadata, ChunkReads chunks) {
    this.table = table;
    this.metadata = metadata;
    this.chunks = chunks;
  }

  void set(Draft draft, int dimension, int x, int y, int z, int block) {
    int stored = table.toStored(block);
    draft.reserve(BlockWrites.weight(1, 1), 1).blocks().set(dimension, x, y, z, stored);
  }

  void fill(Draft draft, Box box, int block) {
    int stored = table.toStored(block);
    long volume = box.volume();
    long bytes =
        volume > Limits.CHANGE_BLOCKS ? volume : BlockWrites.weight(volume, box.chunkCount());
    BlockWrites writes = draft.reserve(bytes, volume).blocks();
    for (ChunkPos chunk : box.chunks()) {
      writes.fill(chunk, Cells.firstIn(box, chunk), Cells.lastIn(box, chunk), stored);
    }
  }

  void putChunks(Draft draft, Box box, IdArray source, StoredChunk.Origin origin) {

    boolean generated = origin == StoredChunk.Origin.GENERATED;
    write(
        draft,
        box,
        chunk ->
            new Effect.PutBlocks(
                chunk, generated, new ChunkCells(box, chunk).readBlocks(source, table)));
  }

  void putLayer(Draft draft, Box box, String layer, byte[] values) {
    IdArray.requireCover(box, values.length);
    String key = MetaKeys.LAYER + Limits.identifier("The layer", layer);
    boolean isNew = metadata.get(key) == null && draft.ownMeta(key) == null;
    if (isNew && layerCount(draft) >= Limits.LAYERS) {
      throw new WorldStoreException.LimitExceeded(
          "A world has at most " + Limits.LAYERS + " layers");
    }
    List<Effect.OnChunk> writes =
        prepare(
            draft,
            box,
            isNew ? Mutation.weight(new Effect.Meta(key, "")) : 0,
            chunk ->
                new Effect.PutLayer(chunk, layer, new ChunkCells(box, chunk).readLayer(values)));
    // Only now, or a refused put would use up one of the world's layers.
    draft.ensureMeta(key, "");
    writes.forEach(draft.mutation().blocks()::write);
  }

  private long layerCount(Draft draft) {
    return metadata.withPrefix(MetaKeys.LAYER).size()
        + draft.mutation().effects().stream()
            .filter(
                effect ->
                    effect instanceof Effect.Meta meta && meta.key().startsWith(MetaKeys.LAYER))
            .count();
  }

  void removeChunks(Draft draft, Box box) {
    write(draft, box, Effect.RemoveChunk::new);
  }

  int get(Draft draft, BlockPos at) {
    int own = draft.mutation().newestBlock(at.dimension(), at.x(), at.y(), at.z());
    if (own > 0) {
      return table.toGame(own);
    }
    draft.watch(at);
    // If the change has removed the edit, what shows is what its own writes leave underneath.
    return own < 0
        ? chunks.block(at.dimension(), at.x(), at.y(), at.z())
        : chunks.blockAfter(draft.mutation().asBatch(), at);
  }

  private static void write(Draft draft, Box box, Function<ChunkPos, Effect.OnChunk> writeOf) {
    prepare(draft, box, 0, writeOf).forEach(draft.mutation().blocks()::write);
  }

  /**
   * Returns a write for each chunk of a box, if the change has room for them and some more bytes.
   */
  private static List<Effect.OnChunk> prepare(
      Draft draft, Box box, long moreBytes, Function<ChunkPos, Effect.OnChunk> writeOf) {
    if (((box.minX() | box.minY() | box.minZ() | ~box.maxX() | ~box.maxY() | ~box.maxZ()) & 15)
        != 0) {
      throw new WorldStoreException.Invalid(
          "Chunks are stored whole, so a box must begin at multiples of 16 and end just before them: "
              + box);
    }
    List<Effect.OnChunk> writes = new ArrayList<>();
    long bytes = moreBytes;
    for (ChunkPos chunk : box.chunks()) {
      Effect.OnChunk write = writeOf.apply(chunk);
      bytes += BlockWrites.weight(write);
      draft.reserve(bytes, 0);
      writes.add(write);
    }
    return writes;
  }
}
