package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The write transactions of one world, each of which takes effect exactly once. Only the {@link
 * Writer} calls it.
 *
 * <p>After a failed commit the outcome is unknown. The next attempt reconnects and reads the head.
 * If that is the head which it tried to write, the work is done. If it is the one before, the work
 * is repeated. Any other head means that someone else has written.
 */
public final class Transactions {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Access access;
  private final Storage storage;
  private final WorldReader reader;
  private final BatchSaver saver;
  private final Duration saveTimeout;
  private BatchSaver.@Nullable Written inDoubt;

  public Transactions(
      Access access, Storage storage, WorldReader reader, BatchSaver saver, Duration saveTimeout) {
    this.access = access;
    this.storage = storage;
    this.reader = reader;
    this.saver = saver;
    this.saveTimeout = saveTimeout;
  }

  /**
   * Saves a batch and brings memory up to it. If this throws, call it again with the same batch.
   */
  BatchSaver.Written save(Batch batch) {
    BatchSaver.Written written = inDoubt;
    try (StorageWriter db = storage.write()) {
      Head stored = db.head();
      if (written != null && stored.mark().equals(written.head().mark())) {
        forceSync(db, stored);
      } else if (!movesMark(stored)) {
        written = saver.write(db, batch, stored);
        inDoubt = written;
      } else {
        throw new WorldStoreException.InUse(
            "Another writer has changed world '"
                + access.slot()
                + "': it is at revision "
                + stored.revision()
                + ", and this one last saved revision "
                + reader.head().revision());
      }
      db.commit();
    } catch (Throwable e) {
      storage.reset();
      throw e;
    }
    saver.publish(written);
    reader.saved(written.head());
    inDoubt = null;
    return written;
  }

  /**
   * Runs work between two batches, and commits the head that it returns. An unknown outcome matters
   * only if the work moves the mark, as a replica's snapshot does. Other work can be repeated.
   */
  Head update(BiFunction<StorageWriter, Head, Head> work) {
    Head updated = null;
    try (StorageWriter db = storage.write()) {
      Head stored = db.head();
      if (movesMark(stored)) {
        throw new WorldStoreException(
            "World '" + access.slot() + "' is not at the revision last saved");
      }
      updated = work.apply(db, stored);
      db.putHead(updated);
      db.commit();
    } catch (Throwable e) {
      storage.reset();
      if (updated == null || !movesMark(updated) || !wasCommitted(updated)) {
        throw e;
      }
    }
    reader.saved(updated);
    return updated;
  }

  private boolean movesMark(Head head) {
    return !head.mark().equals(reader.head().mark());
  }

  /** Asks the database until it answers, for the save timeout at most. */
  private boolean wasCommitted(Head updated) {
    Deadline deadline = Deadline.after(saveTimeout);
    while (true) {
      try (StorageWriter db = storage.write()) {
        Head stored = db.head();
        if (!stored.mark().equals(updated.mark())) {
          return false;
        }
        forceSync(db, stored);
        db.commit();
        return true;
      } catch (WorldStoreException.InUse e) {
        throw e;
      } catch (WorldStoreException e) {
        storage.reset();
        if (access.isClosed() || deadline.hasPassed()) {
          return false;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  /** The failure may have been the sync's, and a commit syncs only if some row differs. */
  private static void forceSync(StorageWriter db, Head stored) {
    Head.Usage usage = stored.usage();
    db.putHead(
        stored.withUsage(
            new Head.Usage(
                usage.lastSaved() + 1, usage.lastPlayed(), usage.playTime(), usage.lastId())));
  }

  void saveInto(Storage copy, List<Batch> batches) {
    saver.saveInto(copy, batches);
  }

  void close() {
    storage.close();
  }
}
