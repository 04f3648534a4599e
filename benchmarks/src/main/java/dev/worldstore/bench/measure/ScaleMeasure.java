package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Walkers;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;

/** A world and one ten times its size in the same small heap, and opening each in a cold JVM. */
public final class ScaleMeasure implements Measure {
  @Override
  public String name() {
    return "scale";
  }

  @Override
  public void run(Run run) throws Exception {
    int edits = run.size(10_000_000, 200_000);
    Path smallSaves = run.folder().resolve("small");
    Path largeSaves = run.folder().resolve("large");
    Figures small = run.forkWith(run.heap(256), Growth.class, smallSaves, edits, edits);
    Figures large = run.forkWith(run.heap(256), Growth.class, largeSaves, 10 * edits, edits);
    String sizes = format(edits / 1e5) + " M edits against " + format(edits / 1e6) + " M";
    run.row(
        "Edits/s over " + sizes + ", in a heap of 256 MB",
        Target.atLeast(0.7, "×"),
        large.get("edits/s") / small.get("edits/s"),
        format(large.get("edits/s") / 1e6)
            + " and "
            + format(small.get("edits/s") / 1e6)
            + " million");
    run.row(
        "Largest WAL over " + sizes,
        Target.atMost(2, "×"),
        large.get("WAL MB") / small.get("WAL MB"),
        format(large.get("WAL MB"))
            + " and "
            + format(small.get("WAL MB"))
            + " MB; the larger world takes "
            + format(large.get("file MB"))
            + " MB");
    Figures bare = new Figures();
    Figures openSmall = new Figures();
    Figures openLarge = new Figures();
    for (int i = 0; i < run.size(7, 1); i++) {
      bare.addAll(ColdMeasure.cold(run, ColdTrials.BareOpen.class, largeSaves));
      openSmall.addAll(ColdMeasure.cold(run, ColdTrials.Open.class, smallSaves));
      openLarge.addAll(ColdMeasure.cold(run, ColdTrials.Open.class, largeSaves));
    }
    String opening = "Opening the larger world in a cold JVM and reading a chunk, against ";
    ColdMeasure.compare(run, opening + "a bare JDBC open", 2, openLarge, bare);
    ColdMeasure.compare(run, opening + "the smaller", 1.1, openLarge, openSmall);
  }

  /** Plays <i>players</i> into a folder. It takes that, the edits, and the edits to warm up on. */
  public static final class Growth implements Trial {
    private static final int STEPS = 1000;

    @Override
    public void run(Fork fork) throws Exception {
      try (WorldEdits warm = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        new Walkers().play(fork.number(2), warm);
      }
      int edits = fork.number(1);
      try (WorldEdits store = new WorldEdits(fork.path(0), WorldEdits.OPTIONS)) {
        ColdTrials.plant(store.world());
        Path wal = Path.of(WorldEdits.file(fork.path(0)) + "-wal");
        Walkers walkers = new Walkers();
        long walBytes = 0;
        long start = System.nanoTime();
        for (int step = 0; step < STEPS; step++) {
          walkers.play(edits / STEPS, store);
          walBytes = Math.max(walBytes, Files.size(wal));
        }
        store.flush();
        fork.report("edits/s", edits / Fork.secondsSince(start));
        fork.report("WAL MB", (double) Math.max(walBytes, Files.size(wal)) / 1e6);
        fork.report("file MB", (double) Files.size(WorldEdits.file(fork.path(0))) / 1e6);
        Expected.of(Workload.of("players"), edits, Math.max(1, edits / 1_000_000)).check(store);
      }
    }
  }
}
