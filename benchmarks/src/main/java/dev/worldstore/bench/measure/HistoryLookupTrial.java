package dev.worldstore.bench.measure;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Edits;
import dev.worldstore.bench.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks for the whole history of edited positions, and of boxes around them, in one world and in
 * another with ten times its edits. It takes the workload and the smaller number of edits.
 */
public final class HistoryLookupTrial implements Trial {
  private static final int PLACES = 200;
  private static final int ROUNDS = 7;
  private static final int EDITS_A_BATCH = 20_000;

  @Override
  public void run(Fork fork) throws Exception {
    try (WorldEdits small = new WorldEdits(fork.folder().resolve("1"), WorldEdits.OPTIONS);
        WorldEdits large = new WorldEdits(fork.folder().resolve("10"), WorldEdits.OPTIONS)) {
      List<BlockPos> inSmall = play(fork.text(0), fork.number(1), small);
      List<BlockPos> inLarge = play(fork.text(0), 10L * fork.number(1), large);
      for (int round = 0; round < ROUNDS; round++) {
        for (int radius : new int[] {0, 2}) {
          lookUp(fork, small.world().history(), inSmall, radius, 1);
          lookUp(fork, large.world().history(), inLarge, radius, 10);
        }
      }
    }
  }

  private static void lookUp(
      Fork fork, History history, List<BlockPos> places, int radius, int scale) {
    long start = System.nanoTime();
    long edits = 0;
    for (BlockPos at : places) {
      Box box =
          Box.of(
              at.x() - radius,
              at.y() - radius,
              at.z() - radius,
              at.x() + radius,
              at.y() + radius,
              at.z() + radius);
      List<History.Edit> found =
          history.edits(History.Filter.all().in(box), History.Order.NEWEST_FIRST).toList();
      Fork.check("An edit at " + at, true, found.stream().anyMatch(e -> e.position().equals(at)));
      edits += found.size();
    }
    String what = radius == 0 ? "a position" : "a box of 5³";
    fork.report(what + " us, " + scale, Fork.secondsSince(start) * 1e6 / places.size());
    fork.report(what + " edits, " + scale, (double) edits / places.size());
  }

  /** Returns positions from all through the workload. Both worlds get batches of one size. */
  private static List<BlockPos> play(String workload, long edits, WorldEdits store)
      throws IOException {
    List<BlockPos> places = new ArrayList<>();
    Workload.of(workload)
        .play(
            edits,
            new Edits() {
              private long done;

              @Override
              public void begin(String actor) {
                store.begin(actor);
              }

              @Override
              public void set(int x, int y, int z, int block) {
                if (done++ % (edits / PLACES) == 0) {
                  places.add(BlockPos.of(x, y, z));
                }
                store.set(x, y, z, block);
              }

              @Override
              public void fill(int x1, int y1, int z1, int x2, int y2, int z2, int block) {
                store.fill(x1, y1, z1, x2, y2, z2, block);
              }

              @Override
              public void commit() {
                store.commit();
                if (done % EDITS_A_BATCH == 0) {
                  store.flush();
                }
              }
            });
    store.flush();
    return places;
  }
}
