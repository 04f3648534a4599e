package dev.worldstore.internal.util;

import java.util.concurrent.Future;

/** Interrupts the thread that made it, if that has not closed it by a deadline. */
public final class Alarm implements AutoCloseable {
  private final Thread thread = Thread.currentThread();
  private final Future<?> timer;
  private boolean closed;
  private boolean rang;

  public Alarm(Deadline deadline) {
    timer = Threads.schedule(this::ring, deadline.nanosLeft());
  }

  private synchronized void ring() {
    if (!closed && !thread.isInterrupted()) {
      rang = true;
      thread.interrupt();
    }
  }

  /** Cancels the alarm, or clears the interrupt that it caused. */
  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel(false);
    if (rang) {
      Thread.interrupted();
    }
  }
}
