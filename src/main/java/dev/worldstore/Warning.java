package dev.worldstore;

import org.jspecify.annotations.Nullable;

/** Something that the game or its admin should know. A plain value. */
public final class Warning {
  private final Kind kind;
  private final String message;
  private final @Nullable Throwable cause;
  private final @Nullable RecordKey record;

  /** Makes a warning, such as one to test a listener with. */
  public Warning(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, null);
  }

  /** Makes a warning about one record. */
  public Warning(Kind kind, String message, @Nullable Throwable cause, @Nullable RecordKey record) {
    this.record = record;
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

  /** Returns the record that it is about, if it is about one. */
  public @Nullable RecordKey record() {
    return record;
  }

  @Override
  public String toString() {
    return kind + ": " + message;
  }

  /** What a warning is about. */
  public enum Kind {
    /** A batch could not be saved. It is kept and tried again. */
    SAVE_FAILED,
    /** The terrain threw, blocked or gave an unknown block. The edit was kept. */
    TERRAIN_FAILED,
    /** A record could not be loaded. It was left out of an answer, and stays as it is stored. */
    RECORD_SKIPPED,
    /** A record's stored fields that its class does not have were, or will be, lost. */
    UNKNOWN_FIELDS,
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
    REPAIRED,
    /** The archive cannot be written, or is over a minute behind. It is tried again. */
    ARCHIVE_BEHIND
  }
}
