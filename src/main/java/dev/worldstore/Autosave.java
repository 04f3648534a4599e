package dev.worldstore;

/**
 * Saves what the game keeps in memory, on a schedule: see {@link World#autosave}. Any thread may
 * call it; the game's callback runs on that thread, and never twice at once.
 */
public interface Autosave {
  /**
   * Saves if that is due; the game calls it each tick. It never waits. A save is skipped, and stays
   * due, while the last one is not yet durable, the queue is full, or the world takes no commits.
   * What the callback throws is thrown here, and the next attempt comes an interval later.
   *
   * @return whether a change was committed
   */
  boolean tick();

  /**
   * Saves now, waiting while the queue is full, and returns the revision.
   *
   * @throws WorldStoreException.ReadOnly if the world takes no commits
   */
  long saveNow();

  /**
   * Closes the world, with its last save, if the JVM shuts down first. The callback then runs on
   * the hook's thread, so it must be safe to call while the game's threads still run.
   */
  Autosave closeOnShutdown();
}
