package dev.worldstore;

import java.util.Set;

/**
 * Hears what happens to a world; implemented by the game. Calls come one at a time and in order, on
 * the executor given to {@link WorldOptions#withListener}. One that is slow or throws never harms
 * saving.
 */
public interface WorldListener {
  /** Hears that the status has changed. */
  default void onStatus(WorldStatus status) {}

  /** Hears of something that the game or its admin should know. It is logged too. */
  default void onWarning(Warning warning) {}

  /** Hears that blocks changed other than by the game's own commits, so chunks need a redraw. */
  default void onChunksChanged(Set<ChunkPos> chunks) {}
}
