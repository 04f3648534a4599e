package dev.worldstore.internal.world;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Threads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs one world's asynchronous reads on the shared pool, a few at a time and in order. */
final class AsyncReads {
  private static final int AT_ONCE = 4;
  private static final int WAITING_READS = 65_536;

  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int running;

  <R> CompletableFuture<R> submit(Supplier<R> read) {
    try {
      return CompletableFuture.supplyAsync(read, this::add);
    } catch (WorldStoreException.LimitExceeded e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private synchronized void add(Runnable read) {
    if (waiting.size() == WAITING_READS) {
      throw new WorldStoreException.LimitExceeded(WAITING_READS + " reads are already waiting");
    }
    waiting.add(read);
    startNext();
  }

  private void startNext() {
    if (running < AT_ONCE && !waiting.isEmpty()) {
      Runnable read = waiting.remove();
      Threads.CALLBACKS.execute(
          () -> {
            try {
              read.run();
            } finally {
              finished();
            }
          });
      running++;
    }
  }

  private synchronized void finished() {
    running--;
    startNext();
  }
}
