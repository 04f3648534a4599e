package dev.worldstore.bench.frame;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A trial's own JVM: what it was given, and where its figures go. */
public final class Fork {
  static final String END_OF_TURN = "-- end of turn --";

  private final List<String> args;
  private final Path folder;
  private final Figures figures = new Figures();

  private Fork(List<String> args, Path folder) {
    this.args = args;
    this.folder = folder;
  }

  /** Takes the trial's class, its folder, the file for its figures, then its own arguments. */
  public static void main(String[] args) {
    try {
      Fork fork = new Fork(List.of(args).subList(3, args.length), Path.of(args[1]));
      Class.forName(args[0]).asSubclass(Trial.class).getConstructor().newInstance().run(fork);
      Files.write(Path.of(args[2]), fork.figures.lines());
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  public String text(int index) {
    return args.get(index);
  }

  public int number(int index) {
    return Integer.parseInt(args.get(index));
  }

  public Path path(int index) {
    return Path.of(args.get(index));
  }

  /** Returns an empty folder on the disk, which is deleted after the trial. */
  public Path folder() {
    return folder;
  }

  /** Hands over a figure. Of several under one name, the measure gets the median. */
  public void report(String name, double value) {
    figures.add(name, value);
  }

  /**
   * Waits while each trial that it is compared with takes a turn. It must leave nothing running.
   */
  public void endTurn() throws IOException {
    System.out.println(END_OF_TURN);
    if (System.in.read() < 0) {
      throw new IOException("The run has ended");
    }
  }

  public static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  /** Fails the run unless what was read back is what was expected. */
  public static void check(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + ": expected " + expected + ", but found " + actual);
    }
  }
}
