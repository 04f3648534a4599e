package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import java.util.List;

/** What the history of items weighs, and how a look-up in it grows with its length. */
public final class ItemHistoryMeasure implements Measure {
  @Override
  public String name() {
    return "items";
  }

  @Override
  public void run(Run run) throws Exception {
    Figures figures = run.fork(ItemHistoryTrial.class, run.size(50_000, 4_000));
    double versionKeys = figures.get("journal_keys") * figures.get("share of versions");
    run.row(
        "Bytes of item history per move",
        Target.atMost(24, " bytes"),
        figures.get("journal_items") + figures.get("journal_keys") - versionKeys,
        "whole pages of "
            + format(figures.get("moves"))
            + " moves and their index; without the two rows below");
    run.row(
        "Bytes of the changes' times and actors per move",
        figures.get("journal_changes"),
        " bytes",
        "every change has them, with or without items; the actors are UUIDs");
    run.row(
        "Bytes of the records' versions per move",
        figures.get("journal_versions") + versionKeys,
        " bytes",
        "each record before and after, with their index");
    for (String what : List.of("actor", "record")) {
      double small = figures.get(what + " ms, 1");
      double large = figures.get(what + " ms, 10");
      run.row(
          "Item moves of a rare " + what + ", at ten times the history",
          Target.atMost(2, "×"),
          large / small,
          format(small) + " and " + format(large) + " ms");
    }
  }
}
