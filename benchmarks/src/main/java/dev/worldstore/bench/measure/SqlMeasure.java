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

/** Counting edits in SQL, and the same against release 1.0.0. */
public final class SqlMeasure implements Measure {
  private static final int ACTORS = 50;

  /** Each counts every edit. */
  enum Query {
    BY_ACTOR("grouped by actor", "GROUP BY actor"),
    SINCE("since a day, grouped by actor", "WHERE time >= '2020-01-01' GROUP BY actor"),
    BY_PLACE("grouped by place", "GROUP BY x >> 4, z >> 4");

    final String title;
    final String sql;

    Query(String what, String clauses) {
      title = "SQL over `block_history`, " + what;
      sql = "SELECT count(*) FROM block_history " + clauses;
    }
  }

  @Override
  public String name() {
    return "sql";
  }

  @Override
  public void run(Run run) throws Exception {
    Optional<Release> release = Release.orSkip(run, "SQL over history against release 1.0.0");
    List<List<String>> builds = new ArrayList<>(List.of(run.heap(1024)));
    if (release.isPresent()) {
      builds.add(release.get().jvmOptions(run));
    }
    int edits = run.size(1_000_000, 20_000);
    List<Figures> figures = run.forkInTurnsWith(builds, Grouping.class, edits, run.size(3, 1));
    for (Query query : Query.values()) {
      double today = figures.get(0).get(query.name());
      if (release.isEmpty()) {
        run.row(query.title, today, " s", "");
        continue;
      }
      double before = figures.get(1).get(query.name());
      String title = query.title + ": speed against release 1.0.0";
      String times = format(today) + " and " + format(before) + " s";
      if (query == Query.BY_ACTOR) {
        run.row(title, Target.atLeast(10, "×"), before / today, times);
      } else {
        run.row(title, before / today, "×", times);
      }
    }
  }

  /** Takes the number of edits, and how often to ask. */
  public static final class Grouping implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        scatter(store.world(), fork.number(0));
        for (int round = 0; round < fork.number(1); round++) {
          for (Query query : Query.values()) {
            fork.endTurn();
            fork.report(query.name(), count(store.world(), query, fork.number(0)));
          }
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

    private static double count(World world, Query query, long edits) {
      long start = System.nanoTime();
      long[] counted = {0};
      world.query(
          query.sql,
          Duration.ofMinutes(10),
          row -> {
            counted[0] += ((Number) row.get(0)).longValue();
            return true;
          });
      Fork.check("The edits that SQL counts", edits, counted[0]);
      return Fork.secondsSince(start);
    }
  }
}
