package dev.worldstore.internal.engine.queue;

import dev.worldstore.WorldStoreException;

/** What a world allows at this moment: its mode, and whether it is still open. */
public final class Access {
  private final String slot;
  private volatile Mode mode;
  private volatile boolean closed;

  public Access(String slot, Mode mode) {
    this.slot = slot;
    this.mode = mode;
  }

  public String slot() {
    return slot;
  }

  public Mode mode() {
    return mode;
  }

  /** Only the queue calls this, under its lock, so that no commit slips past a new mode. */
  void setMode(Mode mode) {
    this.mode = mode;
  }

  /** Returns whether this process writes the world, as opposed to following another's saves. */
  public boolean isWritable() {
    return mode != Mode.READ_ONLY;
  }

  public boolean takesCommits() {
    return mode == Mode.READ_WRITE;
  }

  public boolean isClosed() {
    return closed;
  }

  public void markClosed() {
    closed = true;
  }

  public void requireOpen() {
    if (closed) {
      throw closedError();
    }
  }

  public void requireWritable() {
    if (!isWritable()) {
      requireCommits();
    }
  }

  public void requireCommits() {
    Mode now = mode;
    if (now != Mode.READ_WRITE) {
      throw new WorldStoreException.ReadOnly("World '" + slot + "' " + now.description);
    }
  }

  public IllegalStateException closedError() {
    return new IllegalStateException("World '" + slot + "' is closed");
  }
}
