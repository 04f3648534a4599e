package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;

/** What the journal's second copy costs, and how far it and an archive are behind. */
public final class SecondCopyMeasure implements Measure {
  @Override
  public String name() {
    return "copies";
  }

  @Override
  public void run(Run run) throws Exception {
    int pairs = run.size(5, 1);
    Figures cost = run.fork(SecondCopyCostTrial.class, pairs, run.size(4_000, 300));
    run.row(
        "Edits a second with the second copy, against none",
        Target.atLeast(0.9, "×"),
        cost.get("ratio"),
        "players: %s with, %s without; median of %s pairs of rounds, from %s× to %s×"
            .formatted(
                Figures.format(cost.get("with")),
                Figures.format(cost.get("without")),
                pairs,
                Figures.format(cost.lowest("ratio")),
                Figures.format(cost.highest("ratio"))));

    int seconds = run.size(20, 2);
    Figures lag = run.fork(SecondCopyLagTrial.class, seconds);
    for (String place : SecondCopyLagTrial.PLACES) {
      run.row(
          "From durable to the " + place + ", at worst",
          Target.atMost(2, " s"),
          lag.highest(place),
          "%s seconds of ticks with 1,000 edits each, and an archive in a folder; the median is %s s"
              .formatted(seconds, Figures.format(lag.get(place))));
    }
  }
}
