package dev.worldstore.lab.map;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link Surface} from a world. Each read takes one chunk, so none holds up a running
 * game's log, and memory follows the grid and not the world.
 */
public final class Survey {
  /** Stands for the present, whatever its revision. */
  public static final long NOW = Long.MAX_VALUE;

  private static final int LAYER = ChunkPos.SIZE * ChunkPos.SIZE;

  /** A block that stands for the columns beside its own. */
  private record Sample(int y, int block) {}

  private final World world;
  private final Box box;
  private final Surface surface;
  private final Runnable tick;
  private final @Nullable Past past;
  private final NavigableSet<ChunkPos> changedSince;
  private final Map<Integer, Integer> placeOfId = new HashMap<>();
  private final BitSet known = new BitSet();
  private final BitSet air = new BitSet();
  private final int[] cells = new int[ChunkPos.VOLUME];
  private final int[] topBlocks = new int[LAYER];
  private final int[] topHeights = new int[LAYER];
  private Set<ChunkPos> squares = new HashSet<>();
  private int level;

  private Survey(World world, Surface surface, long revision, Runnable tick) {
    this.world = world;
    this.box = surface.grid().box();
    this.surface = surface;
    this.tick = tick;
    past = revision == NOW ? null : new Past(world, box, revision, tick);
    changedSince = past == null ? Collections.emptyNavigableSet() : past.chunks();
  }

  /**
   * Reads a grid as it was at a revision.
   *
   * @param maxColumns how many columns of chunks to read, at least 4; of more, it takes a sample
   * @param tick runs at each small step of the work, for a progress bar
   */
  public static Surface read(
      World world, Grid grid, long revision, Colouring colouring, int maxColumns, Runnable tick) {
    boolean stamped = colouring != Colouring.BLOCK;
    Surface surface = new Surface(grid, stamped);
    Survey survey = new Survey(world, surface, revision, tick);
    survey.chooseLevel(maxColumns);
    survey.readColumns();
    if (survey.past != null && !survey.past.isExact()) {
      surface.markInexact();
    }
    if (stamped) {
      History.Filter filter = History.Filter.all().in(grid.box()).revisions(0, revision);
      surface.stampFrom(world.history().edits(filter, History.Order.NEWEST_FIRST).iterator(), tick);
    }
    return surface;
  }

  /** Finds the smallest squares of 2^level columns of which few enough hold anything. */
  private void chooseLevel(int maxColumns) {
    long side = Grid.span(box) / ChunkPos.SIZE + 2;
    if (side * side <= maxColumns) {
      return;
    }
    Columns.forEach(
        world,
        box,
        changedSince,
        column -> {
          tick.run();
          squares.add(square(column.get(0), level));
          while (squares.size() > maxColumns) {
            level++;
            squares = squares.stream().map(finer -> square(finer, 1)).collect(Collectors.toSet());
          }
        });
    squares.clear();
  }

  private static ChunkPos square(ChunkPos chunk, int level) {
    return ChunkPos.of(chunk.x() >> level, 0, chunk.z() >> level);
  }

  private void readColumns() {
    Map<ChunkPos, Sample> samples = new HashMap<>();
    Columns.forEach(
        world,
        box,
        changedSince,
        column -> {
          tick.run();
          ChunkPos square = square(column.get(0), level);
          Sample sample = samples.get(square);
          if (sample == null) {
            findTops(column);
          } else {
            Arrays.fill(topBlocks, sample.block);
            Arrays.fill(topHeights, sample.y);
            surface.markSampled();
          }
          Sample last = offerTops(column.get(0));
          if (level > 0 && last != null) {
            samples.putIfAbsent(square, last);
          }
        });
  }

  /** Goes down a column until each of its 256 places has a block. */
  private void findTops(List<ChunkPos> column) {
    Arrays.fill(topBlocks, World.NO_BLOCK);
    int open = LAYER;
    for (int i = column.size() - 1; i >= 0 && open > 0; i--) {
      ChunkPos chunk = column.get(i);
      try {
        Blocks blocks = world.readBlocks(chunk.box());
        blocks.copyTo(cells);
        if (past != null) {
          past.rewind(chunk, blocks, cells);
        }
        // Air that is an edit over unknown terrain is a hole; a stored chunk's air is the sky.
        open -= lookThrough(chunk, blocks.storedChunks().isEmpty());
      } catch (WorldStoreException.Damaged e) {
        surface.markDamaged(chunk, String.valueOf(e.getMessage()));
      }
    }
  }

  /** Returns the number of places that found their block in this chunk. */
  private int lookThrough(ChunkPos chunk, boolean airIsDug) {
    int found = 0;
    for (int cell = ChunkPos.VOLUME - 1; cell >= 0; cell--) {
      int block = cells[cell];
      int place = cell % LAYER;
      if (block == World.NO_BLOCK
          || (topBlocks[place] != World.NO_BLOCK && !air.get(topBlocks[place]))) {
        continue;
      }
      int y = chunk.y() * ChunkPos.SIZE + cell / LAYER;
      boolean solid = !isAir(block);
      if (y >= box.minY() && y <= box.maxY() && (solid || airIsDug)) {
        topBlocks[place] = block;
        topHeights[place] = y;
        found += solid ? 1 : 0;
      }
    }
    return found;
  }

  private @Nullable Sample offerTops(ChunkPos column) {
    int last = -1;
    for (int place = 0; place < LAYER; place++) {
      int x = column.x() * ChunkPos.SIZE + place % ChunkPos.SIZE;
      int z = column.z() * ChunkPos.SIZE + place / ChunkPos.SIZE;
      int block = topBlocks[place];
      if (block != World.NO_BLOCK && box.contains(x, topHeights[place], z)) {
        int named = placeOfId.computeIfAbsent(block, this::addName);
        surface.offer(x, topHeights[place], z, named, air.get(block));
        last = place;
      }
    }
    return last < 0 ? null : new Sample(topHeights[last], topBlocks[last]);
  }

  private int addName(int block) {
    surface.names().add(world.blockName(block));
    return surface.names().size() - 1;
  }

  private boolean isAir(int block) {
    if (!known.get(block)) {
      known.set(block);
      air.set(block, Colours.isAir(world.blockName(block)));
    }
    return air.get(block);
  }
}
