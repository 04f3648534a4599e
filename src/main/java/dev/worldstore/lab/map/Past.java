package dev.worldstore.lab.map;

import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Turns the chunks of a box back to an earlier revision. It reads the box's history once, where
 * {@link History#readBlocks} would read it again for each chunk.
 */
final class Past {
  private static final int MAX_EDITS = 8_000_000;
  private static final int MAX_CHUNKS = 262_144;
  private static final int CELL_BITS = 12;

  private final World world;
  private final Box box;
  private final long revision;
  private final Runnable tick;
  private final NavigableMap<ChunkPos, Undo> changed = new TreeMap<>();
  private long readUpTo;
  private int edits;
  private boolean metStoredChunk;

  Past(World world, Box box, long revision, Runnable tick) {
    this.world = world;
    this.box = box;
    this.revision = revision;
    this.tick = tick;
    readUpTo = revision;
    catchUp(world.revision());
  }

  /** Returns the chunks that have changed since, of which some may hold nothing today. */
  NavigableSet<ChunkPos> chunks() {
    return new TreeSet<>(changed.navigableKeySet());
  }

  /** Turns back {@code cells}, which hold the blocks of {@code today}. */
  void rewind(ChunkPos chunk, Blocks today, int[] cells) {
    catchUp(today.revision());
    metStoredChunk |= !today.storedChunks().isEmpty();
    Undo undo = changed.get(chunk);
    if (undo == null) {
      return;
    }
    if (!today.storedChunks().isEmpty()) {
      // Only the store knows which stored block lies under an edit.
      world.history().readBlocks(chunk.box(), revision).copyTo(cells);
      return;
    }
    for (int i = undo.size - 1; i >= 0; i--) {
      cells[undo.steps[i] & (ChunkPos.VOLUME - 1)] = undo.steps[i] >> CELL_BITS;
    }
  }

  /** Returns false if it was shown a stored chunk, and the box may have had others then. */
  boolean isExact() {
    return !metStoredChunk || readUpTo == revision || world.history().covers(box, revision);
  }

  /** A running game moves on between two reads. */
  private void catchUp(long latest) {
    if (latest <= readUpTo) {
      return;
    }
    History.Filter since = History.Filter.all().in(box).revisions(readUpTo + 1, latest);
    requireKept(since);
    world.history().edits(since, History.Order.OLDEST_FIRST).forEachOrdered(this::add);
    // The game may have trimmed its history meanwhile, and the stream leaves such edits out.
    requireKept(since);
    readUpTo = latest;
  }

  private void requireKept(History.Filter edits) {
    if (!world.history().covers(edits)) {
      throw new WorldStoreException.NotFound(
          "History no longer reaches back to revision " + revision);
    }
  }

  private void add(History.Edit edit) {
    tick.run();
    if (++edits > MAX_EDITS || changed.size() > MAX_CHUNKS) {
      throw new WorldStoreException.LimitExceeded(
          "More than 8,000,000 edits or 262,144 chunks changed here since; take a smaller area");
    }
    BlockPos at = edit.position();
    String name = edit.oldBlock();
    int block = name == null ? World.NO_BLOCK : world.blockId(name);
    int cell = (at.y() & 15) << 8 | (at.z() & 15) << 4 | (at.x() & 15);
    changed.computeIfAbsent(at.chunk(), chunk -> new Undo()).add(block << CELL_BITS | cell);
  }

  /** A chunk's edits, oldest first: the block before each, and its cell. */
  private static final class Undo {
    private int[] steps = new int[8];
    private int size;

    void add(int step) {
      if (size == steps.length) {
        steps = Arrays.copyOf(steps, 2 * size);
      }
      steps[size++] = step;
    }
  }
}
