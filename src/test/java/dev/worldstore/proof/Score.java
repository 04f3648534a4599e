package dev.worldstore.proof;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How many trials there were, at which moments, and which of them failed. */
final class Score {
  /** One trial's check. */
  interface Check {
    void run() throws IOException;
  }

  final Map<String, Integer> moments = new TreeMap<>();
  final List<String> failures = new ArrayList<>();

  /** Runs a check, and returns whether it passed. */
  boolean trial(String moment, String detail, Check check) throws IOException {
    moments.merge(moment, 1, Integer::sum);
    try {
      check.run();
      return true;
    } catch (AssertionError | RuntimeException e) {
      String where =
          Arrays.stream(e.getStackTrace())
              .filter(frame -> frame.getClassName().startsWith("dev.worldstore"))
              .limit(8)
              .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
              .collect(Collectors.joining(" "));
      failures.add(
          moment + ", " + detail + ": " + e.toString().replaceAll("\\s+", " ") + " at " + where);
      return false;
    }
  }

  void add(Score more) {
    more.moments.forEach((moment, count) -> moments.merge(moment, count, Integer::sum));
    failures.addAll(more.failures);
  }

  int trials() {
    return moments.values().stream().mapToInt(count -> count).sum();
  }

  @Override
  public String toString() {
    return trials() + " trials, " + failures.size() + " failed " + moments;
  }
}
