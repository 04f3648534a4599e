package dev.worldstore.internal.folder.archive;

import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A request with a body, which is given up once it stands still. A socket's timeout covers only
 * reads, and a write that hangs cannot be interrupted, so the request has a thread of its own.
 */
final class WatchedUpload {
  private final byte[] bytes;
  private final Duration patience;
  private volatile Deadline deadline;

  WatchedUpload(byte[] bytes, Duration patience) {
    this.bytes = bytes;
    this.patience = patience;
    deadline = Deadline.after(patience);
  }

  <R> R send(Function<RequestBody, R> request) throws IOException {
    RequestBody body =
        RequestBody.fromContentProvider(this::open, bytes.length, "application/octet-stream");
    CompletableFuture<R> answer =
        CompletableFuture.supplyAsync(
            () -> request.apply(body), work -> Threads.daemon("worldstore-upload", work).start());
    while (!deadline.await(answer)) {
      if (deadline.hasPassed()) {
        throw new IOException("the upload stood still for " + patience.toSeconds() + " seconds");
      }
    }
    return Threads.join(answer);
  }

  private InputStream open() {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        // An upload that was given up must not go on later, when the archive may have another
        // owner.
        if (deadline.hasPassed()) {
          throw new IllegalStateException("The upload has been given up");
        }
        deadline = Deadline.after(patience);
        return super.read(into, offset, length);
      }
    };
  }
}
