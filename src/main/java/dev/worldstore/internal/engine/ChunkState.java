package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;

/** One chunk's edits and stored data. */
public final class ChunkState extends StateCache.State {
  private final byte[] runs;
  private final ChunkData data;

  public ChunkState(long revision, byte[] runs, ChunkData data) {
    super(revision);
    this.runs = runs;
    this.data = data;
  }

  public byte[] runs() {
    return runs;
  }

  public ChunkData data() {
    return data;
  }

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
