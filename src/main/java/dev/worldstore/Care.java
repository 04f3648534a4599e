package dev.worldstore;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedSet;

/**
 * Looks after an open world; {@link SlotCare} serves one that is closed, or open elsewhere.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Every method but {@link #compaction} blocks on the disk, some for as long as
 * reading the whole world takes, so keep them off the game's thread. The game goes on committing
 * meanwhile.
 *
 * <p><b>Failures.</b> A world in PostgreSQL has no backups, and {@link #backup} and {@link
 * #holdWrites} throw {@link WorldStoreException.Invalid} there.
 */
public interface Care {
  /**
   * Flushes, then checks the structure, checksums, references, journal and content hash. It changes
   * nothing, and reports damage rather than throwing it.
   */
  Report verify();

  /**
   * Flushes, then takes a verified backup and rotates the older ones.
   *
   * @throws WorldStoreException.Damaged if the world is damaged; the earlier backups stand
   * @throws WorldStoreException if there is too little room, or writing fails; nothing is left
   */
  default Backup backup() {
    return backup("");
  }

  /**
   * As {@link #backup()}, with a label. Rotation neither counts nor deletes a backup that has one.
   *
   * @param label any text of up to 100 characters; an empty one is no label
   * @throws WorldStoreException.Invalid if it is longer
   */
  Backup backup(String label);

  /** Returns the backups, newest first. */
  List<Backup> backups();

  /** Returns a compaction that drops nothing. No work is done until it is run. */
  Compaction compaction();

  /**
   * Flushes, then keeps the world's file unchanged so that another program can copy it. Commits and
   * reads go on until the queue is full; a flush waits. The hold ends when it or the world is
   * closed, or after {@code limit}.
   *
   * @throws WorldStoreException.Invalid if the limit is not positive, or writes are already held
   * @throws WorldStoreException.ReadOnly if the world is open for reading only
   */
  Hold holdWrites(Duration limit);

  /** A pause in saving. Any thread may call it, and it never blocks. */
  interface Hold extends AutoCloseable {
    /** Returns the revision that the file holds. */
    long revision();

    /** Returns whether it still lasts. A copy is whole if this is true once the copy is made. */
    boolean isHeld();

    /** Lets saving go on. Closing twice is harmless. */
    @Override
    void close();
  }

  /** A compressed copy of a world, which was verified when it was taken. Immutable. */
  interface Backup {
    /** Returns the name of its file, which {@link SlotCare#restore(String)} takes. */
    String name();

    /** Returns when it was taken. */
    Instant time();

    /** Returns the revision that it holds. */
    long revision();

    /** Returns the size of its file. */
    long bytes();

    /** Returns why it was taken: manual, automatic, close, base or upgrade. */
    String reason();

    /** Returns the label that it was given, if any. */
    Optional<String> label();

    /** Returns false if the world has since been restored to an earlier point, or replaced. */
    boolean isOnTimeline();
  }

  /** What a verification found. Immutable. */
  interface Report {
    /** Returns whether nothing is wrong. */
    default boolean isSound() {
      return problems().isEmpty();
    }

    /** Returns the revision that was checked, unless the damage hides it. */
    OptionalLong revision();

    /** Returns what is wrong: at most the first 1,000 problems. */
    List<Problem> problems();

    /** Returns the chunks known to be affected: at most 100,000. */
    SortedSet<ChunkPos> chunks();

    /** Returns the records known to be affected: at most 100,000. */
    SortedSet<RecordKey> records();

    /** Returns a few sentences for a person. */
    String summary();
  }

  /** One thing that is wrong. Immutable. */
  interface Problem {
    /** Returns its likely cause. */
    Kind kind();

    /** Returns a sentence for a person. */
    String message();

    /** The likely cause of a problem. */
    enum Kind {
      /** The file or its pages are damaged. */
      DAMAGED,
      /** The pages are sound, but a row was changed: by hand, or by flipped bits within it. */
      CHANGED,
      /** The file lacks revisions that were reported durable. */
      LOST
    }
  }
}
