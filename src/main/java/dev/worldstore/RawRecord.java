package dev.worldstore;

import org.jspecify.annotations.Nullable;

/** A record as it is stored, for tools that do not know the game's classes. A plain value. */
public interface RawRecord {
  /** Returns its type and id. */
  RecordKey key();

  /** Returns the version of its type that saved it. */
  int version();

  /** Returns its value, or null if that is opaque bytes. */
  @Nullable String json();

  /** Returns a copy of its value: the opaque bytes, or the JSON in UTF-8. */
  byte[] bytes();

  /** Returns its position, if it has one; for an attached record, its block's lowest corner. */
  @Nullable Position position();

  /** Returns the block that it is attached to, if any. */
  @Nullable BlockPos attachedTo();

  /** Returns its parent, if it has one. */
  @Nullable RecordKey parent();
}
