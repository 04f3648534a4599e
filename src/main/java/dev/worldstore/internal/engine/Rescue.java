package dev.worldstore.internal.engine;

import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;

/** Saves the changes that a stopped writer left, into another copy of the world's state. */
public final class Rescue {
  private Rescue() {}

  /** The world is closed, and its writer's thread has ended. */
  public static void saveQueue(WorldState world, Storage copy) {
    // The copy lacks the rows that could not be read, and the cache may not.
    world.cache().clear(Long.MAX_VALUE);
    for (Batch batch : world.queue().pending().batches()) {
      try (StorageWriter db = copy.write()) {
        Head head = db.head();
        long now = world.settings().clock().millis();
        Head.Usage usage = new Head.Usage(now, now, head.usage().playTime(), world.lastId().get());
        BatchSaver saver = new BatchSaver(world, db, batch, head, () -> usage);
        db.commit();
        saver.markNamesSaved();
      }
    }
  }
}
