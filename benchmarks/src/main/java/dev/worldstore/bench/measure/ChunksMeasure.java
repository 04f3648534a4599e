package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Whole chunks of real Pyrite saves, against Pyrite's own way: zlib 6 and a commit for each. */
public final class ChunksMeasure implements Measure {
  @Override
  public String name() {
    return "chunks";
  }

  @Override
  public void run(Run run) throws Exception {
    Optional<Path> saves = run.data("pyrite");
    if (saves.isEmpty()) {
      run.skipped("Stored chunks", "pyrite/ is absent");
      return;
    }
    int chunks = run.size(Integer.MAX_VALUE, 30);
    // The first three rounds or so share the cores with the compiler.
    int rounds = run.size(11, 1);
    List<Figures> both =
        run.forkInTurns(
            ChunksTrial.class,
            List.of(
                List.of("worldstore", saves.get(), chunks, rounds),
                List.of("zlib", saves.get(), chunks, rounds)));
    Figures ours = both.get(0);
    Figures zlib = both.get(1);
    String against = " Pyrite's chunks against zlib 6 with a commit each";
    String perChunk = " ms for a chunk of 48³";
    speed(run, "saving" + against, 4, ours.get("saving"), zlib.get("saving"), perChunk);
    speed(run, "loading" + against, 2, ours.get("loading"), zlib.get("loading"), perChunk);
    speed(
        run,
        "loading them after `compact`, against the same",
        2,
        ours.get("compact loading"),
        zlib.get("compact loading"),
        " ms");
    run.row(
        "Bytes of Pyrite's chunks after two backups and `compact`, against the same",
        Target.atMost(0.75, "×"),
        ours.get("compact MB") / zlib.get("compact MB"),
        format(ours.get("compact MB"))
            + " and "
            + format(zlib.get("compact MB"))
            + " MB; "
            + format(ours.get("MB"))
            + " and "
            + format(zlib.get("MB"))
            + " before. `--dense` gives "
            + format(ours.get("dense MB"))
            + " MB, loaded in "
            + format(ours.get("dense loading"))
            + " ms");
  }

  private static void speed(
      Run run, String what, double target, double ours, double zlib, String unit) {
    run.row(
        "Speed of " + what,
        Target.atLeast(target, "×"),
        zlib / ours,
        format(ours) + " and " + format(zlib) + unit);
  }
}
