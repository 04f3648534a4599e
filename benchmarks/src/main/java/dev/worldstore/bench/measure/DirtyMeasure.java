package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What an autosave costs the game's thread when few of 100,000 live entities have changed. */
public final class DirtyMeasure implements Measure {
  @Override
  public String name() {
    return "dirty";
  }

  @Override
  public void run(Run run) throws Exception {
    Figures millis = run.fork(Saving.class, run.size(100_000, 20_000), run.size(12, 1));
    for (int changed : Saving.CHANGED) {
      double marked = millis.get("marked " + changed);
      double direct = millis.get("direct " + changed);
      run.row(
          "Saving a dirty set with "
              + format(changed)
              + " of "
              + format(millis.get("live"))
              + " entities, against putting just those",
          Target.atMost(2, "×"),
          marked / direct,
          format(marked) + " and " + format(direct) + " ms on the game's thread");
    }
  }

  /** A typical entity. */
  public record Mob(String kind, double x, double y, double z, int health, String target) {}

  /** Takes the number of live entities, and of rounds. Marking counts as part of the saving. */
  public static final class Saving implements Trial {
    static final List<Integer> CHANGED = List.of(500, 20_000);
    private static final RecordType<Mob> MOBS =
        RecordType.json("mob", 1, Mob.class).withPosition(mob -> Position.of(mob.x, mob.y, mob.z));

    private final SplittableRandom random = new SplittableRandom(6);
    private String[] ids;
    private Mob[] mobs;
    private World world;

    @Override
    public void run(Fork fork) {
      ids = IntStream.range(0, fork.number(0)).mapToObj(i -> "mob" + i).toArray(String[]::new);
      mobs = new Mob[ids.length];
      fork.report("live", ids.length);
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        world = store.world();
        DirtySet<Mob> dirty = world.dirtySet(MOBS);
        drain(dirty, move(ids.length));
        for (int changed : CHANGED) {
          for (int round = 0; round < fork.number(1) * (changed < 1000 ? 8 : 1); round++) {
            fork.report("marked " + changed, drain(dirty, move(changed)));
            fork.report("direct " + changed, put(move(changed)));
          }
        }
        world.flush();
        Fork.check("Entities", (long) ids.length, world.info().records());
        for (int i = 0; i < ids.length; i += 7) {
          Fork.check(ids[i], Optional.of(mobs[i]), world.get(MOBS, ids[i]));
        }
      }
    }

    /** Moves so many entities, evenly spread, and returns their numbers. */
    private int[] move(int count) {
      world.flush();
      int stride = ids.length / count;
      int first = random.nextInt(stride);
      int[] moved = IntStream.range(0, count).map(i -> first + i * stride).toArray();
      for (int i : moved) {
        mobs[i] = new Mob("zombie", i % 300 * 8 + random.nextDouble(), 64, i / 40.0, 20, "none");
      }
      return moved;
    }

    private double drain(DirtySet<Mob> dirty, int[] moved) {
      long start = System.nanoTime();
      for (int i : moved) {
        dirty.markChanged(ids[i], () -> mobs[i]);
      }
      while (dirty.size() > 0) {
        Change change = world.change("server");
        dirty.drainInto(change);
        change.commit();
      }
      return Fork.secondsSince(start) * 1e3;
    }

    private double put(int[] moved) {
      long start = System.nanoTime();
      for (int next = 0; next < moved.length; ) {
        Change change = world.change("server");
        for (; next < moved.length && change.fullness() < 0.9; next++) {
          change.put(MOBS, ids[moved[next]], mobs[moved[next]]);
        }
        change.commit();
      }
      return Fork.secondsSince(start) * 1e3;
    }
  }
}
