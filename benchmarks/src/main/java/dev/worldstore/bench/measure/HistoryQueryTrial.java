package dev.worldstore.bench.measure;

import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;

/**
 * Asks who did what: the edits of a rare actor, in one world and in another with ten times its
 * edits. It takes the smaller number of edits.
 */
public final class HistoryQueryTrial implements Trial {
  private static final int ACTORS = 50;
  private static final int RARE_EDITS = 4;
  private static final int EDITS_A_BATCH = 5_000;
  private static final int ROUNDS = 30;

  @Override
  public void run(Fork fork) throws Exception {
    int edits = fork.number(0);
    try (WorldEdits small = new WorldEdits(fork.folder().resolve("1"), WorldEdits.OPTIONS);
        WorldEdits large = new WorldEdits(fork.folder().resolve("10"), WorldEdits.OPTIONS)) {
      play(small.world(), edits);
      play(large.world(), 10 * edits);
      for (int round = 0; round < ROUNDS; round++) {
        fork.report("actor ms, 1", findRareActor(small.world().history()));
        fork.report("actor ms, 10", findRareActor(large.world().history()));
      }
    }
  }

  /** Each edit is a change of its own, and the rare actor's are spread evenly. */
  private static void play(World world, int edits) {
    int block = world.blockId("stone");
    for (int i = 1; i <= edits; i++) {
      String actor = i % (edits / RARE_EDITS) == 0 ? "rare" : "player" + i % ACTORS;
      world.change(actor).setBlock(i & 255, i >> 16, i >> 8 & 255, block).commit();
      if (i % EDITS_A_BATCH == 0) {
        world.flush();
      }
    }
    world.flush();
  }

  /** Makes the calls that {@code history --actor} makes. */
  private static double findRareActor(History history) {
    long start = System.nanoTime();
    History.Filter rare = history.resolve(History.Filter.all().by("rare"));
    long found = history.edits(rare, History.Order.OLDEST_FIRST).count();
    Fork.check("Whether history is whole", true, history.covers(rare));
    Fork.check("The rare actor's edits", (long) RARE_EDITS, found);
    return Fork.secondsSince(start) * 1e3;
  }
}
