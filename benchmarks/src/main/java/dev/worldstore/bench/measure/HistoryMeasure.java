package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What history weighs, and how a look-up in it grows with its length. */
public final class HistoryMeasure implements Measure {
  @Override
  public String name() {
    return "history";
  }

  @Override
  public void run(Run run) throws Exception {
    String size = "Bytes of history per edit on the real log, one change a batch";
    Optional<Path> log = run.data("edits/server-log.csv");
    if (log.isPresent()) {
      Figures figures = run.fork(HistorySizeTrial.class, log.get(), run.size(1_000_000, 2000));
      run.row(
          size,
          Target.atMost(12, " bytes"),
          figures.get("bytes") / figures.get("edits"),
          "whole pages of every journal table, of which the index is "
              + format(figures.get("index bytes") / figures.get("edits")));
    } else {
      run.skipped(size, "edits/server-log.csv is absent");
    }
    int edits = run.size(100_000, 2_000);
    Figures queries = run.fork(HistoryQueryTrial.class, edits);
    run.row(
        "History of a rare actor, at ten times the edits",
        Target.atMost(2, "×"),
        queries.get("actor ms, 10") / queries.get("actor ms, 1"),
        format(queries.get("actor ms, 1")) + " and " + format(queries.get("actor ms, 10")) + " ms");
    for (String workload : List.of("players", "scatter")) {
      Figures figures = run.fork(HistoryLookupTrial.class, workload, run.size(1_000_000, 20_000));
      for (String what : List.of("a position", "a box of 5³")) {
        double small = figures.get(what + " us, 1");
        double large = figures.get(what + " us, 10");
        run.row(
            "History of " + what + " on *" + workload + "*, at ten times the edits",
            Target.atMost(5, "×"),
            large / small,
            "%s and %s µs, for %s and %s edits"
                .formatted(
                    format(small),
                    format(large),
                    format(figures.get(what + " edits, 1")),
                    format(figures.get(what + " edits, 10"))));
      }
    }
  }
}
