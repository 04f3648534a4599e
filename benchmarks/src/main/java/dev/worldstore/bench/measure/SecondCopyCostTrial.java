package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Scratch;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Walkers;
import java.io.IOException;
import java.time.Duration;

/**
 * Edits as fast as the store takes it, in turns with and without the second copy. Arguments: the
 * pairs of rounds, and the milliseconds of a round.
 */
public final class SecondCopyCostTrial implements Trial {
  private static final int EDITS_A_STEP = 10_000;

  @Override
  public void run(Fork fork) throws IOException {
    editsASecond(fork, true);
    for (int pair = 0; pair < fork.number(0); pair++) {
      // Each goes first in every other pair, so a drift of the machine favours neither.
      boolean copyFirst = pair % 2 == 0;
      double first = editsASecond(fork, copyFirst);
      double second = editsASecond(fork, !copyFirst);
      fork.report("with", copyFirst ? first : second);
      fork.report("without", copyFirst ? second : first);
      fork.report("ratio", copyFirst ? first / second : second / first);
    }
  }

  private static double editsASecond(Fork fork, boolean copy) throws IOException {
    try (Scratch saves = Scratch.in(fork.folder());
        WorldEdits store = new WorldEdits(saves.path(), WorldEdits.OPTIONS.withBackups(copy))) {
      Walkers walkers = new Walkers();
      long edits = 0;
      long start = System.nanoTime();
      while (Fork.secondsSince(start) < fork.number(1) / 1e3) {
        edits += walkers.play(EDITS_A_STEP, store);
      }
      // A hold begins once all is durable and has its second copy, so the last second counts too.
      store.world().care().holdWrites(Duration.ofMinutes(1)).close();
      return (double) edits / Fork.secondsSince(start);
    }
  }
}
