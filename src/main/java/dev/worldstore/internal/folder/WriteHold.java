package dev.worldstore.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.sqlite.SqliteStorage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Keeps the writer's thread, and so the world's file, still. */
final class WriteHold implements Care.Hold {
  private final CompletableFuture<Long> begun = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  /** Returns once the writer stands still. */
  void begin(Engine engine, SqliteStorage storage, Duration limit) {
    // The hook added last runs first, before any that waits for the writer.
    Runnable release = this::close;
    engine.beforeClose(release);
    var unusedWhenReleased = released.thenRun(() -> engine.notBeforeClose(release));
    var unused =
        engine
            .writer()
            .submit(
                () -> {
                  storage.foldLog();
                  begun.complete(engine.state().head().revision());
                  return released
                      .completeOnTimeout(true, Limits.nanos(limit), TimeUnit.NANOSECONDS)
                      .join();
                })
            .exceptionally(begun::completeExceptionally);
    try {
      begun.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new WorldStoreException("Writes cannot be held: " + cause.getMessage(), cause);
    }
  }

  @Override
  public long revision() {
    return begun.join();
  }

  @Override
  public boolean isHeld() {
    return !released.isDone();
  }

  @Override
  public void close() {
    released.complete(true);
  }
}
