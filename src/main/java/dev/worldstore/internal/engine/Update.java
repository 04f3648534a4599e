package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/**
 * One transaction between two batches. If its commit fails, the outcome is unknown. That matters
 * only where it moves the mark, as a replica's snapshot does: any other can be done again.
 */
final class Update {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final WorldState world;
  private final BooleanSupplier stopping;

  Update(WorldState world, BooleanSupplier stopping) {
    this.world = world;
    this.stopping = stopping;
  }

  /** Runs a task, and commits and returns the head that it returns. */
  Head run(BiFunction<StorageWriter, Head, Head> task) {
    Head updated = null;
    try (StorageWriter db = world.storage().write()) {
      Head stored = db.head();
      if (movesMark(stored)) {
        throw new WorldStoreException(
            "World '" + world.slot() + "' is not at the revision last saved");
      }
      updated = task.apply(db, stored);
      db.putHead(updated);
      db.commit();
      return updated;
    } catch (RuntimeException | OutOfMemoryError e) {
      world.storage().reset();
      if (updated != null && movesMark(updated) && wasCommitted(updated)) {
        return updated;
      }
      throw e;
    }
  }

  private boolean movesMark(Head head) {
    return !head.mark().equals(world.head().mark());
  }

  /** Asks the database until it answers, for the save timeout at most. */
  private boolean wasCommitted(Head updated) {
    long start = System.nanoTime();
    long patience = Limits.nanos(world.settings().saveTimeout());
    while (true) {
      try (StorageWriter db = world.storage().write()) {
        Head stored = db.head();
        if (!stored.mark().equals(updated.mark())) {
          return false;
        }
        // Its sync may be what failed, and only a row that differs is written.
        Head.Usage usage = stored.usage();
        db.putHead(
            stored.withUsage(
                new Head.Usage(
                    usage.lastSaved() + 1, usage.lastPlayed(), usage.playTime(), usage.lastId())));
        db.commit();
        return true;
      } catch (WorldStoreException.InUse e) {
        throw e;
      } catch (WorldStoreException e) {
        world.storage().reset();
        if (stopping.getAsBoolean() || System.nanoTime() - start >= patience) {
          return false;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }
}
