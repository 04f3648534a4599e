package dev.worldstore.lab.map;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a world has been built on, from the keys of its chunks and in bounded memory. */
public final class Sites {
  private static final int MAX_SQUARES = 16_384;
  private static final int MAX_DIMENSIONS = 256;

  /** Chunks that lie close together, and the box around them. */
  public record Site(Box box, long chunks) {
    Site with(Site other) {
      return new Site(Grid.union(box, other.box), chunks + other.chunks);
    }
  }

  private NavigableMap<ChunkPos, Site> squares = new TreeMap<>();
  private int level = 1;

  private Sites() {}

  /** Returns the sites in a box, the largest first, with those that have gone since a revision. */
  public static List<Site> in(World world, Box box, long revision, Runnable tick) {
    Sites sites = new Sites();
    Columns.forEach(
        world,
        box,
        revision == Survey.NOW
            ? Collections.emptyNavigableSet()
            : new Past(world, box, revision, tick).chunks(),
        column -> {
          tick.run();
          Box around = Grid.union(column.get(0).box(), column.get(column.size() - 1).box());
          sites.add(new Site(around, column.size()));
        });
    return sites.joined();
  }

  /** Returns the first chunk of each of the first 256 dimensions that hold any. */
  public static SortedMap<Integer, ChunkPos> dimensions(World world) {
    SortedMap<Integer, ChunkPos> found = new TreeMap<>();
    Optional<ChunkPos> next = first(world, null);
    while (next.isPresent() && found.size() < MAX_DIMENSIONS) {
      found.put(next.get().dimension(), next.get());
      next = first(world, Columns.endOf(next.get().dimension()));
    }
    return found;
  }

  private static Optional<ChunkPos> first(World world, @Nullable ChunkPos after) {
    return Stream.concat(
            world.editedChunks(after, 1).stream(), world.storedChunks(after, 1).stream())
        .min(Comparator.naturalOrder());
  }

  private void add(Site site) {
    put(site);
    while (squares.size() > MAX_SQUARES) {
      NavigableMap<ChunkPos, Site> finer = squares;
      squares = new TreeMap<>();
      level++;
      finer.values().forEach(this::put);
    }
  }

  private void put(Site site) {
    int shift = 4 + level;
    ChunkPos square = ChunkPos.of(site.box.minX() >> shift, 0, site.box.minZ() >> shift);
    squares.merge(square, site, Site::with);
  }

  /** Joins the squares that touch. */
  private List<Site> joined() {
    List<Site> sites = new ArrayList<>();
    while (!squares.isEmpty()) {
      var start = squares.pollFirstEntry();
      Site site = start.getValue();
      Deque<ChunkPos> edge = new ArrayDeque<>(List.of(start.getKey()));
      while (!edge.isEmpty()) {
        ChunkPos at = edge.removeFirst();
        for (int i = 0; i < 9; i++) {
          ChunkPos beside = ChunkPos.of(at.x() + i % 3 - 1, 0, at.z() + i / 3 - 1);
          Site touching = squares.remove(beside);
          if (touching != null) {
            site = site.with(touching);
            edge.add(beside);
          }
        }
      }
      sites.add(site);
    }
    sites.sort(Comparator.comparingLong(Site::chunks).reversed());
    return sites;
  }
}
