package dev.worldstore.testing;

import java.util.concurrent.locks.LockSupport;

/** Interrupts the thread that made it again and again, until that closes it. */
public final class Interrupter implements AutoCloseable {
  private static final long GAP_NANOS = 200_000;

  private final Thread target = Thread.currentThread();
  private boolean closed;

  public Interrupter() {
    new Thread(
            () -> {
              while (interrupt()) {
                LockSupport.parkNanos(GAP_NANOS);
              }
            })
        .start();
  }

  private synchronized boolean interrupt() {
    if (!closed) {
      target.interrupt();
    }
    return !closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    Thread.interrupted();
  }
}
