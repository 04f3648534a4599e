package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Walkers;
import java.nio.file.Path;

/**
 * The lab's first view of a world of <i>players</i>, and of one with ten times the edits: every
 * request that the page makes before its map and activity are shown, one after another over HTTP,
 * for a map of 860 × 660 pixels. It is timed in a JVM that has just started the lab, and again once
 * that is warm; the two worlds take three turns each. The browser's own work, which is the same for
 * both, is left out.
 */
public final class LabMeasure implements Measure {
  @Override
  public String name() {
    return "lab";
  }

  @Override
  public void run(Run run) throws Exception {
    int edits = run.size(1_000_000, 20_000);
    Path smallWorld = build(run, edits);
    Path largeWorld = build(run, 10 * edits);
    Figures small = new Figures();
    Figures large = new Figures();
    for (int turn = 0; turn < run.size(3, 1); turn++) {
      small.addAll(run.fork(LabTrial.class, smallWorld, run.size(5, 1)));
      large.addAll(run.fork(LabTrial.class, largeWorld, run.size(5, 1)));
    }
    for (String jvm : new String[] {"cold", "warm"}) {
      run.row(
          "The lab's first view with "
              + format(10.0 * edits)
              + " edits against "
              + format(edits)
              + ", "
              + jvm,
          Target.atMost(3, "×"),
          large.get(jvm) / small.get(jvm),
          format(1000 * large.get(jvm)) + " and " + format(1000 * small.get(jvm)) + " ms");
    }
  }

  private static Path build(Run run, int edits) throws Exception {
    Path saves = run.folder().resolve("lab-" + edits);
    try (WorldEdits store = new WorldEdits(saves, WorldEdits.OPTIONS)) {
      Fork.check("Edits", (long) edits, new Walkers().play(edits, store));
    }
    return saves;
  }
}
