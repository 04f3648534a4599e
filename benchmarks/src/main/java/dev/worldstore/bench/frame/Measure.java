package dev.worldstore.bench.frame;

/** Some rows of the report. It forks {@link Trial}s, and compares their figures with targets. */
public interface Measure {
  /** Returns its name on the command line. */
  String name();

  void run(Run run) throws Exception;
}
