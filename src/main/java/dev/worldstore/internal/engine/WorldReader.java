package dev.worldstore.internal.engine;

import dev.worldstore.WorldInfo;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.InfoSnapshot;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import java.util.SortedMap;

/**
 * Begins the reads of an open world, and knows the head that was last saved. A world that is open
 * for reading only follows another process, so each read first catches up with that.
 */
public final class WorldReader {
  private final Access access;
  private final Storage storage;
  private final WriteQueue queue;
  private final Durability durability;
  private final Names names;
  private volatile Head head;

  public WorldReader(
      Access access,
      Storage storage,
      WriteQueue queue,
      Durability durability,
      Names names,
      Head head) {
    this.access = access;
    this.storage = storage;
    this.queue = queue;
    this.durability = durability;
    this.names = names;
    this.head = head;
  }

  /** Begins a read of all that is committed, saved or not. */
  public View view() {
    access.requireOpen();
    return new View(this, queue.pending());
  }

  /** Begins a read of what is saved. */
  public StorageReader begin() {
    access.requireOpen();
    return following(storage.read());
  }

  /** As {@link #beginFlushed}, for a read that goes at the pace of the game's code. */
  public StorageReader beginLong() {
    durability.flush();
    return following(storage.readLong());
  }

  private StorageReader following(StorageReader db) {
    try {
      if (!access.isWritable() && db.revision() > head.revision()) {
        follow(db);
      }
      return db;
    } catch (RuntimeException e) {
      db.close();
      throw e;
    }
  }

  /** Waits until all that is committed is saved, and then begins a read of it. */
  public StorageReader beginFlushed() {
    durability.flush();
    return begin();
  }

  private synchronized void follow(StorageReader db) {
    Head latest = db.head();
    if (latest.revision() > head.revision()) {
      names.reload(db.meta(), db.blockNames());
      head = latest;
    }
  }

  /** Catches up with the process that writes the world, if that is another one. */
  public void refresh() {
    if (!access.isWritable() && !access.isClosed()) {
      begin().close();
    }
  }

  /** Returns the head as it was last saved or seen. */
  public Head head() {
    return head;
  }

  public void saved(Head head) {
    this.head = head;
  }

  /** Returns the last committed revision that is known here. */
  public long revision() {
    return access.isWritable() ? queue.revision() : head.revision();
  }

  /** Describes the world at a head. */
  public WorldInfo describe(Head head, SortedMap<String, String> metadata) {
    return new InfoSnapshot(
        access.slot(), storage.formatVersion(), head, metadata, storage.bytes());
  }
}
