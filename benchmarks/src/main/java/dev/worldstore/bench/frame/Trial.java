package dev.worldstore.bench.frame;

/**
 * Timed work in a JVM of its own: a public class with a public constructor without parameters. It
 * checks what it reads back, and whatever it throws fails the run.
 */
public interface Trial {
  void run(Fork fork) throws Exception;
}
