package dev.worldstore.bench.frame;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The latest results of each measure. They are kept in a file, so that a run of one measure leaves
 * the others' rows as they were.
 */
public final class Report {
  private static final String BEGIN = "<!-- benchmarks/run rewrites from here -->";
  private static final String END = "<!-- to here -->";
  private static final String CHART = "performance.svg";

  private final ObjectMapper json = new ObjectMapper();
  private final Map<String, Results> byMeasure = new TreeMap<>();
  private final Path resultsFile;
  private final Path folder;

  /** Starts from the results in a file, and writes its page and chart into a folder. */
  public Report(Path resultsFile, Path folder) throws IOException {
    this.resultsFile = resultsFile;
    this.folder = Files.createDirectories(folder);
    if (Files.exists(resultsFile)) {
      byMeasure.putAll(
          json.readValue(resultsFile.toFile(), new TypeReference<Map<String, Results>>() {}));
    }
  }

  public void put(String measure, Run run) {
    byMeasure.put(measure, run.results());
  }

  public Path page() {
    return folder.resolve("performance.md");
  }

  /** Writes the results, the chart, and the part of the page between its two marks. */
  public void write(List<String> measures) throws IOException {
    byMeasure.keySet().retainAll(measures);
    Files.writeString(
        resultsFile, json.writerWithDefaultPrettyPrinter().writeValueAsString(byMeasure) + "\n");
    List<Table> charted = tables(results(measures)).stream().filter(Table::charted).toList();
    String chart = "";
    if (!charted.isEmpty()) {
      Files.writeString(folder.resolve(CHART), Chart.svg(charted));
      chart =
          "![worldstore and its peers; the tables below hold the same figures](" + CHART + ")\n\n";
    }
    String old = Files.exists(page()) ? Files.readString(page()) : BEGIN + END + "\n";
    int begin = old.indexOf(BEGIN);
    int end = old.indexOf(END, begin);
    if (begin < 0 || end < 0) {
      throw new IOException(page() + " lacks the marks " + BEGIN + " and " + END);
    }
    Files.writeString(
        page(),
        old.substring(0, begin)
            + BEGIN
            + "\n\n"
            + chart
            + markdown(measures)
            + "\n"
            + old.substring(end));
  }

  public String markdown(List<String> measures) {
    List<Results> all = results(measures);
    StringBuilder out = new StringBuilder();
    all.stream().map(Results::machine).distinct().forEach(machine -> out.append(machine + ".\n"));
    out.append("\n| Measure | Target | Measured | | From |\n|---|--:|--:|---|---|\n");
    for (Results results : all) {
      for (Results.Row row : results.rows()) {
        line(
            out, row.measure(), List.of(row.target(), row.measured(), row.verdict(), row.detail()));
      }
    }
    for (Table table : tables(all)) {
      line(out.append('\n'), table.title(), table.columns());
      line(out, "---", Collections.nCopies(table.columns().size(), "--:"));
      for (Table.Line line : table.lines()) {
        line(out, line.label(), line.values().stream().map(Figures::format).toList());
      }
    }
    return out.toString();
  }

  private List<Results> results(List<String> measures) {
    return measures.stream().map(byMeasure::get).filter(Objects::nonNull).toList();
  }

  private static List<Table> tables(List<Results> all) {
    List<Table> tables = new ArrayList<>();
    all.forEach(results -> tables.addAll(results.tables()));
    return tables;
  }

  private static void line(StringBuilder out, String first, List<String> cells) {
    out.append("| ").append(first).append(" | ").append(String.join(" | ", cells)).append(" |\n");
  }
}
