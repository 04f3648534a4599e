package dev.worldstore;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Looks after a world without opening it. Restoring and repairing need the world closed, take
 * effect all at once or not at all, and set aside what they replace. Verifying, backing up and
 * copying also work while a game has it open.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Every method blocks on the disk, most for as long as reading the whole world
 * takes.
 *
 * <p><b>Failures.</b> All throw {@link WorldStoreException.NotFound} if there is no such world, and
 * those that need it closed throw {@link WorldStoreException.InUse} if it is not. For a world in
 * PostgreSQL all but {@link #verify} throw {@link WorldStoreException.Invalid}.
 */
public interface SlotCare {
  /**
   * As {@link Care#verify}, for the last durable revision.
   *
   * @throws WorldStoreException.UnsupportedFormat if the file is newer, or is not a world
   */
  Care.Report verify();

  /** As {@link Care#backup()}, for the last durable revision. */
  default Care.Backup backup() {
    return backup("");
  }

  /** As {@link Care#backup(String)}, for the last durable revision. */
  Care.Backup backup(String label);

  /** Returns the backups, newest first. */
  List<Care.Backup> backups();

  /**
   * Copies the last durable revision, with the backups, to the same slot in another folder of
   * saves. Unlike that of {@link Saves#copy} it is the same world, so it can be restored or
   * repaired there. The copy appears whole or not at all.
   *
   * @throws WorldStoreException.AlreadyExists if that slot is taken
   */
  void copyTo(Path saves);

  /**
   * Returns the world to a backup.
   *
   * @throws WorldStoreException.NotFound if no backup has this name
   * @throws WorldStoreException.Damaged if the backup is damaged
   */
  Result restore(String backup);

  /**
   * Returns the world to a revision.
   *
   * @throws WorldStoreException.NotFound if backups and journal do not reach it
   */
  Result restore(long revision);

  /**
   * Returns the world to just before its first change that is later than a time.
   *
   * @throws WorldStoreException.NotFound if backups and journal do not reach it; the message names
   *     the nearest backups
   */
  Result restore(Instant time);

  /**
   * Verifies the world and, if it is damaged, rebuilds it from a backup and the journal.
   *
   * @throws WorldStoreException.Damaged if there is nothing to recover from; nothing was changed
   */
  Result repair();

  /**
   * Saves every chunk and record that can still be read into a new world, with no history. This
   * world is left as it is.
   *
   * @throws WorldStoreException.AlreadyExists if the new slot is taken
   * @throws WorldStoreException.Damaged if nothing can be read
   */
  Result salvage(String newSlot);

  /**
   * Brings a closed world to today's format, as opening it would: migrates and verifies a copy,
   * backs the world up, then replaces it. After any failure it is as it was.
   *
   * @throws WorldStoreException.InUse if it is open for writing
   * @throws WorldStoreException.Damaged if the copy fails its verification
   */
  Upgrade upgrade(UpgradeProgress progress);

  /** As {@link #upgrade}, but stops once the copy is verified, and changes nothing. */
  Upgrade rehearseUpgrade(UpgradeProgress progress);

  /** What an upgrade did, or would do. Immutable. */
  interface Upgrade {
    /** Returns the format that the world had. */
    int fromFormat();

    /** Returns today's format; if it is the same, there was nothing to do. */
    int toFormat();

    /** Returns the backup in the old format, if one was taken. */
    Optional<Care.Backup> backup();
  }

  /** What a restore, repair or salvage did. Immutable. */
  interface Result {
    /** Returns the revision that the resulting world is at. */
    long revision();

    /**
     * Returns whether it is certain that damage cost no change, chunk or record, and in a repair no
     * history. A salvage never keeps the history.
     */
    boolean isLossless();

    /** Returns how many durable revisions are known to be lost to damage. */
    long lostRevisions();

    /** Returns what was found wrong beforehand; empty for a restore, which does not look. */
    Optional<Care.Report> damage();

    /** Returns the folder that holds the files that were replaced, if any were. */
    Optional<Path> setAside();

    /** Returns a few sentences for a person: what was recovered, and what was lost. */
    String summary();
  }
}
