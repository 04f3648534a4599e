package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import com.sun.management.ThreadMXBean;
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
import java.lang.management.ManagementFactory;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** What an edit costs the game's thread, in time (by JMH) and in allocation. */
public final class CommitMeasure implements Measure {
  @Override
  public String name() {
    return "commit";
  }

  @Override
  public void run(Run run) throws Exception {
    double ours = nanos(run, "worldstore");
    double map = nanos(run, "hashMap");
    run.row(
        "Game-thread time of an edit, commit included, against `HashMap.put`",
        Target.atMost(2, "×"),
        ours / map,
        format(ours) + " and " + format(map) + " ns");
    Figures bytes = run.fork(Allocation.class, run.size(2_000_000, 200_000));
    run.row(
        "Allocation by `setBlock`",
        bytes.get("set"),
        " bytes",
        "the commit then takes "
            + format(bytes.get("commit"))
            + " bytes an edit, mostly as pages of the queue");
  }

  private static double nanos(Run run, String benchmark) throws RunnerException {
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(CommitBenchmark.class.getName() + "." + benchmark)
                    .param("folder", run.folder().toString())
                    .forks(1)
                    .jvmArgs(Run.jvmOptions(run.heap(1024)).toArray(String[]::new))
                    .warmupIterations(run.size(30, 2))
                    .measurementIterations(run.size(30, 2))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  /** Counts the bytes that the game's thread allocates for an edit, after as many to warm up. */
  public static final class Allocation implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      int edits = fork.number(0);
      Walkers walkers = new Walkers();
      long inSet = 0;
      long inAll = 0;
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        walkers.play(edits, store);
        for (int done = 0; done < edits; done += Workload.CHANGE_EDITS) {
          long atBegin = threads.getCurrentThreadAllocatedBytes();
          store.begin("server");
          long atFirst = threads.getCurrentThreadAllocatedBytes();
          walkers.edit(Workload.CHANGE_EDITS, store);
          inSet += threads.getCurrentThreadAllocatedBytes() - atFirst;
          store.commit();
          inAll += threads.getCurrentThreadAllocatedBytes() - atBegin;
        }
        Expected.of(Workload.of("players"), 2L * edits, 16).check(store);
      }
      fork.report("set", (double) inSet / edits);
      fork.report("commit", (double) (inAll - inSet) / edits);
    }
  }
}
