package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.Saves;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Walkers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Two game servers with 100 busy worlds in one PostgreSQL, and the same with release 1.0.0. */
public final class NetworkMeasure implements Measure {
  private static final String TITLE =
      "PostgreSQL: 100 busy worlds from two processes, commit to durable, p99";
  private static final int WORLDS_A_PROCESS = 50;
  private static final int EDITS_A_TICK = 20;
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** Starts a {@link Server} with some arguments, and waits for its figures. */
  private interface Servers {
    Figures run(Object... args) throws Exception;
  }

  private record Outcome(double p99, double median, double editsASecond) {
    String detail() {
      return "median %s ms; %s edits/s in all, of 40,000 offered"
          .formatted(format(median), format(editsASecond));
    }
  }

  @Override
  public String name() {
    return "network";
  }

  @Override
  public void run(Run run) throws Exception {
    if (!PostgresMeasure.hasServer(run, TITLE)) {
      return;
    }
    int ticks = run.size(200, 10);
    Outcome today = busyWorlds(args -> run.fork(Server.class, args), ticks);
    run.row(TITLE, today.p99, " ms", today.detail());
    String against = TITLE + ", against release 1.0.0";
    Optional<Release> release = Release.orSkip(run, against);
    if (release.isPresent()) {
      Outcome before = busyWorlds(args -> release.get().fork(run, Server.class, args), ticks);
      run.row(
          against,
          Target.atMost(0.1, "×"),
          today.p99 / before.p99,
          "the release: p99 " + format(before.p99) + " ms; " + before.detail());
    }
  }

  private static Outcome busyWorlds(Servers servers, int ticks) throws Exception {
    Figures both = new Figures();
    PostgresMeasure.inNewDatabase(
        url -> {
          FutureTask<Figures> other = new FutureTask<>(() -> servers.run(url, "a", "b", ticks));
          new Thread(other).start();
          both.addAll(servers.run(url, "b", "a", ticks));
          both.addAll(other.get());
        });
    return new Outcome(
        both.highest("p99 ms"),
        both.highest("median ms"),
        both.lowest("edits/s") + both.highest("edits/s"));
  }

  /** A game server with 50 worlds, each of which commits a change at every tick. */
  public static final class Server implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      List<WorldEdits> worlds = new ArrayList<>();
      List<Walkers> players = new ArrayList<>();
      for (int i = 0; i < WORLDS_A_PROCESS; i++) {
        worlds.add(PostgresMeasure.open(fork.text(0), fork.text(1) + i));
        players.add(new Walkers());
      }
      // The two servers are busy at the same time. One that never comes ends this with the trial's
      // limit.
      while (!Saves.inDatabase(fork.text(0)).exists(fork.text(2) + (WORLDS_A_PROCESS - 1))) {
        Thread.sleep(20);
      }
      int ticks = fork.number(3);
      play(worlds, players, ticks / 2);
      long start = System.nanoTime();
      Histogram millis = play(worlds, players, ticks);
      fork.report(
          "edits/s", (double) ticks * EDITS_A_TICK * WORLDS_A_PROCESS / Fork.secondsSince(start));
      fork.report("median ms", (double) millis.getValueAtPercentile(50));
      fork.report("p99 ms", (double) millis.getValueAtPercentile(99));
      Expected expected = new Expected(4);
      new Walkers().edit((ticks / 2 + ticks) * EDITS_A_TICK, expected);
      for (WorldEdits world : worlds) {
        expected.check(world);
        world.close();
      }
    }

    /** Times each change from when its tick was due, so that falling behind is not hidden. */
    private static Histogram play(List<WorldEdits> worlds, List<Walkers> players, int ticks) {
      Histogram millis = new ConcurrentHistogram(3);
      long start = System.nanoTime();
      for (int tick = 0; tick < ticks; tick++) {
        long due = start + tick * TICK_NANOS;
        LockSupport.parkNanos(due - System.nanoTime());
        for (int i = 0; i < worlds.size(); i++) {
          WorldEdits world = worlds.get(i);
          world.begin("server");
          players.get(i).edit(EDITS_A_TICK, world);
          var unused =
              world
                  .world()
                  .whenDurable(world.change().commit())
                  .thenRun(
                      () -> millis.recordValue(Math.max(0, System.nanoTime() - due) / 1_000_000));
        }
      }
      worlds.forEach(WorldEdits::flush);
      return millis;
    }
  }
}
