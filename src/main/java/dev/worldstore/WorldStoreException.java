package dev.worldstore;

import org.jspecify.annotations.Nullable;

/**
 * Any failure of the store. The nested subtypes are those that a caller can act on. Messages are
 * for people, and may change.
 */
public class WorldStoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WorldStoreException(String message) {
    super(message);
  }

  public WorldStoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** An argument or a record breaks a rule, which the message names. Nothing was changed. */
  public static final class Invalid extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public Invalid(String message) {
      super(message);
    }

    public Invalid(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  /** A size, count or time is past its stated limit. Nothing was changed. */
  public static final class LimitExceeded extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public LimitExceeded(String message) {
      super(message);
    }
  }

  /** There is no such world, backup or revision. */
  public static final class NotFound extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public NotFound(String message) {
      super(message);
    }
  }

  /** The slot, or the key of a unique index, is taken. */
  public static final class AlreadyExists extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public AlreadyExists(String message) {
      super(message);
    }
  }

  /** Another writer, in this process or another, has the world. */
  public static final class InUse extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public InUse(String message) {
      super(message);
    }
  }

  /** The world was made with another seed or generator. It was left as it is. */
  public static final class SpecMismatch extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public SpecMismatch(String message) {
      super(message);
    }
  }

  /** The file is not a world, or is in a format that cannot be opened. It was left as it is. */
  public static final class UnsupportedFormat extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public UnsupportedFormat(String message) {
      super(message);
    }
  }

  /** The world is in an older format, and the options allow no upgrade. It was left as it is. */
  public static final class NeedsUpgrade extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public NeedsUpgrade(String message) {
      super(message);
    }
  }

  /** Stored bytes are not what was written. */
  public static final class Damaged extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public Damaged(String message) {
      super(message);
    }

    public Damaged(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  /** Something that a change read was written before it committed. Build the change again. */
  public static final class Conflict extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public Conflict(String message) {
      super(message);
    }
  }

  /** The world takes no commits: it is read-only, a replica, or has yielded authority. */
  public static final class ReadOnly extends WorldStoreException {
    private static final long serialVersionUID = 1;

    public ReadOnly(String message) {
      super(message);
    }
  }

  /** Committed changes did not reach the disk in time. The cause, if any, says why. */
  public static final class Unsaved extends WorldStoreException {
    private static final long serialVersionUID = 1;
    private final long durableRevision;
    private final long revision;

    public Unsaved(String message, long durableRevision, long revision, @Nullable Throwable cause) {
      super(message, cause);
      this.durableRevision = durableRevision;
      this.revision = revision;
    }

    /** Returns the last revision known to be on disk. */
    public long durableRevision() {
      return durableRevision;
    }

    /** Returns the last revision that was committed. */
    public long revision() {
      return revision;
    }
  }
}
