package dev.worldstore.cli.history;

import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.cli.command.AnyText;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Coordinates;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of the commands that choose edits from history. */
public final class HistoryFilter {
  private static final Pattern REVISIONS = Pattern.compile("(\\d{1,18})?(\\.\\.(\\d{1,18})?)?");

  @Option(
      names = "--actor",
      preprocessor = AnyText.class,
      paramLabel = "A",
      description = "Edits by A, or by any of A,B; may be repeated.")
  @Nullable List<String> actors;

  @Option(names = "--since", paramLabel = "T", description = "From this time, " + Times.HELP + ".")
  @Nullable Instant since;

  @Option(
      names = "--until",
      paramLabel = "T",
      description = "Up to and including this time or day.")
  @Nullable String until;

  @Option(
      names = "--box",
      paramLabel = "X1,Y1,Z1,X2,Y2,Z2",
      description = "Edits between two corners.")
  @Nullable Box box;

  @Option(names = "--at", paramLabel = "X,Y,Z", description = "Edits of one position.")
  @Nullable String position;

  @Option(
      names = "--dimension",
      paramLabel = "D",
      description = "A number, overworld, nether or end (default: 0 with --box or --at, else all).")
  @Nullable Dimension dimension;

  @Option(
      names = "--block",
      preprocessor = AnyText.class,
      paramLabel = "NAME",
      description =
          "Edits that placed or replaced this block, or any of a list; may be repeated. Its namespace and state may be left out.")
  @Nullable List<String> blocks;

  @Option(
      names = "--revision",
      paramLabel = "R",
      description = "Edits of a revision, or of a range such as 10..20, 10.. or ..20.")
  @Nullable String revisions;

  boolean isEmpty() {
    return Stream.of(actors, since, until, box, position, dimension, blocks, revisions)
        .allMatch(Objects::isNull);
  }

  /** Returns the filter with its names as typed, for {@link History#resolve}. */
  History.Filter toFilter(Subcommand command) {
    Instant end = end(command);
    if (since != null && since.isAfter(end)) {
      throw command.wrongUsage("--since " + since + " is after --until " + end);
    }
    History.Filter filter = withRevisions(command, History.Filter.all());
    filter = actors == null ? filter : filter.by(actors.toArray(String[]::new));
    filter = blocks == null ? filter : filter.ofBlock(blocks.toArray(String[]::new));
    filter = since == null ? filter : filter.since(since);
    filter = filter.until(end);
    Box place = place(command);
    if (place != null) {
      return filter.in(place.inDimension(dimension == null ? 0 : dimension.id()));
    }
    return dimension == null ? filter : filter.inDimension(dimension.id());
  }

  private Instant end(Subcommand command) {
    try {
      return until == null ? Instant.MAX : Times.end(until, Instant.now());
    } catch (BadInput e) {
      throw command.wrongUsage("--until: " + e.getMessage());
    }
  }

  private @Nullable Box place(Subcommand command) {
    if (position == null) {
      return box;
    }
    if (box != null) {
      throw command.wrongUsage("Give --at or --box, not both");
    }
    if (position.split(",", -1).length != 3) {
      throw command.wrongUsage("--at " + Text.quoted(position) + " is not three numbers X,Y,Z");
    }
    try {
      return Coordinates.box(position + "," + position);
    } catch (BadInput e) {
      throw command.wrongUsage("--at: " + e.getMessage());
    }
  }

  private History.Filter withRevisions(Subcommand command, History.Filter filter) {
    if (revisions == null) {
      return filter;
    }
    Matcher range = REVISIONS.matcher(revisions.strip());
    if (range.matches() && (range.group(1) != null || range.group(3) != null)) {
      long first = range.group(1) == null ? 0 : Long.parseLong(range.group(1));
      long end = range.group(3) == null ? Long.MAX_VALUE : Long.parseLong(range.group(3));
      if (first <= end) {
        return filter.revisions(first, range.group(2) == null ? first : end);
      }
    }
    throw command.wrongUsage(
        "--revision " + Text.quoted(revisions) + " is not a number, or a range such as 10..20");
  }

  /** Says on the error stream that the filter reaches past what is kept. */
  public static void noteIncomplete(Terminal terminal, History history) {
    History.Kept kept = history.kept();
    terminal.note(
        "worldstore: warning: history is kept only after revision "
            + kept.oldestRevision()
            + kept.earliestTime().map(time -> " (from " + time + ")").orElse("")
            + "; earlier edits are left out");
  }
}
