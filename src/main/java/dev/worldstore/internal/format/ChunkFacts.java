package dev.worldstore.internal.format;

import dev.worldstore.StoredChunk;
import java.time.Instant;

/** The values behind a {@link StoredChunk}. */
public record ChunkFacts(Origin origin, Instant savedAt) implements StoredChunk {}
