package dev.worldstore.bench.workload;

import java.util.SplittableRandom;

/** Edits spread evenly over 100,000 chunks: 100 by 100, and 10 high. */
final class Scatter implements Workload {
  @Override
  public long play(long edits, Edits out) {
    SplittableRandom random = new SplittableRandom(3);
    long done = 0;
    for (; done < edits; done += CHANGE_EDITS) {
      out.begin("server");
      for (int i = 0; i < CHANGE_EDITS; i++) {
        out.set(
            random.nextInt(1600) - 800,
            random.nextInt(160),
            random.nextInt(1600) - 800,
            random.nextInt(32));
      }
      out.commit();
    }
    return done;
  }
}
