package dev.worldstore.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.sqlite.SpaceWatch;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;

/** Keeps the writer, and so the world's file, still. */
final class WriteHold implements Care.Hold {
  private final CompletableFuture<Long> begun = new CompletableFuture<>();
  private final CountDownLatch released = new CountDownLatch(1);

  /** Returns once the writer stands still. */
  void begin(Writer writer, WorldReader reader, SpaceWatch space, Duration limit) {
    var unused =
        writer
            .submit(
                () -> {
                  space.emptyLog();
                  begun.complete(reader.head().revision());
                  Deadline.after(limit).await(released);
                  close();
                  return true;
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
    return released.getCount() > 0;
  }

  @Override
  public void close() {
    released.countDown();
  }
}
