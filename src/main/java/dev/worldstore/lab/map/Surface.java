package dev.worldstore.lab.map;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each cell of a grid shows: its highest block, or else the bottom of what was dug there.
 * Cells run along x, then z.
 */
public final class Surface {
  /** Who made a change, and when, in milliseconds. */
  record Stamp(String actor, long time) {}

  private static final int MAX_DAMAGED = 1000;

  private final Grid grid;
  private final long left;
  private final long top;
  private final int width;
  private final int[] blocks;
  private final int[] heights;
  private final BitSet dug = new BitSet();
  private final List<String> names = new ArrayList<>();
  private final Map<ChunkPos, String> damage = new LinkedHashMap<>();
  private final int[] xs;
  private final int[] zs;
  private final @Nullable Stamp[] stamps;
  private int filled;
  private boolean sampled;
  private boolean exact = true;

  Surface(Grid grid, boolean stamped) {
    this.grid = grid;
    left = grid.left();
    top = grid.top();
    width = grid.width();
    int cells = Math.multiplyExact(width, grid.height());
    blocks = new int[cells];
    heights = new int[cells];
    xs = new int[stamped ? cells : 0];
    zs = new int[xs.length];
    stamps = new Stamp[xs.length];
    Arrays.fill(blocks, World.NO_BLOCK);
  }

  public Grid grid() {
    return grid;
  }

  public int cells() {
    return blocks.length;
  }

  /** Returns the number of cells that show something. */
  public int filled() {
    return filled;
  }

  /** Returns whether there were too many columns to read, so that some stand for a neighbour. */
  public boolean sampled() {
    return sampled;
  }

  /** Returns false if this past shows today's stored chunks, which may have been others then. */
  public boolean isExact() {
    return exact;
  }

  /** Returns the first 1,000 chunks that could not be read, each with the reason. */
  public Map<ChunkPos, String> damage() {
    return damage;
  }

  /** Returns the names of the blocks. */
  public List<String> names() {
    return names;
  }

  /** Returns the place of a cell's block in {@link #names}, or -1 if it has none. */
  public int block(int cell) {
    return blocks[cell];
  }

  /** Returns the y of a cell's block. */
  public int height(int cell) {
    return heights[cell];
  }

  boolean isDug(int cell) {
    return dug.get(cell);
  }

  @Nullable Stamp stamp(int cell) {
    return stamps[cell];
  }

  void markInexact() {
    exact = false;
  }

  void markDamaged(ChunkPos chunk, String problem) {
    if (damage.size() < MAX_DAMAGED) {
      damage.put(chunk, problem);
    }
  }

  void markSampled() {
    sampled = true;
  }

  /** Shows a block in its cell, unless that has a higher one. Any block hides a hole. */
  void offer(int x, int y, int z, int block, boolean air) {
    int cell = cellOf(x, z);
    if (blocks[cell] == World.NO_BLOCK) {
      filled++;
    } else if (air ? !dug.get(cell) || y >= heights[cell] : !dug.get(cell) && y <= heights[cell]) {
      return;
    }
    blocks[cell] = block;
    heights[cell] = y;
    dug.set(cell, air);
    if (xs.length > 0) {
      xs[cell] = x;
      zs[cell] = z;
    }
  }

  /** Gives each cell the stamp of the first of these edits that lies at its block. */
  void stampFrom(Iterator<History.Edit> newestFirst, Runnable tick) {
    Stamp last = new Stamp("", 0);
    for (int open = filled; open > 0 && newestFirst.hasNext(); ) {
      tick.run();
      History.Edit edit = newestFirst.next();
      BlockPos at = edit.position();
      int cell = cellOf(at.x(), at.z());
      boolean shown = heights[cell] == at.y() && xs[cell] == at.x() && zs[cell] == at.z();
      if (shown && blocks[cell] != World.NO_BLOCK && stamps[cell] == null) {
        Stamp stamp = new Stamp(edit.actor(), edit.time().toEpochMilli());
        last = stamp.equals(last) ? last : stamp;
        stamps[cell] = last;
        open--;
      }
    }
  }

  private int cellOf(int x, int z) {
    return (int) ((x - left) / grid.step() + (z - top) / grid.step() * width);
  }
}
