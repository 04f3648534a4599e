package dev.worldstore.cli.inspect;

import dev.worldstore.World;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.diff.DiffSummary;
import dev.worldstore.diff.Difference;
import dev.worldstore.diff.WorldDiff;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = {
      "Show how two worlds differ in metadata, blocks, records and operations.",
      "Each line reads 'in WORLD -> in OTHER'. The exit code is 1 if they differ."
    })
public final class DiffCommand extends ReportCommand {
  private static final int MAX_LIMIT = 1_000_000;

  @Parameters(index = "1", paramLabel = "OTHER", description = "The world to compare it with.")
  String other;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Show at most N differences of each kind (default: 100). All are counted.")
  int limit = 100;

  @Override
  protected void run(Terminal terminal) {
    if (limit < 0 || limit > MAX_LIMIT) {
      throw wrongUsage("--limit is " + limit + "; it must be 0 to " + MAX_LIMIT);
    }
    DiffSummary summary = new DiffSummary(limit);
    long count;
    try (World first = world().openReadOnly(terminal);
        World second = WorldAddress.parse(other).openReadOnly(terminal);
        Progress unused = terminal.progress("Comparing", Progress.UNKNOWN)) {
      long revisions = first.revision() + second.revision();
      count = WorldDiff.compare(first, second, summary);
      if (first.revision() + second.revision() != revisions) {
        terminal.note("worldstore: warning: a game saved meanwhile, so this mixes revisions");
      }
    }
    if (count > 0) {
      markFailed();
    }
    if (report.json || count == 0) {
      Map<String, Long> counts = new LinkedHashMap<>();
      for (Difference.Kind kind : Difference.Kind.values()) {
        counts.put(name(kind), summary.count(kind));
      }
      report.add("other", other);
      report.add("equal", count == 0).add("counts", counts);
      report.add("differences", summary.kept().stream().map(DiffCommand::fields).toList());
      report.print(terminal, "No differences");
    } else {
      summary.lines().forEach(terminal::println);
    }
  }

  private static Map<String, @Nullable String> fields(Difference difference) {
    Map<String, @Nullable String> fields = new LinkedHashMap<>();
    fields.put("kind", name(difference.kind()));
    fields.put("what", difference.what());
    fields.put("before", difference.before());
    fields.put("after", difference.after());
    return fields;
  }

  private static String name(Difference.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
