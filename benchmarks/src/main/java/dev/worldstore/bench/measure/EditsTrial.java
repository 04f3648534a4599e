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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Plays a workload into one store, then weighs it and reads it back. It takes the store, the
 * workload, the number of edits, the milliseconds for which to warm up, and the number of turns.
 */
public final class EditsTrial implements Trial {
  private static final double SECONDS_A_TURN = 1.5;
  private static final double LOADING_SECONDS = 0.1;
  private static final int CHUNKS_LOADED = 2000;

  private Stores kind;
  private Workload workload;
  private int edits;

  @Override
  public void run(Fork fork) throws Exception {
    kind = Stores.valueOf(fork.text(0));
    workload = Workload.of(fork.text(1));
    edits = fork.number(2);
    double seconds = fork.number(3) / 1e3;
    Path empty = Scratch.in(fork.folder()).path();
    kind.openUntimed(empty).close();
    Repeat.forSeconds(seconds / 2, () -> warmUp(empty, edits / 8));
    if (seconds > 1) {
      // A small world takes one batch, and so leaves the code for the later ones cold.
      Repeat.forSeconds(seconds, () -> warmUp(empty, edits));
    }
    int turns = fork.number(4);
    Path full = playInTurns(fork, empty, turns);
    Expected expected = Expected.of(workload, edits, 8);
    try (Store store = kind.openUntimed(full)) {
      if (store instanceof WorldEdits ours) {
        fork.report("journal bytes/edit", (double) ours.journalBytes() / edits);
        fork.report("live edits", (double) ours.world().info().edits());
      }
      fork.report("bytes", (double) store.settledBytes());
      expected.check(store);
    }
    try (Stream<Path> files = Files.list(full)) {
      Stream<Path> rocksTables = files.filter(file -> file.toString().endsWith(".sst"));
      fork.report(
          "LZ4 bytes", rocksTables.mapToDouble(file -> (double) file.toFile().length()).sum());
    }
    long[] chunks = expected.chunks();
    long[] loaded = Arrays.copyOf(chunks, Math.min(chunks.length, CHUNKS_LOADED));
    Repeat.forSeconds(seconds / 3, () -> load(full, loaded));
    for (int turn = 0; turn < turns; turn++) {
      fork.endTurn();
      Repeat.forSeconds(LOADING_SECONDS, () -> fork.report("load us", load(full, loaded)));
    }
  }

  /** Returns the last round's folder. A slow store sits out turns, so its rounds are as spread. */
  private Path playInTurns(Fork fork, Path empty, int turns) throws Exception {
    Scratch full = Scratch.copyOf(empty);
    double spent = 0;
    for (int turn = 0; turn < turns; turn++) {
      fork.endTurn();
      if (spent <= turn * SECONDS_A_TURN) {
        full.close();
        full = Scratch.copyOf(empty);
        spent += play(fork, full.path());
      }
    }
    fork.endTurn();
    return full.path();
  }

  private void warmUp(Path empty, int count) throws Exception {
    try (Scratch scratch = Scratch.copyOf(empty);
        Store store = kind.openUntimed(scratch.path())) {
      workload.play(count, store);
      store.flush();
    }
  }

  /** Returns the seconds from the first edit to the end of the final flush. */
  private double play(Fork fork, Path folder) throws Exception {
    try (Store store = kind.open(folder)) {
      Meter meter = new Meter();
      long played = workload.play(edits, store);
      store.flush();
      double seconds = meter.seconds();
      fork.report("edits/s", (double) played / seconds);
      fork.report("ns/edit", seconds * 1e9 / (double) played);
      fork.report("game ns/edit", meter.ownSeconds() * 1e9 / (double) played);
      fork.report("writer ns/edit", meter.writerSeconds() * 1e9 / (double) played);
      fork.report("cpu ns/edit", meter.cpuSeconds() * 1e9 / (double) played);
      return seconds;
    }
  }

  /** Returns the microseconds for a chunk, each read once by a store that has just been opened. */
  private double load(Path folder, long[] chunks) throws Exception {
    int[] cells = new int[Keys.CELLS];
    try (Store store = kind.openUntimed(folder)) {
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
