package dev.worldstore;

import java.util.Set;

/**
 * Hears what happens to a world; implemented by the game.
 *
 * <p><b>Threads.</b> Calls come one at a time and in order, on the executor that was given with the
 * listener.
 *
 * <p><b>Blocking.</b> It may block, and may call the world. One that is 1,024 events behind loses
 * the oldest.
 *
 * <p><b>Failures.</b> What it throws is logged, and never harms saving.
 */
public interface WorldListener {
  /** Hears that the status has changed. */
  default void onStatus(WorldStatus status) {}

  /** Hears of something that the game or its admin should know. It is logged too. */
  default void onWarning(Warning warning) {}

  /** Hears that the open world has finished a backup, automatic or manual. */
  default void onBackup(Care.Backup backup) {}

  /** Hears that blocks changed other than by the game's own commits, so chunks need a redraw. */
  default void onChunksChanged(Set<ChunkPos> chunks) {}

  /**
   * Hears that a rollback or a restore wrote records, so the game must load them again before it
   * saves its own copies.
   */
  default void onRecordsChanged(Set<RecordKey> keys) {}
}
