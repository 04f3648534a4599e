package dev.worldstore;

import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * A world's backups and journal in another place, as {@link WorldOptions#withArchive} keeps them.
 * Nothing here changes the archive, so its game may be running.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Every method but {@link #at} blocks on the network or the disk.
 *
 * <p><b>Failures.</b> All throw {@link WorldStoreException.NotFound} if the archive holds no world,
 * and {@link WorldStoreException} if it cannot be reached. A restore takes a slot's folder, which
 * need not exist. A world that is there must be closed, and is set aside with its backups.
 */
public interface Archive {
  /**
   * Returns the archive at a URI of the kind that {@link WorldOptions#withArchive} takes.
   *
   * @throws WorldStoreException.Invalid if it is of another kind
   */
  static Archive at(URI archive) {
    return Implementation.archive(archive);
  }

  /**
   * Returns its backups, newest first. Only their names are read, so each reason is "archived", and
   * each label "labelled".
   */
  List<Care.Backup> backups();

  /** Downloads and checks every file, and rebuilds the newest revision in a temporary folder. */
  Care.Report verify();

  /**
   * Rebuilds and verifies the newest revision. If a file is damaged or missing, it rebuilds the
   * last one that it can, and the result names the loss.
   *
   * @throws WorldStoreException.Damaged if no revision can be rebuilt
   */
  SlotCare.Result restore(Path slot);

  /**
   * Rebuilds and verifies a revision.
   *
   * @throws WorldStoreException.NotFound if the archive does not reach it
   */
  SlotCare.Result restore(Path slot, long revision);

  /**
   * Rebuilds and verifies the world as it was just before its first change later than a time.
   *
   * @throws WorldStoreException.NotFound if the archive does not reach it
   */
  SlotCare.Result restore(Path slot, Instant time);
}
