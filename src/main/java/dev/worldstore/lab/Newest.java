package dev.worldstore.lab;

import dev.worldstore.History;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes the newest of what history streams oldest first, in bounded memory. */
final class Newest {
  private static final int FIRST_REVISIONS = 4096;

  private Newest() {}

  /** Returns a stream's last items, newest first. */
  private static <T> List<T> of(Stream<T> oldestFirst, int limit) {
    Deque<T> newest = new ArrayDeque<>();
    oldestFirst.forEachOrdered(
        item -> {
          newest.addFirst(item);
          if (newest.size() > limit) {
            newest.removeLast();
          }
        });
    return List.copyOf(newest);
  }

  /**
   * Returns the newest items up to a revision. It reads back in growing steps until it has enough.
   */
  static <T> List<T> upTo(
      long revision, History.Filter filter, Function<History.Filter, Stream<T>> read, int limit) {
    List<T> newest = new ArrayList<>();
    long last = revision;
    for (long span = FIRST_REVISIONS; last > 0 && newest.size() < limit; span *= 2) {
      long first = Math.max(0, last - span + 1);
      newest.addAll(of(read.apply(filter.revisions(first, last)), limit - newest.size()));
      last = first - 1;
    }
    return newest;
  }
}
