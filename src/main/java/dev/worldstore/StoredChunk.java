package dev.worldstore;

import java.time.Instant;

/**
 * What is known about a stored chunk, besides its blocks.
 *
 * @param origin whether its blocks are as generated
 * @param savedAt the time, to the second, of the last change that altered it
 */
public record StoredChunk(Origin origin, Instant savedAt) {
  /** Where a stored chunk's blocks come from. */
  public enum Origin {
    /** As the generator made them, so compaction may drop them on request. */
    GENERATED,
    /** Changed since they were generated. */
    CHANGED
  }
}
