package dev.worldstore;

/**
 * What a HUD shows about saving. So that it does not flicker, a status stays for half a second,
 * unless saving fails; {@link World#stats} has the exact figures.
 */
public enum WorldStatus {
  /** The world is being opened. */
  LOADING,
  /** Changes are on their way to the disk, or were within the last half second. */
  SAVING,
  /** Everything is saved. */
  SAVED,
  /** A change has waited for two seconds, or the queue is three quarters full. */
  FALLING_BEHIND,
  /** The last attempt to save failed. A {@link Warning} says why. */
  FAILED,
  /** Saving works again after a failure. It is shown for two seconds. */
  RECOVERED
}
