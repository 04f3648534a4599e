package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One subscription: a place in the journal, and the frames that are written but not yet taken. */
final class SourceFeed implements Replication.Feed {
  private final Engine engine;
  private final SaveSignal saves;
  private final Spool frames = new Spool();
  private final Sender sender;
  private final Replication.@Nullable Refused refusal;
  private final boolean follows;
  private volatile long revision;
  private volatile boolean closed;

  SourceFeed(Engine engine, SaveSignal saves, Identity identity, Hello hello) {
    this.engine = engine;
    this.saves = saves;
    revision = hello.mark().revision();
    sender = new Sender(engine.state(), identity, hello.mark(), frames);
    follows = hello.request() != Replication.Request.COMPARE;
    try (StorageReader db = engine.open().read()) {
      refusal = sender.answer(db, hello);
    } catch (RuntimeException e) {
      frames.close();
      throw e;
    }
  }

  @Override
  public Optional<byte[]> poll(Duration wait) {
    long start = System.nanoTime();
    while (true) {
      long seen = saves.count();
      byte[] frame = next();
      long left = Limits.nanos(wait) - (System.nanoTime() - start);
      if (frame != null || left <= 0 || !saves.await(seen, left)) {
        return Optional.ofNullable(frame);
      }
    }
  }

  private synchronized byte @Nullable [] next() {
    if (closed) {
      throw new IllegalStateException("The feed is closed");
    }
    WorldState world = engine.open();
    if (frames.isEmpty()) {
      if (refusal != null) {
        throw new Replication.Refused(refusal.reason(), String.valueOf(refusal.getMessage()));
      }
      world.refresh();
      if (!follows || world.head().revision() <= sender.position().revision()) {
        return null;
      }
      try (StorageReader db = world.read()) {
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
