package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Text;
import dev.worldstore.lab.map.Colours;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a rollback would do, and the command that does it. */
record RollbackPreview(SavesFolder slots) {
  private static final int MAX_MARKS = 50_000;
  private static final int MAX_NAMES = 12;

  /** The highest block that would come back at a place; without a colour if blocks only go. */
  record Marker(int x, int y, int z, @Nullable String colour) {}

  record Answer(
      long restored,
      long kept,
      Map<String, Long> keptBy,
      long records,
      long recordsLeftOut,
      boolean complete,
      List<Visit.Count> coming,
      List<Visit.Count> going,
      Collection<Marker> marks,
      String command) {}

  Answer of(World world, Request request) {
    Box box = request.box();
    History.Filter filter = History.Filter.all().in(box);
    List<String> words = new ArrayList<>(List.of("worldstore", "rollback"));
    words.add(slots.path(world.slot()).toString());
    option(words, "--box", corners(box));
    if (box.dimension() != 0) {
      option(words, "--dimension", box.dimension());
    }
    if (request.has("actor")) {
      filter = filter.by(request.text("actor"));
      option(words, "--actor", request.text("actor"));
    }
    if (request.has("since")) {
      Instant since = request.time("since");
      filter = filter.since(since);
      option(words, "--since", since);
    }
    if (request.has("until")) {
      Instant until = Times.end(request.text("until"), Instant.now());
      filter = filter.until(until);
      option(words, "--until", until);
    }
    String command = words.stream().map(Text::shellWord).collect(Collectors.joining(" "));
    return preview(world, world.history().resolve(filter), command);
  }

  /** A value that starts like an option must be joined to its own. */
  private static void option(List<String> words, String name, Object value) {
    String text = value.toString();
    words.addAll(text.matches("(?s)-(\\D.*)?") ? List.of(name + "=" + text) : List.of(name, text));
  }

  private static String corners(Box box) {
    return IntStream.of(box.minX(), box.minY(), box.minZ(), box.maxX(), box.maxY(), box.maxZ())
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(","));
  }

  private static Answer preview(World world, History.Filter filter, String command) {
    Steps steps = new Steps();
    History.Rollback result = world.history().previewRollback(filter, steps::add);
    return new Answer(
        result.restored(),
        result.kept(),
        result.keptByActor(),
        result.recordsRestored(),
        result.recordsLeftOut(),
        result.isComplete(),
        Visit.commonest(steps.coming, MAX_NAMES),
        Visit.commonest(steps.going, MAX_NAMES),
        steps.marks.values(),
        command);
  }

  private static final class Steps {
    private final Map<String, Long> coming = new HashMap<>();
    private final Map<String, Long> going = new HashMap<>();
    private final Map<String, String> colours = new HashMap<>();
    private final Map<BlockPos, Marker> marks = new HashMap<>();

    void add(History.Step step) {
      String gone = step.oldBlock();
      if (gone != null && !Colours.isAir(gone)) {
        going.merge(gone, 1L, Long::sum);
      }
      String back = step.newBlock();
      String colour = null;
      if (back != null && !Colours.isAir(back)) {
        coming.merge(back, 1L, Long::sum);
        colour = colours.computeIfAbsent(back, name -> Colours.hex(Colours.ofBlock(name)));
      }
      BlockPos at = step.position();
      BlockPos place = BlockPos.of(at.x(), 0, at.z());
      Marker there = marks.get(place);
      boolean hides = there != null && colour != null && (there.colour == null || at.y() > there.y);
      if (hides || (there == null && marks.size() < MAX_MARKS)) {
        marks.put(place, new Marker(at.x(), at.y(), at.z(), colour));
      }
    }
  }
}
