package dev.worldstore.bench.measure;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/**
 * One game thread ticks many worlds as fast as it can. In a tick a world gets edits and a put, is
 * asked for a record, and loads new land in the background, which fills its cache. Arguments: the
 * number of worlds, and the seconds.
 */
public final class WorldsTrial implements Trial {
  record Mob(int tick, String name) {}

  private static final RecordType<Mob> MOBS = RecordType.json("mob", 1, Mob.class);
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults()
          .withBlocks(List.of("air", "stone", "wood"))
          .withTerrain((dimension, x, y, z) -> y < 32 ? 1 : 0);
  private static final int EDITS = 20;
  private static final int IDS = 16;
  private static final int READS = 4;

  private final SplittableRandom random = new SplittableRandom(1);

  @Override
  public void run(Fork fork) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    int ownThreads = threads.getThreadCount();
    Saves saves = Saves.in(fork.folder());
    List<World> worlds = new ArrayList<>();
    for (int i = 0; i < fork.number(0); i++) {
      worlds.add(saves.create("w" + i, WorldSpec.of(Seed.of(i), "flat", 1), OPTIONS));
    }
    fork.report("idle MB", liveMegabytes());

    int ticks = 0;
    long start = System.nanoTime();
    for (; Fork.secondsSince(start) < fork.number(1); ticks++) {
      List<CompletableFuture<?>> loads = new ArrayList<>();
      for (World world : worlds) {
        tick(world, ticks, loads);
      }
      loads.forEach(CompletableFuture::join);
    }
    fork.report("ticks a second", (double) ticks * worlds.size() / Fork.secondsSince(start));
    fork.report("busy MB", liveMegabytes());
    fork.report("cached MB", worlds.stream().mapToLong(w -> w.stats().cacheBytes()).sum() / 1e6);

    worlds.forEach(World::close);
    fork.report("threads", threads.getPeakThreadCount() - ownThreads);
    fork.report("left", threads.getThreadCount() - ownThreads);
    for (World closed : worlds) {
      try (World world = saves.openReadOnly(closed.slot())) {
        Fork.check("The revision", (long) ticks, world.revision());
        Fork.check("The last put", ticks - 1, tickOf(world, ticks - 1));
      }
    }
  }

  private void tick(World world, int tick, List<CompletableFuture<?>> loads) {
    Change change = world.change("game").put(MOBS, id(tick), new Mob(tick, world.slot()));
    for (int i = 0; i < EDITS; i++) {
      change.setBlock(tick + random.nextInt(32), random.nextInt(64), random.nextInt(32), 2);
    }
    change.commit();
    int earlier = Math.max(0, tick - IDS + 1);
    Fork.check("An earlier put", earlier, tickOf(world, earlier));
    for (int i = 0; i < READS; i++) {
      Box land = Box.of(tick * 32, 0, i * 32, tick * 32 + 31, 127, i * 32 + 31);
      loads.add(world.readAsync(same -> same.readArea(land).revision()));
    }
  }

  private static int tickOf(World world, int tick) {
    return world.repository(MOBS).get(id(tick)).orElseThrow().tick();
  }

  private static String id(int tick) {
    return "mob" + tick % IDS;
  }

  private static double liveMegabytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }
}
