package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One subscription: a place in the journal, and the frames that are written but not yet taken. */
final class SourceFeed implements Replication.Feed {
  private final Access access;
  private final WorldReader reader;
  private final SaveSignal saves;
  private final Spool frames = new Spool();
  private final Sender sender;
  private final Replication.@Nullable Refused refusal;
  private final boolean follows;
  private volatile long revision;
  private volatile boolean closed;

  SourceFeed(
      Access access,
      WorldReader reader,
      BlockTable blocks,
      SaveSignal saves,
      OwnIdentity identity,
      Hello hello) {
    this.access = access;
    this.reader = reader;
    this.saves = saves;
    revision = hello.mark().revision();
    sender = new Sender(access.slot(), blocks, identity, hello.mark(), frames);
    follows = hello.request() != Replication.Request.COMPARE;
    try (StorageReader db = reader.begin()) {
      refusal = sender.answer(db, hello);
    } catch (RuntimeException e) {
      frames.close();
      throw e;
    }
  }

  @Override
  public Optional<byte[]> poll(Duration wait) {
    Deadline deadline = Deadline.after(wait);
    while (true) {
      long seen = saves.count();
      byte[] frame = next();
      long left = deadline.nanosLeft();
      if (frame != null || left == 0 || !saves.await(seen, left)) {
        return Optional.ofNullable(frame);
      }
    }
  }

  private synchronized byte @Nullable [] next() {
    if (closed) {
      throw new IllegalStateException("The feed is closed");
    }
    access.requireOpen();
    if (frames.isEmpty()) {
      if (refusal != null) {
        throw new Replication.Refused(refusal.reason(), String.valueOf(refusal.getMessage()));
      }
      reader.refresh();
      if (!follows || reader.head().revision() <= sender.position().revision()) {
        return null;
      }
      try (StorageReader db = reader.begin()) {
        sender.advance(db);
      }
    }
    byte[] bytes = frames.next();
    Frame frame = Frame.decode(bytes);
    Frame.Kind kind = frame.header().kind();
    if (frame.last() && (kind == Frame.Kind.CHANGES || kind == Frame.Kind.STATE)) {
      revision = frame.header().mark().revision();
    }
    return bytes;
  }

  @Override
  public long revision() {
    return revision;
  }

  @Override
  public void close() {
    closed = true;
    saves.signal();
    synchronized (this) {
      frames.close();
    }
  }
}
