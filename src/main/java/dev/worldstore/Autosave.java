package dev.worldstore;

/**
 * Saves what the game keeps in memory, on a schedule: see {@link World#autosave}.
 *
 * <p><b>Threads.</b> Any thread may call it. The game's callback runs on that thread, and never
 * twice at once.
 *
 * <p><b>Blocking.</b> Only {@link #saveNow} waits, though the callback's own reads may block.
 *
 * <p><b>Failures.</b> What the callback throws reaches the caller.
 */
public interface Autosave {
  /**
   * Saves if that is due; the game calls it each tick. A save is skipped, and stays due, while the
   * last one is not yet durable, the queue is full, or the world takes no commits; so is one that
   * conflicts. After a failure the next attempt comes an interval later.
   *
   * @return whether a change was committed
   */
  boolean tick();

  /**
   * Saves now, and returns the last revision. It waits for room in the queue, but not for the disk.
   * What the callback's dirty sets had no room for follows in further changes.
   *
   * @throws WorldStoreException.ReadOnly if the world takes no commits
   * @throws WorldStoreException.Conflict if 100 attempts in a row conflict
   * @throws WorldStoreException for the first bad record of a dirty set, once all else is committed
   */
  long saveNow();

  /**
   * Closes the world, with its last save, if the JVM shuts down first. Without this, only what is
   * committed is saved then. The callback runs on one of the store's threads, so it must be safe to
   * call while the game's threads still run, and the game's own hooks may find the world closed.
   */
  Autosave closeOnShutdown();
}
