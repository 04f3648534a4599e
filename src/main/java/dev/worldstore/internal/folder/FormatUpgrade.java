package dev.worldstore.internal.folder;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.MigratedCopy;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Migrates a copy, verifies it, backs the world up, and only then writes to the world, in one
 * transaction. The backup comes late so that a game which fails at every start neither piles up
 * backups nor rotates a good one out.
 */
public final class FormatUpgrade {
  private static final String SCRATCH = ".upgrade-scratch";

  /** The copy, and beside it either the backup in the making or the log of the last step. */
  private static final int SIZES_OF_ROOM = 3;

  private record Done(int fromFormat, int toFormat, Optional<Care.Backup> backup)
      implements SlotCare.Upgrade {}

  private FormatUpgrade() {}

  /** Upgrades a world whose lock the caller holds, if it needs that. */
  public static SlotCare.Upgrade run(SlotFolder folder, UpgradeProgress progress, Clock clock) {
    Path scratch = folder.path().resolve(SCRATCH);
    SqliteFile file = folder.database();
    return ifOlder(
        folder,
        () -> {
          discardLeftovers(folder);
          Backups.requireRoom(folder.path(), SIZES_OF_ROOM * file.bytes(), "The upgrade");
          try (MigratedCopy copy =
              MigratedCopy.in(Files.createDirectory(scratch), file, progress)) {
            verify(copy, progress);
            progress.report(UpgradeProgress.Stage.BACK_UP, 0, 1);
            Care.Backup backup = new Backups(folder, clock).take(Backups.Reason.UPGRADE);
            progress.report(UpgradeProgress.Stage.BACK_UP, 1, 1);
            Copies.overwrite(file, copy.file());
            return Optional.of(backup);
          } catch (IOException e) {
            throw Folders.failure("A copy cannot be made", folder.path(), e);
          }
        });
  }

  /** Migrates and verifies a temporary copy, also beside a game that has the world open. */
  public static SlotCare.Upgrade rehearse(SlotFolder folder, UpgradeProgress progress) {
    return ifOlder(
        folder,
        () -> {
          try (MigratedCopy copy = MigratedCopy.temporary(folder.database(), progress)) {
            verify(copy, progress);
            return Optional.empty();
          }
        });
  }

  /** Refuses a world in an older format, before a repair could bring it to today's. */
  public static void requireCurrent(SlotFolder folder) {
    int format;
    try {
      format = SqliteStorage.formatOf(folder.database());
    } catch (WorldStoreException.Damaged forTheCheckup) {
      return;
    }
    if (format < Format.VERSION) {
      throw new WorldStoreException.NeedsUpgrade(
          "The world in "
              + folder.path()
              + " is in format "
              + format
              + ", and needs an upgrade to format "
              + Format.VERSION);
    }
  }

  /** Removes the copy that a crash left. The caller holds the world's lock. */
  public static void discardLeftovers(SlotFolder folder) {
    Folders.discard(folder.path().resolve(SCRATCH));
  }

  private static void verify(MigratedCopy copy, UpgradeProgress progress) {
    progress.report(UpgradeProgress.Stage.VERIFY, 0, 1);
    FileCheck.requireWhole(copy.file(), "The migrated copy");
    progress.report(UpgradeProgress.Stage.VERIFY, 1, 1);
  }

  /** Does the work, which returns any backup that it took, unless the world is current. */
  private static SlotCare.Upgrade ifOlder(SlotFolder folder, Supplier<Optional<Care.Backup>> work) {
    int from = SqliteStorage.formatOf(folder.database());
    if (from == Format.VERSION) {
      return new Done(from, from, Optional.empty());
    }
    String start =
        "The world in "
            + folder.path()
            + " cannot be upgraded from format "
            + from
            + " to "
            + Format.VERSION
            + ", and was left as it is. ";
    try {
      return new Done(from, Format.VERSION, work.get());
    } catch (WorldStoreException.Damaged e) {
      throw new WorldStoreException.Damaged(start + e.getMessage(), e);
    } catch (WorldStoreException.InUse | WorldStoreException.UnsupportedFormat e) {
      throw e;
    } catch (WorldStoreException e) {
      throw new WorldStoreException(start + e.getMessage(), e);
    }
  }
}
