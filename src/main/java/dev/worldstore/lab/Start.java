package dev.worldstore.lab;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.lab.map.Grid;
import dev.worldstore.lab.map.Sites;
import dev.worldstore.lab.map.Survey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the map opens: on the busiest place of late, else near the spawn, else on the first chunk.
 * Finding it takes no longer in a larger world.
 *
 * @param focus null if there is nothing to see
 * @param oldestRevision how far back the map can be turned
 */
record Start(Set<Integer> dimensions, @Nullable Box focus, long oldestRevision) {
  private static final int RECENT_EDITS = 4000;
  private static final int FIRST_REVISIONS = 64;
  private static final int REACH = 160;
  private static final int MAX_PLACES = 100;

  record Places(List<Sites.Site> sites, int count) {}

  static Start of(World world, Request request, Consumer<String> onDamage) {
    SortedMap<Integer, ChunkPos> firstChunks = Sites.dimensions(world);
    Integer asked = request.has("dimension") ? request.integer("dimension") : null;
    History.Filter all = History.Filter.all();
    long oldestRevision = world.revision();
    Optional<Box> busiest = Optional.empty();
    try {
      oldestRevision = world.history().kept().oldestRevision();
      busiest = busiest(world, asked == null ? all : all.inDimension(asked));
    } catch (WorldStoreException.Damaged e) {
      // The present needs no history.
      onDamage.accept(String.valueOf(e.getMessage()));
    }
    Optional<Box> focus = busiest.or(() -> stored(world, firstChunks, asked));
    Set<Integer> dimensions = new TreeSet<>(firstChunks.keySet());
    focus.ifPresent(box -> dimensions.add(box.dimension()));
    return new Start(dimensions, focus.orElse(null), oldestRevision);
  }

  /** Lists the largest sites of a dimension, for which it reads the key of every chunk there. */
  static Places places(World world, Request request) {
    Box all = Grid.everywhere(request.integer("dimension"));
    List<Sites.Site> sites = Sites.in(world, all, Survey.NOW, () -> {});
    return new Places(sites.stream().limit(MAX_PLACES).toList(), sites.size());
  }

  private static Optional<Box> busiest(World world, History.Filter filter) {
    List<BlockPos> recent = recent(world, filter);
    return recent.stream()
        .collect(groupingBy(Start::square, TreeMap::new, toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(busiest -> around(busiest.get(0)))
        .flatMap(near -> recent.stream().filter(near::contains).map(Box::of).reduce(Grid::union));
  }

  /** Asks for few revisions at first: history sorts all that it is asked for of a large batch. */
  private static List<BlockPos> recent(World world, History.Filter filter) {
    long latest = world.revision();
    for (long revisions = FIRST_REVISIONS; ; revisions *= 16) {
      History.Filter newest = filter.revisions(Math.max(0, latest - revisions), latest);
      List<BlockPos> recent =
          world
              .history()
              .edits(newest, History.Order.NEWEST_FIRST)
              .limit(RECENT_EDITS)
              .map(History.Edit::position)
              .toList();
      if (recent.size() == RECENT_EDITS || revisions >= latest) {
        return recent;
      }
    }
  }

  private static ChunkPos square(BlockPos at) {
    return new ChunkPos(at.dimension(), at.x() >> 6, 0, at.z() >> 6);
  }

  private static Optional<Box> stored(
      World world, SortedMap<Integer, ChunkPos> firstChunks, @Nullable Integer asked) {
    int usual = firstChunks.isEmpty() || firstChunks.containsKey(0) ? 0 : firstChunks.firstKey();
    int dimension = asked == null ? usual : asked;
    Optional<BlockPos> spawn = world.get(Property.SPAWN).map(Position::block);
    Optional<BlockPos> first =
        Optional.ofNullable(firstChunks.get(dimension))
            .map(ChunkPos::box)
            .map(box -> new BlockPos(dimension, shifted(box.minX(), REACH), 0, box.minZ()));
    return Stream.of(spawn, first)
        .flatMap(Optional::stream)
        .filter(at -> at.dimension() == dimension)
        .flatMap(at -> siteNear(world, at).stream())
        .findFirst()
        .map(site -> siteNear(world, middle(site)).orElse(site));
  }

  private static Optional<Box> siteNear(World world, BlockPos at) {
    return Sites.in(world, around(at), Survey.NOW, () -> {}).stream()
        .map(Sites.Site::box)
        .findFirst();
  }

  private static BlockPos middle(Box box) {
    return new BlockPos(
        box.dimension(), box.minX() / 2 + box.maxX() / 2, 0, box.minZ() / 2 + box.maxZ() / 2);
  }

  private static Box around(BlockPos at) {
    return new Box(
        at.dimension(),
        shifted(at.x(), -REACH),
        Integer.MIN_VALUE,
        shifted(at.z(), -REACH),
        shifted(at.x(), REACH),
        Integer.MAX_VALUE,
        shifted(at.z(), REACH));
  }

  private static int shifted(int coordinate, long by) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, coordinate + by));
  }
}
