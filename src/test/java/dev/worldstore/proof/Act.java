package dev.worldstore.proof;

/** What a {@link Game} is doing when the fault strikes. */
enum Act {
  /** Creates a second world, which runs the migrations, and deletes it. */
  CREATE,
  OPEN,
  PLAY,
  AUTOSAVE,
  CLOSE,
  MIGRATE,
  BACKUP,
  RESTORE,
  REPAIR,
  COMPACT,
  /** Saves a point, plays on, and returns to it in several changes. */
  POINTS,
  /** Saves the open world over an earlier copy of it. */
  SAVE_OVER
}
