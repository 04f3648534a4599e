package dev.worldstore.internal.util;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts one world's callbacks in order on the shared pool, a few at a time. One that blocks stops
 * counting among those few, so that the callbacks behind it go on.
 */
public final class CallbackQueue implements Executor {
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** One world cannot take all of the pool's threads. */
  private static final int MOST_BLOCKED = 64;

  private final int atOnce;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private final List<Turn> turns = new ArrayList<>();
  private @Nullable Future<?> nextCheck;

  public CallbackQueue(int atOnce) {
    this.atOnce = atOnce;
  }

  /** Queues a callback. It must catch what the game's code throws, as a future does. */
  @Override
  public synchronized void execute(Runnable callback) {
    waiting.add(callback);
    startTurns();
  }

  /** Returns the number of callbacks that have not started. */
  public synchronized int size() {
    return waiting.size();
  }

  private void startTurns() {
    int counted = 0;
    int unstarted = 0;
    for (Turn turn : turns) {
      counted += turn.blocked ? 0 : 1;
      unstarted += turn.started ? 0 : 1;
    }
    while (counted++ < atOnce && unstarted++ < waiting.size() && turns.size() < MOST_BLOCKED) {
      Turn turn = new Turn();
      Threads.CALLBACKS.execute(turn);
      turns.add(turn);
    }
    if (nextCheck == null && !waiting.isEmpty()) {
      nextCheck = Threads.schedule(this::check, PATIENCE_NANOS);
    }
  }

  private synchronized void check() {
    nextCheck = null;
    long now = System.nanoTime();
    turns.forEach(turn -> turn.blocked = turn.started && now - turn.startedAt >= PATIENCE_NANOS);
    startTurns();
  }

  private synchronized @Nullable Runnable next(Turn turn) {
    if (!turn.started) {
      turn.started = true;
      turn.startedAt = System.nanoTime();
    } else if (System.nanoTime() - turn.startedAt >= TURN_NANOS) {
      return null;
    }
    Runnable callback = waiting.poll();
    if (waiting.isEmpty() && nextCheck != null) {
      nextCheck.cancel(false);
      nextCheck = null;
    }
    return callback;
  }

  private synchronized void ended(Turn turn) {
    turns.remove(turn);
    startTurns();
  }

  /** Runs callbacks on one thread for a moment, and then lets other worlds have the thread. */
  private final class Turn implements Runnable {
    boolean started;
    boolean blocked;
    long startedAt;

    @Override
    public void run() {
      try {
        for (Runnable callback = next(this); callback != null; callback = next(this)) {
          callback.run();
          // One callback's interrupt is not meant for the next.
          Thread.interrupted();
        }
      } finally {
        ended(this);
      }
    }
  }
}
