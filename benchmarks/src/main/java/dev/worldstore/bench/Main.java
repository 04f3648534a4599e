package dev.worldstore.bench;

import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Report;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The command behind {@code benchmarks/run}. */
public final class Main {
  private static final String USAGE =
      """
      Usage: benchmarks/run [--quick] [--out DIR] [--data DIR] [MEASURE...]

      Runs the named measures, or all, and rewrites their figures in docs/performance.md.
        --quick     small sizes, to see that all runs; writes to benchmarks/target/quick
        --out DIR   writes the report there and leaves the docs alone
        --data DIR  holds edits/ and pyrite/ (default ../shared/data); what needs them is
                    skipped without them
      Exits with 1 if a measure fails or reads back something wrong. A missed target is no failure.
      """;

  private final Path root = Path.of(System.getProperty("benchmarks.root", ".")).toAbsolutePath();
  private final List<Measure> chosen = new ArrayList<>();
  private Path data = root.resolve("../shared/data").normalize();
  private Path out;
  private boolean quick;

  private Main() {}

  public static void main(String[] args) throws IOException {
    Main main = new Main();
    try {
      main.parse(new ArrayDeque<>(List.of(args)));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + usage());
      System.exit(2);
    }
    System.exit(main.run() ? 0 : 1);
  }

  private void parse(Deque<String> args) {
    while (!args.isEmpty()) {
      String arg = args.remove();
      switch (arg) {
        case "--quick" -> quick = true;
        case "--out" -> out = folder(arg, args);
        case "--data" -> data = folder(arg, args);
        case "--help", "-h" -> {
          System.out.println(usage());
          System.exit(0);
        }
        default ->
            chosen.add(
                Measures.ALL.stream()
                    .filter(measure -> measure.name().equals(arg))
                    .findFirst()
                    .orElseThrow(
                        () -> new IllegalArgumentException("No measure or option " + arg)));
      }
    }
  }

  private static Path folder(String option, Deque<String> args) {
    if (args.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a folder");
    }
    return Path.of(args.remove()).toAbsolutePath();
  }

  private static String usage() {
    return USAGE + "Measures: " + String.join(" ", names(Measures.ALL));
  }

  private static List<String> names(List<Measure> measures) {
    return measures.stream().map(Measure::name).toList();
  }

  private boolean run() throws IOException {
    Path target = root.resolve("benchmarks/target");
    Path folder = out == null && quick ? target.resolve("quick") : out;
    Report report = new Report(folder == null ? root.resolve("docs") : folder);
    List<Measure> measures = chosen.isEmpty() ? Measures.ALL : chosen;
    List<String> failed = new ArrayList<>();
    for (Measure measure : measures) {
      System.err.println("== " + measure.name());
      long start = System.nanoTime();
      // Not the system's temporary folder, which may be in memory.
      try (Scratch scratch = Scratch.in(target)) {
        Run run = new Run(quick, data, scratch.path());
        try {
          measure.run(run);
        } catch (Exception | AssertionError e) {
          e.printStackTrace();
          failed.add(measure.name());
          run.skipped(measure.name(), "it failed");
        }
        report.write(measure.name(), run);
        System.out.println(Report.withTargets(run));
      }

      System.err.println("   " + (System.nanoTime() - start) / 1_000_000_000 + " s");
    }

    System.err.println("Written to " + report.page());
    if (!failed.isEmpty()) {
      System.err.println("Failed: " + String.join(" ", failed));
    }
    return failed.isEmpty();
  }
}
