package dev.worldstore.internal.util;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A moment at which waiting ends. Its waits outlast interrupts, and leave the flag set. */
public final class Deadline {
  public static final Deadline NEVER = after(ChronoUnit.FOREVER.getDuration());

  /** One wait of at most some nanoseconds, which returns whether the awaited thing happened. */
  public interface Wait {
    boolean await(long nanos) throws InterruptedException;
  }

  private final long start = System.nanoTime();
  private final long nanos;

  private Deadline(long nanos) {
    this.nanos = nanos;
  }

  public static Deadline after(Duration time) {
    return new Deadline(Math.max(0, TimeUnit.NANOSECONDS.convert(time)));
  }

  public long nanosLeft() {
    return Math.max(0, nanos - (System.nanoTime() - start));
  }

  public boolean hasPassed() {
    return nanosLeft() == 0;
  }

  /** Returns this deadline, or one that is {@code time} from now if that is sooner. */
  public Deadline atMost(Duration time) {
    return new Deadline(Math.min(nanosLeft(), after(time).nanos));
  }

  /** Returns this deadline, or one that is {@code time} from now if that is later. */
  public Deadline atLeast(Duration time) {
    return new Deadline(Math.max(nanosLeft(), after(time).nanos));
  }

  /** Repeats a wait until it succeeds, or returns false when the time is up. */
  public boolean await(Wait wait) {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        long left = nanosLeft();
        try {
          boolean happened = wait.await(left);
          if (happened || left == 0) {
            return happened;
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Waits until a latch is open. */
  public boolean await(CountDownLatch latch) {
    return await(left -> latch.await(left, TimeUnit.NANOSECONDS));
  }

  /** Waits until a future is done, whether it succeeded or not. */
  public boolean await(CompletableFuture<?> future) {
    CountDownLatch done = new CountDownLatch(1);
    var unused = future.whenComplete((result, failure) -> done.countDown());
    return await(done);
  }

  /** Waits on a monitor, which is notified whenever the condition may have become true. */
  public boolean await(Object monitor, BooleanSupplier condition) {
    synchronized (monitor) {
      return await(
          left -> {
            if (!condition.getAsBoolean()) {
              TimeUnit.NANOSECONDS.timedWait(monitor, left);
            }
            return condition.getAsBoolean();
          });
    }
  }
}
