package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;

/** Resetting an arena with a save point, in two sizes of world, and by copying the world. */
public final class PointsMeasure implements Measure {
  @Override
  public String name() {
    return "points";
  }

  @Override
  public void run(Run run) throws Exception {
    int chunks = run.size(50_000, 2_000);
    int fewChunks = chunks / 10;
    int matches = run.size(15, 3);
    Figures small = run.fork(PointsTrial.class, fewChunks, matches);
    Figures large = run.fork(PointsTrial.class, chunks, matches);
    run.row(
        "Undoing a match in a world ten times the size",
        Target.atMost(2, "×"),
        large.get("return") / small.get("return"),
        "5,000 edits and 400 records: %s ms among %s chunks, %s ms among %s; median of %s"
            .formatted(
                Figures.format(large.get("return")),
                Figures.format(chunks),
                Figures.format(small.get("return")),
                Figures.format(fewChunks),
                matches));
    run.row(
        "Undoing a match, against copying and reopening the world",
        Target.atMost(0.1, "×"),
        large.get("return") / large.get("copy"),
        "Saves.copy and open take %s ms for %s MB; the match pins %s kB"
            .formatted(
                Figures.format(large.get("copy")),
                Figures.format(large.get("bytes") / 1e6),
                Figures.format(large.get("pinned") / 1e3)));
  }
}
