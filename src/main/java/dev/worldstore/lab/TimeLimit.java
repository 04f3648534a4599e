package dev.worldstore.lab;

import dev.worldstore.World;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Ends work that takes too long by closing its world, so that its next read fails. That also
 * reaches the store's own long calls, such as a search of history that finds nothing.
 */
final class TimeLimit {
  private final Duration limit;
  private final Set<Runnable> expiries = ConcurrentHashMap.newKeySet();

  TimeLimit(Duration limit) {
    this.limit = limit;
  }

  /** Runs work that reads a world which nothing else uses. */
  <T> T run(World world, Supplier<T> work) {
    CompletableFuture<Boolean> overdue = new CompletableFuture<>();
    var unused =
        overdue
            .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
            .thenRunAsync(world::close);
    Runnable expiry = () -> overdue.complete(true);
    expiries.add(expiry);
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw overdue.isDone()
          ? new HttpError(
              422,
              "That takes more than "
                  + limit.toSeconds()
                  + " seconds; try a smaller area or a narrower filter")
          : e;
    } finally {
      expiries.remove(expiry);
      overdue.cancel(false);
    }
  }

  /** Ends all the work that is under way. */
  void expire() {
    expiries.forEach(Runnable::run);
  }
}
