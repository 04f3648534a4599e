package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An hour of play with no pause between the ticks, and fifty open worlds with no play at all. */
public final class SoakMeasure implements Measure {
  private static final int WORLDS = 50;

  @Override
  public String name() {
    return "soak";
  }

  @Override
  public void run(Run run) throws Exception {
    int ticks = run.size(72_000, 1200);
    Figures hour = run.forkWith(run.heap(256), Hour.class, ticks);
    for (String what : Hour.WATCHED) {
      double early = hour.highest("early " + what);
      double late = hour.highest("late " + what);
      run.row(
          "%s between backups in the last third of %s minutes of play, against the middle third"
              .formatted(what, format(ticks / 1200.0)),
          Target.atMost(1.1, "×"),
          late / early,
          "at most %s and %s; at any sample, %s"
              .formatted(format(late), format(early), format(hour.highest("busy " + what))));
    }
    run.row("Time to play those minutes", hour.get("seconds"), " s", "in a heap of 256 MB");
    Figures idle = run.fork(Idle.class, run.size(WORLDS, 5), run.size(12_000, 500));
    run.row(
        "CPU of " + run.size(WORLDS, 5) + " open, idle worlds",
        Target.atMost(0.1, "% of a core"),
        idle.get("percent"),
        format(idle.get("threads")) + " threads");
  }

  /**
   * Plays so many ticks, with reads, on a clock that gains 50 ms at each. The first third warms.
   */
  public static final class Hour implements Trial {
    static final List<String> WATCHED =
        List.of("Megabytes of live heap", "Threads", "File handles");
    private static final int SAMPLES = 30;

    @Override
    public void run(Fork fork) throws Exception {
      GameClock clock = new GameClock();
      long start = System.nanoTime();
      try (Game game = new Game(fork.folder(), clock, Math.max(1, fork.number(0) / 100))) {
        for (int sample = 0; sample < SAMPLES; sample++) {
          for (int tick = 0; tick < fork.number(0) / SAMPLES; tick++) {
            game.tick();
            clock.advance(50);
            Position at = game.world().get(Player.TYPE, "player0").orElseThrow().position();
            game.world().readBlocks(at.block().chunk().box());
          }
          game.world().flush();
          if (sample >= SAMPLES / 3) {
            sample(fork, "busy ");
            awaitQuiet();
            sample(fork, sample < 2 * SAMPLES / 3 ? "early " : "late ");
          }
        }
        fork.report("seconds", Fork.secondsSince(start));
        game.check();
      }
    }

    /** At this pace a backup is nearly always under way, and what it holds would hide a leak. */
    private static void awaitQuiet() throws InterruptedException {
      for (int quietLooks = 0; quietLooks < 10; ) {
        Thread.sleep(10);
        boolean busy = Thread.getAllStackTraces().keySet().stream().anyMatch(Hour::isWorking);
        quietLooks = busy ? 0 : quietLooks + 1;
      }
    }

    private static boolean isWorking(Thread thread) {
      return thread.getName().startsWith("worldstore")
          && thread.getState() == Thread.State.RUNNABLE;
    }

    private static void sample(Fork fork, String when) {
      fork.report(when + WATCHED.get(0), Meter.liveHeapMegabytes());
      fork.report(when + WATCHED.get(1), ManagementFactory.getThreadMXBean().getThreadCount());
      UnixOperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class);
      fork.report(when + WATCHED.get(2), (double) system.getOpenFileDescriptorCount());
    }
  }

  /**
   * Opens, writes and reads so many worlds, waits some milliseconds, then watches all Java threads.
   */
  public static final class Idle implements Trial {
    @Override
    public void run(Fork fork) throws InterruptedException {
      List<World> worlds = new ArrayList<>();
      for (int i = 0; i < fork.number(0); i++) {
        World world = Saves.in(fork.folder()).create("world" + i, WorldEdits.SPEC);
        world.change("server").put(Player.TYPE, "one", Player.NEW).commit();
        world.flush();
        Fork.check("The player", Optional.of(Player.NEW), world.get(Player.TYPE, "one"));
        worlds.add(world);
      }
      // The last save is followed by one look at what can be trimmed.
      Thread.sleep(fork.number(1));
      Map<Long, Long> before = cpuNanos();
      long start = System.nanoTime();
      Thread.sleep(fork.number(1) / 2);
      Map<Long, Long> after = cpuNanos();
      after.replaceAll((thread, nanos) -> nanos - before.getOrDefault(thread, 0L));
      double used = after.values().stream().mapToDouble(nanos -> nanos / 1e9).sum();
      fork.report("percent", 100 * used / Fork.secondsSince(start));
      fork.report("threads", after.size());
      worlds.forEach(World::close);
    }

    private static Map<Long, Long> cpuNanos() {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      Map<Long, Long> nanos = new HashMap<>();
      for (long thread : threads.getAllThreadIds()) {
        long used = threads.getThreadCpuTime(thread);
        if (used >= 0 && thread != Thread.currentThread().getId()) {
          nanos.put(thread, used);
        }
      }
      return nanos;
    }
  }
}
