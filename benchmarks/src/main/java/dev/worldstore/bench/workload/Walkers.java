package dev.worldstore.bench.workload;

import java.util.SplittableRandom;

/**
 * The <i>players</i> workload: 64 random walkers who edit within 4 blocks of themselves, in random
 * turns. A fifth of their edits go back to one of their last 64 places.
 */
public final class Walkers {
  private static final int COUNT = 64;
  private static final int REMEMBERED = 64;
  private static final int MAP_BLOCKS = 16_384;

  private final SplittableRandom random = new SplittableRandom(1);
  private final int[][] places = new int[COUNT][3];
  private final int[][] past = new int[COUNT][3 * REMEMBERED];
  private final int[] pastCount = new int[COUNT];

  public Walkers() {
    for (int[] place : places) {
      place[0] = random.nextInt(MAP_BLOCKS) - MAP_BLOCKS / 2;
      place[1] = random.nextInt(48, 96);
      place[2] = random.nextInt(MAP_BLOCKS) - MAP_BLOCKS / 2;
    }
  }

  /** Goes on from where the last call ended, in changes of 100 edits. */
  public long play(long edits, Edits out) {
    long done = 0;
    for (; done < edits; done += Workload.CHANGE_EDITS) {
      out.begin("server");
      edit(Workload.CHANGE_EDITS, out);
      out.commit();
    }
    return done;
  }

  /** Adds edits to the change that is open. */
  public void edit(int count, Edits out) {
    for (int i = 0; i < count; i++) {
      // One draw, cut into bytes, keeps the workload's own cost out of the figures.
      long bits = random.nextLong();
      int walker = below(bits, 0, COUNT);
      int[] mine = past[walker];
      int at;
      if (below(bits, 1, 5) == 0 && pastCount[walker] >= REMEMBERED) {
        at = 3 * below(bits, 2, REMEMBERED);
      } else {
        int[] place = places[walker];
        int step = below(bits, 3, 4);
        place[step & 2] += (step & 1) * 2 - 1;
        at = 3 * (pastCount[walker]++ % REMEMBERED);
        for (int axis = 0; axis < 3; axis++) {
          mine[at + axis] = place[axis] + below(bits, 4 + axis, 9) - 4;
        }
      }
      out.set(mine[at], mine[at + 1], mine[at + 2], below(bits, 7, 32));
    }
  }

  private static int below(long bits, int whichByte, int bound) {
    return (int) ((bits >>> (8 * whichByte)) & 255) * bound / 256;
  }
}
