package dev.worldstore.bench.measure;

import dev.worldstore.Care;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import java.time.Duration;

/** Keeps a world's writer from saving, which to the game is a disk that does not answer. */
final class Stall {
  private final World world;
  private final Care.Hold hold;
  private final long durable;

  Stall(World world) {
    this.world = world;
    hold = world.care().holdWrites(Duration.ofMinutes(10));
    durable = world.stats().durableRevision();
  }

  /** Lets the writer go on, and fails the run if it has saved anything meanwhile. */
  void end() {
    try (hold) {
      Fork.check("The durable revision after a stall", durable, world.stats().durableRevision());
    }
  }
}
