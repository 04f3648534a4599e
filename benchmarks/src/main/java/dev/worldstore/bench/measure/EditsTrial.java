package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Scratch;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.Store;
import dev.worldstore.bench.store.Stores;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Keys;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Plays a workload into one store, then weighs it and reads it back. It takes the store, the
 * workload, the number of edits, and the milliseconds for which to repeat.
 */
public final class EditsTrial implements Trial {
  private static final int CHUNKS_LOADED = 2000;

  @Override
  public void run(Fork fork) throws Exception {
    Stores kind = Stores.valueOf(fork.text(0));
    Workload workload = Workload.of(fork.text(1));
    int edits = fork.number(2);
    double seconds = fork.number(3) / 1e3;
    Expected expected = Expected.of(workload, edits, 8);
    Path empty = Scratch.in(fork.folder()).path();
    kind.open(empty).close();
    Repeat.forSeconds(seconds, () -> play(kind, workload, edits / 8, empty));
    Path[] last = new Path[1];
    Repeat.forSeconds(
        seconds,
        () -> {
          last[0] = Scratch.copyOf(empty).path();
          try (Store store = kind.open(last[0])) {
            Meter meter = new Meter();
            long played = workload.play(edits, store);
            store.flush();
            fork.report("edits/s", played / meter.seconds());
            fork.report("ns/edit", meter.seconds() * 1e9 / played);
            fork.report("game ns/edit", meter.ownSeconds() * 1e9 / played);
            fork.report("writer ns/edit", meter.writerSeconds() * 1e9 / played);
            fork.report("cpu ns/edit", meter.cpuSeconds() * 1e9 / played);
          }
        });
    try (Store store = kind.open(last[0])) {
      fork.report("bytes", (double) store.settledBytes());
      if (store instanceof WorldEdits ours) {
        fork.report("journal bytes/edit", (double) ours.journalBytes() / edits);
        fork.report("live edits", (double) ours.world().info().edits());
      }
      expected.check(store);
    }
    long[] chunks = expected.chunks();
    long[] loaded = Arrays.copyOf(chunks, Math.min(chunks.length, CHUNKS_LOADED));
    Repeat.forSeconds(seconds / 4, () -> fork.report("load us", load(kind, last[0], loaded)));
  }

  private static void play(Stores kind, Workload workload, int edits, Path empty) throws Exception {
    try (Scratch scratch = Scratch.copyOf(empty);
        Store store = kind.open(scratch.path())) {
      workload.play(edits, store);
      store.flush();
    }
  }

  /** Returns the microseconds for a chunk, each read once by a store that has just been opened. */
  private static double load(Stores kind, Path folder, long[] chunks) throws Exception {
    int[] cells = new int[Keys.CELLS];
    try (Store store = kind.open(folder)) {
      store.load(chunks[0], cells);
      long start = System.nanoTime();
      for (int i = 1; i < chunks.length; i++) {
        if (store.load(chunks[i], cells) == 0) {
          throw new AssertionError(Keys.position(chunks[i]) + " has lost its edits");
        }
      }
      return Fork.secondsSince(start) * 1e6 / (chunks.length - 1);
    }
  }
}
