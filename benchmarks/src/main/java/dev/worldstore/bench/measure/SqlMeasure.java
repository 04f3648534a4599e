package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.World;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Counting each actor's edits in SQL, and the same against release 1.0.0. */
public final class SqlMeasure implements Measure {
  private static final String TITLE = "SQL over `block_history`, grouped by actor";
  private static final int ACTORS = 50;

  @Override
  public String name() {
    return "sql";
  }

  @Override
  public void run(Run run) throws Exception {
    int edits = run.size(1_000_000, 20_000);
    int rounds = run.size(5, 1);
    String against = TITLE + ": speed against release 1.0.0";
    Optional<Release> release = Release.orSkip(run, against);
    List<List<String>> builds = new ArrayList<>(List.of(run.heap(1024)));
    if (release.isPresent()) {
      builds.add(release.get().jvmOptions(run));
    }
    List<Figures> figures = run.forkInTurnsWith(builds, Grouping.class, edits, rounds);
    double today = figures.get(0).get("seconds");
    run.row(TITLE, today, " s", format(edits) + " scattered edits by 50 actors, each a change");
    if (release.isPresent()) {
      double before = figures.get(1).get("seconds");
      run.row(
          against,
          Target.atLeast(10, "×"),
          before / today,
          format(today) + " and " + format(before) + " s");
    }
  }

  /** Takes the number of edits, and how often to ask. */
  public static final class Grouping implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        scatter(store.world(), fork.number(0));
        for (int round = 0; round < fork.number(1); round++) {
          fork.endTurn();
          fork.report("seconds", groupByActor(store.world(), fork.number(0)));
        }
      }
    }

    /** The worst case: large batches, whose neighbouring edits are far apart in time. */
    private static void scatter(World world, int edits) {
      int block = world.blockId("stone");
      for (int i = 0; i < edits; i++) {
        // An odd factor shuffles the positions of 2048 × 64 × 2048 blocks, and repeats none.
        int place = i * 0x9e3779b1;
        world
            .change("player" + i % ACTORS)
            .setBlock(place & 2047, place >> 22 & 63, place >> 11 & 2047, block)
            .commit();
      }
      world.flush();
    }

    private static double groupByActor(World world, long edits) {
      long start = System.nanoTime();
      long[] counted = {0};
      world.query(
          "SELECT actor, count(*) FROM block_history GROUP BY actor",
          Duration.ofMinutes(10),
          row -> {
            counted[0] += ((Number) row.get(1)).longValue();
            return true;
          });
      Fork.check("The edits that SQL counts", edits, counted[0]);
      return Fork.secondsSince(start);
    }
  }
}
