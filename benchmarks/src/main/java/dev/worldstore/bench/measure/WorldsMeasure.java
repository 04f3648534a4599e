package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;

/** The threads and the heap that many busy worlds need, all with default options. */
public final class WorldsMeasure implements Measure {
  private static final int HEAP_MEGABYTES = 256;

  @Override
  public String name() {
    return "worlds";
  }

  @Override
  public void run(Run run) throws Exception {
    int worlds = run.size(400, 40);
    int seconds = run.size(60, 2);
    Figures busy = run.forkWith(run.heap(HEAP_MEGABYTES), WorldsTrial.class, worlds, seconds);
    run.row(
        "Threads for " + worlds + " busy worlds",
        Target.atMost(40, ""),
        busy.get("threads"),
        "the most at once in "
            + seconds
            + " s, at "
            + Figures.format(busy.get("ticks a second"))
            + " world ticks a second");
    run.row(
        "Live heap of " + worlds + " busy worlds",
        Target.atMost(HEAP_MEGABYTES, " MB"),
        busy.get("busy MB"),
        Figures.format(busy.get("cached MB"))
            + " MB of it in caches; "
            + Figures.format(busy.get("idle MB"))
            + " MB before the first tick");
    run.row("Threads left after the last close", Target.atMost(0, ""), busy.get("left"), "");
  }
}
