package dev.worldstore.internal.engine;

import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.Entry;
import java.util.function.IntFunction;

/** Commits changes from a journal, this world's own or another's, exactly as they were resolved. */
public final class Replay {
  private final WriteQueue queue;
  private final BlockTable blocks;
  private final UsageMeter usage;
  private final IntFunction<String> sourceNames;
  private final char[] ownIds = new char[Limits.BLOCK_NAMES + 1];

  /** {@code sourceNames} gives the name of each stored id in the entries, and never changes one. */
  public Replay(
      WriteQueue queue, BlockTable blocks, UsageMeter usage, IntFunction<String> sourceNames) {
    this.queue = queue;
    this.blocks = blocks;
    this.usage = usage;
    this.sourceNames = sourceNames;
  }

  /** Returns an entry in this world's stored ids, without committing it. */
  public Mutation translate(Entry entry) {
    Mutation mutation = new Mutation(true);
    for (Effect effect : entry.effects()) {
      if (effect instanceof Effect.PutBlocks put) {
        mutation
            .blocks()
            .write(new Effect.PutBlocks(put.chunk(), put.generated(), translate(put.blocks())));
      } else if (effect instanceof Effect.OnChunk write) {
        mutation.blocks().write(write);
      } else if (effect instanceof Effect.PutRecord put) {
        mutation.write(put.record().key(), put.record());
      } else if (effect instanceof Effect.DeleteRecord delete) {
        mutation.write(delete.key(), null);
      } else if (effect instanceof Effect.Meta
          || effect instanceof Effect.UndoItems
          || effect instanceof Effect.Operation
          || effect instanceof Effect.OnPoint
          || effect instanceof Effect.CutOperations
          || effect instanceof Effect.Undo) {
        mutation.add(effect);
      } else if (effect instanceof Effect.LastId last) {
        usage.raiseLastId(last.id());
      }
    }
    // Edits lie over stored chunks, and a read of one block takes the last write to it.
    EditLog edits = entry.edits();
    for (int i = 0; i < edits.size(); i++) {
      mutation
          .blocks()
          .setRun(edits.chunk(i), edits.cell(i), edits.length(i), ownId(edits.newBlock(i)));
    }
    return mutation;
  }

  /**
   * Commits what {@link #translate} made of an entry, waiting while the queue is full. Once that is
   * saved, the world is at the entry's mark.
   */
  public long commit(Entry entry, Mutation translated) {
    return queue.commit(translated, null, entry.stamp().time(), entry.stamp().actor(), true);
  }

  /** Returns blocks in this world's stored ids. */
  public BlockCube translate(BlockCube cube) {
    boolean same = true;
    for (char id : VoxelCodec.palette(cube.encoded())) {
      same &= ownId(id) == id;
    }
    if (same) {
      return cube;
    }
    char[] cells = cube.cells();
    for (int i = 0; i < cells.length; i++) {
      cells[i] = ownId(cells[i]);
    }
    return BlockCube.of(cells);
  }

  /** Returns this world's stored id for one of the source's. */
  public char ownId(int sourceId) {
    if (sourceId != 0 && ownIds[sourceId] == 0) {
      ownIds[sourceId] = (char) blocks.storedId(sourceNames.apply(sourceId));
    }
    return ownIds[sourceId];
  }
}
