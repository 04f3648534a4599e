package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Table;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Keys;
import dev.worldstore.bench.workload.Workload;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Reads from several threads at once: chunks from the file, and single blocks from the cache. */
public final class ReadersMeasure implements Measure {
  @Override
  public String name() {
    return "readers";
  }

  @Override
  public void run(Run run) throws Exception {
    Figures rates = run.fork(Reads.class, run.size(2_000_000, 100_000), run.size(300, 20));
    run.row(
        "Chunks loaded by two readers against one, not cached",
        Target.atLeast(1.6, "×"),
        rates.get("load 2") / rates.get("load 1"),
        format(rates.get("load 2")) + " and " + format(rates.get("load 1")) + " a second");
    Table table =
        run.table(
            Table.of("Thousand reads a second", List.of("1 thread", "2 threads", "16 threads")));
    table.add("a chunk, not cached", thousands(rates, "load"));
    table.add("a block, cached, while the game ticks", thousands(rates, "get"));
  }

  private static List<Double> thousands(Figures rates, String name) {
    return Reads.THREADS.stream().map(threads -> rates.get(name + " " + threads) / 1e3).toList();
  }

  /** Takes the edits of its world, and the milliseconds of each of its spells of reading. */
  public static final class Reads implements Trial {
    static final List<Integer> THREADS = List.of(1, 2, 16);
    private static final int ROUNDS = 5;

    /** One thread's reader of the sample with a given number. */
    private interface Probe {
      void read(int sample, int[] cells);
    }

    private final ExecutorService pool = Executors.newCachedThreadPool();
    private long[] chunks;

    @Override
    public void run(Fork fork) throws Exception {
      Workload players = Workload.of("players");
      Expected expected = Expected.of(players, fork.number(0), 1);
      chunks = expected.chunks();
      int[] counts = new int[chunks.length];
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS.withCacheBytes(0))) {
        players.play(fork.number(0), store);
        store.flush();
        expected.check(store);
        Arrays.setAll(counts, i -> store.load(chunks[i], new int[Keys.CELLS]));
        rounds(fork, "load", (i, cells) -> same(counts[i], store.load(chunks[i], cells)));
      }
      try (WorldEdits store = new WorldEdits(fork.folder(), WorldEdits.OPTIONS)) {
        readBlocks(fork, store.world());
      }
    }

    private void readBlocks(Fork fork, World world) throws Exception {
      int[][] samples = new int[chunks.length][];
      for (int i = 0; i < chunks.length; i++) {
        int sample = i;
        world
            .readBlocks(Keys.position(chunks[i]).box())
            .forEachEdit((x, y, z, block) -> samples[sample] = new int[] {x, y, z, block});
      }
      AtomicBoolean over = new AtomicBoolean();
      Future<?> game = pool.submit(() -> tick(world, over));
      rounds(
          fork,
          "get",
          (i, cells) ->
              same(samples[i][3], world.getBlock(samples[i][0], samples[i][1], samples[i][2])));
      over.set(true);
      game.get();
    }

    /** Edits another dimension, so that reads always have unsaved changes to look through. */
    private static void tick(World world, AtomicBoolean over) {
      SplittableRandom random = new SplittableRandom(5);
      while (!over.get()) {
        Change change = world.change("server");
        for (int i = 0; i < Workload.CHANGE_EDITS; i++) {
          change.setBlock(1, random.nextInt(64), 64, random.nextInt(64), random.nextInt(32));
        }
        change.commit();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
    }

    private static void same(int expected, int found) {
      if (expected != found) {
        throw new AssertionError("A reader found " + found + ", not " + expected);
      }
    }

    private void rounds(Fork fork, String name, Probe probe) throws Exception {
      for (int round = 0; round <= ROUNDS; round++) {
        for (int threads : THREADS) {
          long start = System.nanoTime();
          long end = start + TimeUnit.MILLISECONDS.toNanos(fork.number(1));
          Callable<Long> reader = () -> readUntil(end, probe);
          long reads = 0;
          for (Future<Long> count : pool.invokeAll(Collections.nCopies(threads, reader))) {
            reads += count.get();
          }
          if (round > 0) {
            fork.report(name + " " + threads, (double) reads / Fork.secondsSince(start));
          }
        }
      }
    }

    private long readUntil(long endNanos, Probe probe) {
      SplittableRandom random = new SplittableRandom();
      int[] cells = new int[Keys.CELLS];
      long reads = 0;
      do {
        probe.read(random.nextInt(chunks.length), cells);
      } while (++reads % 64 != 0 || System.nanoTime() < endNanos);
      return reads;
    }
  }
}
