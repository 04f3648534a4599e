package dev.worldstore.bench.measure;

import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Keys;
import dev.worldstore.bench.workload.RunEdits;
import dev.worldstore.bench.workload.Walkers;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The game thread's cost of an edit. A shot is 200,000 edits of <i>players</i>: few enough never to
 * fill the queue, so that no time of the writer's is counted.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OperationsPerInvocation(CommitBenchmark.EDITS)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CommitBenchmark {
  static final int EDITS = 200_000;

  /** The edits of the next shot. */
  @State(Scope.Thread)
  public static class Shot {
    final Walkers walkers = new Walkers();
    final Tape tape = new Tape(EDITS);

    @Setup(Level.Iteration)
    public void draw() {
      tape.draw(walkers);
    }
  }

  /** A world, which is checked at the end. */
  @State(Scope.Thread)
  public static class Ours {
    @Param("")
    public String folder;

    WorldEdits store;
    private int shots;

    @Setup(Level.Trial)
    public void open() {
      store = new WorldEdits(Path.of(folder), WorldEdits.OPTIONS);
    }

    @TearDown(Level.Iteration)
    public void flush() {
      store.flush();
      shots++;
    }

    @TearDown(Level.Trial)
    public void check() throws Exception {
      Expected.of(Workload.of("players"), (long) shots * EDITS, 16).check(store);
      store.close();
    }
  }

  @Benchmark
  public void worldstore(Shot shot, Ours ours) {
    for (int from = 0; from < EDITS; from += Workload.CHANGE_EDITS) {
      ours.store.begin("server");
      shot.tape.play(from, Workload.CHANGE_EDITS, ours.store);
      ours.store.commit();
    }
  }

  @Benchmark
  public Map<Long, Integer> hashMap(Shot shot) {
    Map<Long, Integer> map = new HashMap<>();
    shot.tape.play(
        0,
        EDITS,
        new RunEdits() {
          @Override
          protected void add(long chunk, int run) {
            map.put(Keys.block(chunk, Keys.runStart(run)), Keys.runBlock(run));
          }

          @Override
          public void commit() {}
        });
    return map;
  }
}
