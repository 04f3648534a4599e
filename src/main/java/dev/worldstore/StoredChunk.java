package dev.worldstore;

import java.time.Instant;

/** What is known about a stored chunk, besides its blocks. A plain value. */
public interface StoredChunk {
  /** Returns whether its blocks are as generated. */
  Origin origin();

  /** Returns the time, to the second, of the last change that altered it. */
  Instant savedAt();

  /** Where a stored chunk's blocks come from. */
  enum Origin {
    /** As the generator made them, so compaction may drop them on request. */
    GENERATED,
    /** Changed since they were generated. */
    CHANGED
  }
}
