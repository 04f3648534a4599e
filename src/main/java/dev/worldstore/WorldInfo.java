package dev.worldstore;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;

/** A world's metadata and sizes at one moment. A plain value. */
public interface WorldInfo {
  /** Returns the identity of the world, which a rename keeps and a copy does not. */
  UUID id();

  /** Returns what regenerates its terrain. */
  WorldSpec spec();

  /** Returns {@link Property#DISPLAY_NAME}, or the slot if that is absent. */
  String displayName();

  /**
   * Returns an item of metadata.
   *
   * @throws WorldStoreException.Invalid if it holds a value of another type
   */
  <T> Optional<T> get(Property<T> property);

  /** Returns all metadata as text, by {@linkplain Property#key key}. */
  SortedMap<String, String> metadata();

  /** Returns the version of its save format. */
  int formatVersion();

  /** Returns when it was created. */
  Instant created();

  /** Returns when it was last open for writing. A new copy is a millisecond behind its source. */
  Instant lastPlayed();

  /** Returns when a change was last saved. */
  Instant lastSaved();

  /** Returns how long it has been open for writing. */
  Duration playTime();

  /** Returns the durable revision, which the hash and the counts describe. */
  long revision();

  /** Returns the content hash as 16 hex digits. */
  String contentHash();

  /** Returns the number of edited blocks. */
  long edits();

  /** Returns the number of chunks that have edits. */
  long editedChunks();

  /** Returns the number of chunks with stored blocks or layers. */
  long storedChunks();

  /** Returns the number of records. */
  long records();

  /** Returns the number of operations. */
  long operations();

  /** Returns the size of its database, without backups. */
  long bytes();
}
