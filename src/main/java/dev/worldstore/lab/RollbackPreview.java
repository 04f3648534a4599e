package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.RecordHistory;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colours;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a rollback would do, and the command that does it. */
record RollbackPreview(SavesFolder slots) {
  private static final int MAX_MARKS = 50_000;
  private static final int MAX_NAMES = 12;
  private static final int MAX_SHORTFALLS = 50;

  /** Generated terrain is not saved, so only the game knows its blocks. */
  private static final String TERRAIN = "generated terrain";

  private static final String TERRAIN_COLOUR = "#7f9c6a";

  /** The highest block that would come back at a place; without a colour if blocks only go. */
  record Marker(int dimension, int x, int y, int z, @Nullable String colour) {}

  record Answer(
      long restored,
      long kept,
      Map<String, Long> keptBy,
      Map<String, Long> overwrittenBy,
      long records,
      long recordsLeftOut,
      long items,
      List<RecordHistory.Shortfall> shortfalls,
      int moreShortfalls,
      boolean leftItemMoves,
      boolean complete,
      List<Visit.Count> coming,
      List<Visit.Count> going,
      Collection<Marker> marks,
      String command) {}

  Answer of(World world, Request request) {
    History.Filter filter = ActorNames.resolve(world, request);
    CommandText command = command(world, filter);
    List<History.RollbackOption> options = new ArrayList<>();
    for (History.RollbackOption option :
        List.of(History.RollbackOption.ITEMS, History.RollbackOption.FORCE)) {
      String name = option.name().toLowerCase(Locale.ROOT);
      if (request.flag(name)) {
        options.add(option);
        command.flag("--" + name);
      }
    }
    Steps steps = new Steps();
    History.Rollback result =
        world
            .history()
            .previewRollback(filter, steps::add, options.toArray(History.RollbackOption[]::new));
    return new Answer(
        result.restored(),
        result.kept(),
        result.keptByActor(),
        result.overwrittenByActor(),
        result.recordsRestored(),
        result.recordsLeftOut(),
        result.itemsReturned(),
        result.shortfalls().stream().limit(MAX_SHORTFALLS).toList(),
        Math.max(0, result.shortfalls().size() - MAX_SHORTFALLS),
        result.leftItemMoves(),
        result.isComplete(),
        Visit.commonest(steps.coming, MAX_NAMES),
        Visit.commonest(steps.going, MAX_NAMES),
        steps.marks.values(),
        command.toString());
  }

  /** The command is made from the filter that is previewed, so that the two cannot differ. */
  private CommandText command(World world, History.Filter filter) {
    CommandText command = new CommandText("rollback", slots.path(world.slot()));
    boolean timed = !filter.since().equals(Instant.MIN) || !filter.until().equals(Instant.MAX);
    if (filter.box().isEmpty() && filter.actors().isEmpty() && !timed) {
      throw new HttpError(400, "A rollback needs an area, an actor or a time");
    }
    filter.box().ifPresent(box -> command.option("--box", corners(box)));
    filter
        .box()
        .map(Box::dimension)
        .filter(id -> id != 0)
        .ifPresent(id -> command.option("--dimension", id));
    new TreeSet<>(filter.actors()).forEach(actor -> command.option("--actor", actor));
    if (!filter.since().equals(Instant.MIN)) {
      command.option("--since", filter.since());
    }
    return filter.until().equals(Instant.MAX) ? command : command.option("--until", filter.until());
  }

  private static String corners(Box box) {
    return IntStream.of(box.minX(), box.minY(), box.minZ(), box.maxX(), box.maxY(), box.maxZ())
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(","));
  }

  private static final class Steps {
    private final Map<String, Long> coming = new HashMap<>();
    private final Map<String, Long> going = new HashMap<>();
    private final Map<String, String> colours = new HashMap<>(Map.of(TERRAIN, TERRAIN_COLOUR));
    private final Map<BlockPos, Marker> marks = new HashMap<>();

    void add(History.Step step) {
      String gone = step.oldBlock();
      String back = step.newBlock();
      if (Objects.equals(gone, back)) {
        return;
      }
      if (gone != null && !Colours.isAir(gone)) {
        going.merge(Colours.kind(gone), 1L, Long::sum);
      } else if (back == null) {
        back = TERRAIN;
      }
      String colour = null;
      if (back != null && !Colours.isAir(back)) {
        coming.merge(Colours.kind(back), 1L, Long::sum);
        colour = colours.computeIfAbsent(back, name -> Colours.hex(Colours.ofBlock(name)));
      }
      mark(step.position(), colour);
    }

    private void mark(BlockPos at, @Nullable String colour) {
      BlockPos place = new BlockPos(at.dimension(), at.x(), 0, at.z());
      Marker there = marks.get(place);
      boolean hides = there != null && colour != null && (there.colour == null || at.y() > there.y);
      if (hides || (there == null && marks.size() < MAX_MARKS)) {
        marks.put(place, new Marker(at.dimension(), at.x(), at.y(), at.z(), colour));
      }
    }
  }
}
