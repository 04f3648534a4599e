package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;

/**
 * One chunk's edits and stored data.
 *
 * @param revision a revision at which it was so
 */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
public record ChunkState(long revision, byte[] runs, ChunkData data) implements StateCache.State {
  /** Returns the stored id of a cell's edit, else of its stored block, else 0. */
  public int blockAt(int cell) {
    int edit = EditRuns.blockAt(runs, cell);
    return edit != 0 || data.blocks() == null ? edit : data.blocks().blockAt(cell);
  }

  @Override
  public int weight() {
    return 160 + runs.length + data.weight();
  }
}
