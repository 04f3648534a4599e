package dev.worldstore.cli.demo;

import java.util.Arrays;
import java.util.Optional;

/**
 * What the game tells its parent process after a tick, as one line.
 *
 * @param nanos the time that the whole tick took on the game thread
 * @param actions the blocks dug or placed in it
 * @param revision the last revision committed
 * @param durableRevision the last revision that the store reported durable
 */
public record Tick(long nanos, long actions, long revision, long durableRevision) {
  private static final String PREFIX = "tick ";

  /** Returns nothing for another line, such as a notice from the JVM. */
  public static Optional<Tick> parse(String line) {
    if (!line.matches(PREFIX + "\\d+( \\d+){3}")) {
      return Optional.empty();
    }
    long[] n = Arrays.stream(line.split(" ", -1)).skip(1).mapToLong(Long::parseLong).toArray();
    return Optional.of(new Tick(n[0], n[1], n[2], n[3]));
  }

  String toLine() {
    return PREFIX + nanos + " " + actions + " " + revision + " " + durableRevision;
  }
}
