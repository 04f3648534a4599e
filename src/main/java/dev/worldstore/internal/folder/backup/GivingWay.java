package dev.worldstore.internal.folder.backup;

import java.util.function.BooleanSupplier;

/**
 * Offers its core to other threads while long work asks whether it is cancelled. Otherwise a game's
 * thread that finds every core busy waits for the end of a time slice, which takes milliseconds.
 */
final class GivingWay implements BooleanSupplier {
  private static final long WORK_NANOS = 200_000;

  private final BooleanSupplier cancelled;
  private long due = System.nanoTime();

  GivingWay(BooleanSupplier cancelled) {
    this.cancelled = cancelled;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Nothing but latency depends on it.
  public boolean getAsBoolean() {
    long start = System.nanoTime();
    if (start - due >= 0) {
      Thread.yield();
      // It works at least as long as it has waited, so that a busy machine cannot starve it.
      long end = System.nanoTime();
      due = end + Math.max(WORK_NANOS, end - start);
    }
    return cancelled.getAsBoolean();
  }
}
