package dev.worldstore.cli.inspect;

import dev.worldstore.Box;
import dev.worldstore.World;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import dev.worldstore.lab.map.Colouring;
import dev.worldstore.lab.map.Grid;
import dev.worldstore.lab.map.Legend;
import dev.worldstore.lab.map.Poster;
import dev.worldstore.lab.map.Sites;
import dev.worldstore.lab.map.Surface;
import dev.worldstore.lab.map.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "map", description = "Draw a world from above, as a PNG file.")
public final class MapCommand extends ReportCommand {
  private static final int MIN_SIZE = 64;
  private static final int MAX_SIZE = 4096;
  private static final int MAX_COLUMNS = 262_144;
  private static final int MAX_CLOSE_UPS = 4;

  /** A site gets a close-up if that shows it at least this many times larger. */
  private static final int CLOSE_UP_GAIN = 2;

  /** A site gets no close-up if the largest has more than this many times its chunks. */
  private static final int CLOSE_UP_SHARE = 20;

  @Parameters(index = "1", paramLabel = "FILE.png", description = "The picture to write.")
  Path file;

  @Option(
      names = "--box",
      paramLabel = "X1,Y1,Z1,X2,Y2,Z2",
      description = "Draw this box (default: all that is stored).")
  @Nullable Box box;

  @Option(names = "--dimension", paramLabel = "D", description = Dimension.HELP)
  Dimension dimension = Dimension.DEFAULT;

  @Option(
      names = "--max-y",
      paramLabel = "Y",
      description = "Leave out what is higher, to see under roofs and into caves.")
  int maxY = Integer.MAX_VALUE;

  @Option(
      names = {"--colour", "--color"},
      paramLabel = "BY",
      description = "Colour by block (the default), actor or age.")
  Colouring colouring = Colouring.BLOCK;

  @Option(
      names = "--time",
      paramLabel = "T",
      description = "Draw the edits as they were at a time.")
  @Nullable Instant time;

  @Option(
      names = "--size",
      paramLabel = "PIXELS",
      description = "The most for the map's longer side: 64 to 4096 (default: 1200).")
  int size = 1200;

  private long steps;

  @Override
  protected void run(Terminal terminal) throws IOException {
    Box asked = checkedBox();
    JavaModules.require("java.desktop", "map");
    List<Surface> surfaces;
    String title;
    String caption;
    try (World opened = world().openReadOnly(terminal);
        Progress progress = terminal.progress("Drawing", Progress.UNKNOWN)) {
      long revision = time == null ? Survey.NOW : opened.history().revisionAt(time);
      title = opened.info().displayName();
      long shown = Math.min(revision, opened.revision());
      caption = caption(shown, asked);
      report.add("file", file.toString()).add("revision", shown);
      surfaces = survey(opened, asked, revision, () -> progress.advanceTo(++steps));
      if (surfaces.get(0).filled() == 0) {
        Set<Integer> used = Sites.dimensions(opened).keySet();
        terminal.note(
            "worldstore: nothing is stored there"
                + (used.isEmpty() ? "" : "; the dimensions with blocks are " + used));
      }
    }
    write(terminal, title, caption, surfaces);
  }

  private Box checkedBox() {
    if (size < MIN_SIZE || size > MAX_SIZE) {
      throw wrongUsage("--size must be " + MIN_SIZE + " to " + MAX_SIZE);
    }
    // This also keeps a mistyped command from overwriting a world.db.
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw wrongUsage(Text.quoted(file.toString()) + " does not end in .png");
    }
    if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new BadInput(file + " cannot be written: there is no such folder");
    }
    Box whole = box == null ? Grid.everywhere(0) : box;
    if (maxY < whole.minY()) {
      throw wrongUsage("--max-y lies below the box");
    }
    return over(
        whole, new Box(dimension.id(), 0, whole.minY(), 0, 0, Math.min(maxY, whole.maxY()), 0));
  }

  /** Returns one box's ground, with the dimension and heights of another. */
  private static Box over(Box ground, Box heights) {
    return new Box(
        heights.dimension(),
        ground.minX(),
        heights.minY(),
        ground.minZ(),
        ground.maxX(),
        heights.maxY(),
        ground.maxZ());
  }

  /** Returns the map, then the close-ups. */
  private List<Surface> survey(World opened, Box asked, long revision, Runnable tick) {
    List<Sites.Site> sites = box == null ? Sites.in(opened, asked, revision, tick) : List.of();
    Box whole =
        sites.stream()
            .map(Sites.Site::box)
            .reduce(Grid::union)
            .orElse(box == null ? Box.of(-16, 0, -16, 15, 0, 15) : box);
    List<Grid> grids = new ArrayList<>(List.of(Grid.fitting(over(whole, asked), size)));
    if (Grid.span(whole) > size) {
      sites.stream()
          .limit(MAX_CLOSE_UPS)
          .filter(site -> site.chunks() * CLOSE_UP_SHARE >= sites.get(0).chunks())
          .map(site -> over(site.box(), asked))
          .filter(
              site -> Grid.span(site) * size * CLOSE_UP_GAIN <= Grid.span(whole) * Poster.CLOSE_UP)
          .forEach(site -> grids.add(Grid.fitting(site, Poster.CLOSE_UP)));
    }
    return grids.stream()
        .map(grid -> Survey.read(opened, grid, revision, colouring, MAX_COLUMNS, tick))
        .toList();
  }

  private String caption(long revision, Box asked) {
    return "Dimension %s at revision %s".formatted(dimension.id(), revision)
        + (asked.maxY() == Integer.MAX_VALUE ? "" : ", up to y " + asked.maxY())
        + ", by "
        + colouring.name().toLowerCase(Locale.ROOT)
        + (colouring == Colouring.AGE ? " (UTC)" : "");
  }

  private void write(Terminal terminal, String title, String caption, List<Surface> surfaces)
      throws IOException {
    Surface map = surfaces.get(0);
    List<Surface> closeUps = surfaces.subList(1, surfaces.size());
    Poster poster =
        new Poster(title, caption, map, closeUps, new Legend(colouring, surfaces), size);
    Files.write(file, poster.png());
    Box drawn = map.grid().box();
    report
        .add("width", poster.width())
        .add("height", poster.height())
        .add("min_x", drawn.minX())
        .add("max_x", drawn.maxX())
        .add("min_z", drawn.minZ())
        .add("max_z", drawn.maxZ())
        .add("sampled", map.sampled())
        .add("exact", map.isExact());
    report.print(
        terminal,
        String.format(
            Locale.ROOT,
            "Wrote %s: %d x %d pixels, x %d to %d, z %d to %d%s",
            file,
            poster.width(),
            poster.height(),
            drawn.minX(),
            drawn.maxX(),
            drawn.minZ(),
            drawn.maxZ(),
            map.grid().step() > 1 ? ", " + map.grid().step() + " blocks to a pixel" : ""));
    if (map.sampled()) {
      terminal.note("worldstore: the map shows a sample of the chunks; a smaller --box shows all");
    }
    if (!map.isExact()) {
      terminal.note(
          "worldstore: warning: stored chunks are drawn as they are today, and may have changed since");
    }
    if (!map.damage().isEmpty()) {
      terminal.note(
          "worldstore: damaged chunks are left out; 'repair' mends them. The first: "
              + map.damage().values().iterator().next());
      markFailed();
    }
    if (!poster.hasFont()) {
      terminal.note(
          "worldstore: Java finds no font here, so the labels are in built-in capitals;"
              + " install fontconfig and a font for other letters");
    }
  }
}
