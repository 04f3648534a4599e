package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Fork;

/** Repeats what is quick more often than what is slow. */
final class Repeat {
  interface Work {
    void run() throws Exception;
  }

  private Repeat() {}

  /** Runs the work once, and again until the time is up. */
  static void forSeconds(double seconds, Work work) throws Exception {
    long start = System.nanoTime();
    do {
      work.run();
    } while (Fork.secondsSince(start) < seconds);
  }
}
