package dev.worldstore.bench.frame;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * The page of figures. Each measure has a place of its own there, so a run of one leaves the others
 * as they were. Targets are for whoever tunes the code, and only the console shows them.
 */
public final class Report {
  private static final String END = "<!-- to here -->";
  private static final String CHART = "performance.svg";

  private final Path folder;

  public Report(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  public Path page() {
    return folder.resolve("performance.md");
  }

  /** Rewrites a measure's figures in the page, and the line that describes the machine. */
  public void write(String measure, Run run) throws IOException {
    Results results = run.results();
    List<Table> charted = results.tables().stream().filter(Table::charted).toList();
    String chart = "";
    if (!charted.isEmpty()) {
      Files.writeString(folder.resolve(CHART), Chart.svg(charted));
      chart =
          "![worldstore and its peers; the tables below hold the same figures](" + CHART + ")\n\n";
    }
    String page = Files.exists(page()) ? Files.readString(page()) : "";
    page = replace(page, "machine", results.machine() + ".\n");
    Files.writeString(page(), replace(page, measure, chart + markdown(results, false)));
  }

  /** A part that the page has no place for is added at its end. */
  private String replace(String page, String part, String text) throws IOException {
    String mark = "<!-- benchmarks/run: " + part + " -->";
    String whole = page.contains(mark) ? page : page + "\n" + mark + END + "\n";
    int start = whole.indexOf(mark) + mark.length();
    int end = whole.indexOf(END, start);
    if (end < 0) {
      throw new IOException(page() + " lacks " + END + " after " + mark);
    }
    return whole.substring(0, start) + "\n\n" + text + "\n" + whole.substring(end);
  }

  /** Returns a measure's figures with their targets. */
  public static String withTargets(Run run) {
    return markdown(run.results(), true);
  }

  private static String markdown(Results results, boolean targets) {
    StringBuilder out = new StringBuilder();
    line(out, "Measure", cells(targets, "Figure", "From", "Target"));
    line(out, "---", cells(targets, "--:", "---", "---"));
    for (Results.Row row : results.rows()) {
      line(out, row.measure(), cells(targets, row.measured(), row.detail(), row.target()));
    }
    for (Table table : results.tables()) {
      line(out.append('\n'), table.title(), table.columns());
      line(out, "---", Collections.nCopies(table.columns().size(), "--:"));
      for (Table.Line line : table.lines()) {
        line(out, line.label(), line.values().stream().map(Figures::format).toList());
      }
    }
    return out.toString();
  }

  private static List<String> cells(boolean targets, String figure, String from, String target) {
    return targets ? List.of(figure, from, target) : List.of(figure, from);
  }

  private static void line(StringBuilder out, String first, List<String> cells) {
    out.append("| ").append(first).append(" | ").append(String.join(" | ", cells)).append(" |\n");
  }
}
