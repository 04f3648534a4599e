package dev.worldstore.internal.engine;

import dev.worldstore.internal.engine.queue.Pending;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.StorageReader;
import org.jspecify.annotations.Nullable;

/**
 * The world at one revision. One thread uses it, then closes it; it touches the database only if it
 * must.
 *
 * <p>It notes the unsaved changes first, and begins its transaction later. If the writer gets past
 * that revision in between, the database alone is the answer, and the view's revision moves up. So
 * call {@link #db} before any other read, unless only one is made.
 */
public final class View implements AutoCloseable {
  private final WorldReader reader;
  private Pending pending;
  private @Nullable StorageReader db;
  private long savedRevision;
  private boolean movedUp;

  View(WorldReader reader, Pending pending) {
    this.reader = reader;
    this.pending = pending;
  }

  public long revision() {
    return pending.revision();
  }

  public StorageReader db() {
    if (db == null) {
      db = reader.begin();
      savedRevision = db.revision();
      if (savedRevision > pending.revision()) {
        pending = pending.after(savedRevision);
        movedUp = true;
      }
    }
    return db;
  }

  /**
   * Returns whether a cached chunk and {@link #pending} together give the view's revision. A view
   * that has moved up has let go of its changes, and the cache may not have heard of them yet.
   */
  boolean canUse(ChunkState cached) {
    return movedUp ? cached.revision() == revision() : cached.revision() <= revision();
  }

  /** Returns the revision of {@link #db}. */
  public long savedRevision() {
    db();
    return savedRevision;
  }

  /** Returns every change that was unsaved when the view began. */
  public Pending pending() {
    return pending;
  }

  /** Returns the changes that {@link #db} lacks. */
  public Pending unsaved() {
    long saved = savedRevision();
    return pending.after(saved);
  }

  /** Returns the counts of {@link #db}. */
  public Head.Counts savedCounts() {
    long saved = savedRevision();
    Head known = reader.head();
    return (known.revision() == saved ? known : db().head()).counts();
  }

  @Override
  public void close() {
    if (db != null) {
      db.close();
    }
  }
}
