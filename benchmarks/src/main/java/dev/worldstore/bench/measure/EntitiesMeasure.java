package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.EntityStore;
import dev.worldstore.bench.store.EntityStore.Mob;
import dev.worldstore.bench.store.HandWrittenEntities;
import dev.worldstore.bench.store.WorldEntities;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** What moving entities cost, beside a store that is written by hand. */
public final class EntitiesMeasure implements Measure {
  @Override
  public String name() {
    return "entities";
  }

  @Override
  public void run(Run run) throws Exception {
    int rounds = run.size(5, 1);
    int ticks = run.size(500, 50);
    List<Figures> both =
        run.forkInTurns(
            Throughput.class,
            List.of(List.of("world", rounds, ticks), List.of("peer", rounds, ticks)));
    compare(
        run, "Durable puts a second of 20,000 mobs, against Jackson and upserts", 1, "puts", both);
    compare(
        run,
        "Gets a second of 20,000 mobs at random, against Jackson and a select",
        2,
        "gets",
        both);

    int seconds = run.size(60, 2);
    Figures eager = run.forkWith(run.heap(256), Paced.class, "eager", seconds);
    run.row(
        "The writer's time for a tick that puts 10,000 entities",
        Target.atMost(25, " ms"),
        eager.get("writer"),
        detail(eager));
    Figures lazy = run.forkWith(run.heap(256), Paced.class, "lazy", seconds);
    run.row("The same with lazy motion", Target.atMost(3, " ms"), lazy.get("writer"), detail(lazy));
    run.row(
        "The game thread's time for that tick",
        Target.atMost(2, " ms"),
        lazy.get("game"),
        "marking 10,000 entities, draining and committing");
  }

  private static void compare(
      Run run, String what, double target, String figure, List<Figures> both) {
    double world = both.get(0).get(figure);
    double peer = both.get(1).get(figure);
    run.row(
        what, Target.atLeast(target, "×"), world / peer, format(world) + " and " + format(peer));
  }

  private static String detail(Figures figures) {
    return "the game's thread "
        + format(figures.get("game"))
        + " ms; "
        + format(figures.get("rate"))
        + " ticks a second; "
        + format(figures.get("full"))
        + " commits met a full queue; at most "
        + format(figures.get("lag"))
        + " ms unsaved";
  }

  private static String[] ids(int count) {
    return IntStream.range(0, count).mapToObj(i -> "mob" + i).toArray(String[]::new);
  }

  /**
   * Takes the store, the number of rounds and the ticks of each. A tick moves 2,000 mobs at random.
   */
  public static final class Throughput implements Trial {
    private final SplittableRandom random = new SplittableRandom(1);
    private final String[] ids = ids(20_000);
    private final Mob[] mobs = new Mob[ids.length];

    @Override
    public void run(Fork fork) throws Exception {
      try (EntityStore store =
          fork.text(0).equals("world")
              ? new WorldEntities(fork.folder())
              : new HandWrittenEntities(fork.folder())) {
        for (int i = 0; i < ids.length; i++) {
          mobs[i] = Mob.spawn(random);
          store.put(ids[i], mobs[i]);
          if (i % 2000 == 1999) {
            store.endTick();
          }
        }
        for (int round = -1; round < fork.number(1); round++) {
          double puts = put(store, fork.number(2));
          double gets = get(store, 1000 * fork.number(2));
          if (round >= 0) {
            fork.report("puts", puts);
            fork.report("gets", gets);
          }
          fork.endTurn();
        }
      }
    }

    private double put(EntityStore store, int ticks) throws Exception {
      long start = System.nanoTime();
      for (int tick = 0; tick < ticks; tick++) {
        for (int put = 0; put < 2000; put++) {
          int i = random.nextInt(ids.length);
          mobs[i] = mobs[i].moved(random);
          store.put(ids[i], mobs[i]);
        }
        store.endTick();
      }
      store.flush();
      return 2000.0 * ticks / Fork.secondsSince(start);
    }

    private double get(EntityStore store, int gets) throws Exception {
      long start = System.nanoTime();
      for (int get = 0; get < gets; get++) {
        int i = random.nextInt(ids.length);
        Fork.check(ids[i], mobs[i], store.get(ids[i]));
      }
      return gets / Fork.secondsSince(start);
    }
  }

  /** Takes "eager" or "lazy", and the seconds to play at 20 ticks a second after warming up. */
  public static final class Paced implements Trial {
    private static final long TICK_NANOS = 50_000_000;

    private final SplittableRandom random = new SplittableRandom(2);
    private final String[] ids = ids(10_000);
    private final Mob[] mobs = new Mob[ids.length];
    private long gameNanos;
    private long lagMillis;

    @Override
    public void run(Fork fork) {
      Arrays.setAll(mobs, i -> Mob.spawn(random));
      int ticks = 20 * fork.number(1);
      try (WorldEntities store = new WorldEntities(fork.folder())) {
        World world = store.world();
        DirtySet<Mob> dirty = fork.text(0).equals("lazy") ? world.dirtySet(Mob.TYPE) : null;
        play(world, dirty, Math.min(ticks, 300));
        long fullBefore = world.stats().fullQueueCommits();
        Meter meter = new Meter();
        play(world, dirty, ticks);
        fork.report("rate", ticks / meter.seconds());
        world.flush();
        fork.report("writer", 1e3 * meter.writerSeconds() / ticks);
        fork.report("game", gameNanos / 1e6 / ticks);
        fork.report("lag", (double) lagMillis);
        fork.report("full", (double) (world.stats().fullQueueCommits() - fullBefore));
      }
      try (World world = Saves.in(fork.folder()).openReadOnly("w")) {
        for (int i = 0; i < ids.length; i++) {
          Fork.check(ids[i], Optional.of(mobs[i]), world.get(Mob.TYPE, ids[i]));
        }
      }
    }

    private void play(World world, DirtySet<Mob> dirty, int ticks) {
      gameNanos = 0;
      lagMillis = 0;
      long start = System.nanoTime();
      for (int tick = 1; tick <= ticks; tick++) {
        Arrays.setAll(mobs, i -> mobs[i].moved(random));
        long before = System.nanoTime();
        save(world.change("world"), dirty);
        gameNanos += System.nanoTime() - before;
        lagMillis = Math.max(lagMillis, world.stats().lag().toMillis());
        LockSupport.parkNanos(start + tick * TICK_NANOS - System.nanoTime());
      }
    }

    private void save(Change change, DirtySet<Mob> dirty) {
      for (int i = 0; i < ids.length; i++) {
        int index = i;
        if (dirty == null) {
          change.put(Mob.TYPE, ids[i], mobs[i]);
        } else {
          dirty.markMoved(ids[i], () -> mobs[index]);
        }
      }
      if (dirty != null) {
        dirty.drainInto(change);
      }
      change.commit();
    }
  }
}
