package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;

/** The time to load a world that is a long log of brush strokes. */
public final class OperationsMeasure implements Measure {
  @Override
  public String name() {
    return "operations";
  }

  @Override
  public void run(Run run) throws Exception {
    int strokes = run.size(1_000_000, 20_000);
    int repeats = run.size(3, 1);
    double hash = run.fork(OperationsTrial.class, "record", run.folder(), strokes).get("hash");
    Figures replays = new Figures();
    for (int i = 0; i < repeats; i++) {
      Figures replay = run.fork(OperationsTrial.class, "replay", run.folder(), strokes);
      Fork.check("The hash of the replayed values", hash, replay.get("hash"));
      replays.addAll(replay);
    }
    run.row(
        "Validating and replaying " + Figures.format(strokes) + " operations",
        replays.get("seconds"),
        " s",
        "five values each, read by name; no sculpting; cold JVM, median of " + repeats);
  }
}
