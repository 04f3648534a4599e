package dev.worldstore;

import org.jspecify.annotations.Nullable;

/** Something that the game or its admin should know. A plain value. */
public final class Warning {
  private final Kind kind;
  private final String message;
  private final @Nullable Throwable cause;

  /** Makes a warning, such as one to test a listener with. */
  public Warning(Kind kind, String message, @Nullable Throwable cause) {
    this.kind = kind;
    this.message = message;
    this.cause = cause;
  }

  /** Returns what it is about. */
  public Kind kind() {
    return kind;
  }

  /** Returns a sentence for a person, with the figures. */
  public String message() {
    return message;
  }

  /** Returns the failure behind it, if any. */
  public @Nullable Throwable cause() {
    return cause;
  }

  @Override
  public String toString() {
    return kind + ": " + message;
  }

  /** What a warning is about. */
  public enum Kind {
    /** A batch could not be saved. It is kept and tried again. */
    SAVE_FAILED,
    /** The terrain threw, or gave an unknown block. The edit was kept. */
    TERRAIN_FAILED,
    /** The world has block names that the game's list lacks. They are kept. */
    UNKNOWN_BLOCKS,
    /** A long read by another program keeps the write-ahead log from shrinking. */
    WAL_GROWING,
    /** The disk is nearly full. */
    LOW_DISK,
    /** Another program has written to the file of the open world. */
    FOREIGN_WRITE,
    /** A backup failed; the earlier ones stand. */
    BACKUP_FAILED,
    /** Damage, or a row changed by hand, was found. */
    DAMAGE_FOUND,
    /** The world was repaired; the message says what, if anything, was lost. */
    REPAIRED
  }
}
