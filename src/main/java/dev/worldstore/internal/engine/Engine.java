package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open world's state and its writer, from opening to closing. */
public final class Engine {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
  private static final Duration SHORTEST_CLOSE = Duration.ofSeconds(1);

  private final WorldState state;
  private final @Nullable Writer writer;
  private final List<Runnable> beforeClose = new CopyOnWriteArrayList<>();
  private final List<Runnable> afterLastSave = new CopyOnWriteArrayList<>();
  private final List<Runnable> afterFailedSave = new CopyOnWriteArrayList<>();
  private final ReentrantLock closing = new ReentrantLock();
  private volatile boolean closed;
  private volatile BooleanSupplier overdue = () -> false;

  /** Starts the writer, if the world is writable. Closing the engine closes the storage. */
  public Engine(WorldState state) {
    this.state = state;
    writer = state.writable() ? new Writer(state) : null;
    if (writer == null) {
      state.queue().refuse(readOnlyReason());
    } else {
      writer.start();
    }
  }

  /** Returns the state of a world that is not closed. */
  public WorldState open() {
    if (closed) {
      throw closedError();
    }
    return state;
  }

  /** Returns the state, whether or not the world is closed. */
  public WorldState state() {
    return state;
  }

  public boolean isClosed() {
    return closed;
  }

  public Writer writer() {
    if (writer == null) {
      throw new WorldStoreException.ReadOnly(readOnlyReason());
    }
    return writer;
  }

  /** Waits until every change committed so far is durable. */
  public void flush() {
    open();
    if (writer != null) {
      writer.durability().await(state.queue().revision(), state.settings().saveTimeout(), FOREVER);
    }
  }

  /**
   * Has a hook run when closing begins, while the world still takes commits. The last added runs
   * first.
   */
  public void beforeClose(Runnable hook) {
    beforeClose.add(0, hook);
  }

  /** Takes back a hook of {@link #beforeClose}. */
  public void notBeforeClose(Runnable hook) {
    beforeClose.remove(hook);
  }

  /** Has a hook run when closing has saved everything, while the writer still runs tasks. */
  public void afterLastSave(Runnable hook) {
    afterLastSave.add(hook);
  }

  /** Has a hook run when closing has left changes unsaved, if the writer's thread has ended. */
  public void afterFailedSave(Runnable hook) {
    afterFailedSave.add(hook);
  }

  /** Returns whether closing has passed its deadline, so that a hook should give up. */
  public boolean isCloseOverdue() {
    return overdue.getAsBoolean();
  }

  /** Saves what is committed and closes; with no deadline it waits while saving makes progress. */
  public void close(@Nullable Duration deadline) {
    closing.lock();
    try {
      if (!closed && closing.getHoldCount() == 1) {
        closeOnce(deadline);
      }
    } finally {
      closing.unlock();
    }
  }

  private void closeOnce(@Nullable Duration deadline) {
    long start = System.nanoTime();
    overdue = () -> deadline != null && System.nanoTime() - start > Limits.nanos(deadline);
    List<RuntimeException> failures = new ArrayList<>();
    state.queue().beginClosing();
    beforeClose.forEach(hook -> attempt(hook, failures));
    state.queue().stop(this::closedError);
    if (writer == null) {
      closed = true;
      attempt(state.storage()::close, failures);
    } else {
      Duration patience = deadline == null ? state.settings().saveTimeout() : FOREVER;
      Duration limit = deadline == null ? FOREVER : deadline;
      boolean saved =
          attempt(
              () ->
                  writer
                      .durability()
                      .await(
                          state.queue().revision(),
                          patience,
                          limit.minusNanos(System.nanoTime() - start)),
              failures);
      if (saved) {
        notePlayed();
        afterLastSave.forEach(hook -> attempt(hook, failures));
      }
      closed = true;
      Duration left = limit.minusNanos(System.nanoTime() - start);
      attempt(
          () ->
              writer.stop(
                  saved && left.compareTo(SHORTEST_CLOSE) > 0 ? left : SHORTEST_CLOSE,
                  state.storage()::close),
          failures);
      if (!saved && writer.submit(() -> true).isCompletedExceptionally()) {
        afterFailedSave.forEach(hook -> attempt(hook, failures));
      }
    }
    if (!failures.isEmpty()) {
      // What is unsaved matters most.
      failures.sort(
          Comparator.comparing(failure -> !(failure instanceof WorldStoreException.Unsaved)));
      failures.subList(1, failures.size()).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
  }

  /** Has the writer save the play time. A failure loses no change, so it is only logged. */
  public void notePlayed() {
    writer()
        .notePlayed()
        .exceptionally(
            failure -> {
              LOG.info(
                  "World {}: the play time could not be saved: {}",
                  state.slot(),
                  failure.getMessage());
              return state.head();
            });
  }

  private static boolean attempt(Runnable step, List<RuntimeException> failures) {
    try {
      step.run();
      return true;
    } catch (RuntimeException e) {
      failures.add(e);
      return false;
    }
  }

  private String readOnlyReason() {
    return "World '" + state.slot() + "' is open for reading only";
  }

  private IllegalStateException closedError() {
    return new IllegalStateException("World '" + state.slot() + "' is closed");
  }
}
