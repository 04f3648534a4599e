package dev.worldstore.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.folder.repair.Outcome;
import dev.worldstore.internal.folder.repair.Repair;
import dev.worldstore.internal.folder.repair.Replacement;
import dev.worldstore.internal.folder.repair.UsedIds;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a slot, and repairs it if need be, before it is opened. The caller holds its lock. */
public final class Checkup {
  /** The largest world that is verified at open. A larger one is checked in the background. */
  static final long SMALL_BYTES = 4 << 20;

  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");

  private Checkup() {}

  /** Leaves a sound world or throws, and returns what the game should be told. */
  public static List<Warning> run(SlotFolder folder, Settings settings) {
    Replacement.recover(folder, settings.clock());
    if (!Notes.read(folder).isSuspect() && passesQuickly(folder)) {
      return List.of();
    }
    Findings findings = FileCheck.verify(folder);
    if (findings.isSound()) {
      return List.of();
    }
    if (settings.autoRepair() && putBackLog(folder, findings)) {
      findings = FileCheck.verify(folder);
      if (findings.isSound()) {
        String message =
            "The write-ahead log had been deleted, and was put back. No change was lost.";
        return List.of(new Warning(Warning.Kind.REPAIRED, message, null));
      }
    }
    if (!settings.autoRepair()) {
      throw new WorldStoreException.Damaged(
          "The world is damaged, and was left as it is; 'repair' mends it. " + findings.summary());
    }
    DurableMark durable = DurableMark.read(folder);
    Head head = findings.head();
    if (findings.isWhole() && durable != null && durable.closed() && head != null) {
      return List.of(acceptOlderCopy(folder, durable, head, settings.clock()));
    }
    Outcome repaired = Repair.closed(folder, findings, settings.clock());
    return List.of(new Warning(Warning.Kind.REPAIRED, repaired.summary(), null));
  }

  private static boolean passesQuickly(SlotFolder folder) {
    FileCheck check = new FileCheck(folder);
    Verifier.Depth depth =
        folder.database().bytes() <= SMALL_BYTES ? Verifier.Depth.QUICK : Verifier.Depth.HEAD;
    Findings findings = check.run(folder.database(), depth, () -> false);
    // An upgrade verifies in full anyway.
    return findings.isSound()
        && (!check.mayMixRevisions(requireNonNull(findings.head()))
            || SqliteStorage.formatOf(folder.database()) < Format.VERSION);
  }

  /** The game may have been killed after another process deleted its log, and before it noticed. */
  private static boolean putBackLog(SlotFolder folder, Findings findings) {
    Path log = folder.database().wal();
    Path link = SqliteFile.linkTo(log);
    if ((findings.head() != null && !findings.has(Care.Problem.Kind.LOST))
        || Files.exists(log)
        || !Files.isRegularFile(link, LinkOption.NOFOLLOW_LINKS)
        || !new FileCheck(folder).wasLeftOpenInPlace()) {
      return false;
    }
    try {
      Folders.move(link, log);
      return true;
    } catch (IOException e) {
      throw Folders.failure("The write-ahead log cannot be put back", folder.path(), e);
    }
  }

  /**
   * Accepts an older file in place of a cleanly closed world. No crash does that, so it was meant.
   */
  private static Warning acceptOlderCopy(
      SlotFolder folder, DurableMark durable, Head head, Clock clock) {
    List<BackupFile> all = new Backups(folder, clock).list();
    List<BackupFile> later =
        all.stream()
            .filter(file -> file.isOnTimeline() && file.revision() > head.revision())
            .toList();
    Notes.update(
        folder,
        notes ->
            notes.abandon(
                all.stream()
                    .filter(file -> !file.isOnTimeline() || later.contains(file))
                    .toList()));
    long lastId = UsedIds.highest(head, durable, clock);
    UsedIds.reserve(folder.database(), lastId);
    new DurableMark(durable.world(), head.mark(), true, lastId, durable.stamp()).write(folder);
    Segments.follow(folder, true);
    return new Warning(
        Warning.Kind.DAMAGE_FOUND,
        "An older copy of world.db was put in place of the world, and is used as it is. Lost:"
            + " revisions "
            + (head.revision() + 1)
            + " to "
            + durable.mark().revision()
            + (later.isEmpty() ? "." : ". To go back, restore " + later.get(0) + "."),
        null);
  }

  /**
   * Updates the notes from a sound world. A failure is only logged, since a game can do without.
   */
  public static void takeNotes(SlotFolder folder, Settings settings) {
    try (SqliteInspection world = SqliteInspection.open(folder.database(), () -> false)) {
      Notes.update(
          folder,
          notes -> {
            notes.describe(world);
            notes.suspect(false);
            notes.backups(settings.backups());
            if (settings.rotation() != null) {
              notes.rotation(settings.rotation());
            }
          });
    } catch (WorldStoreException e) {
      LOG.warn("The notes of {} cannot be kept: {}", folder.path(), e.getMessage());
    }
  }

  /** Notes where an opening begins, with or without the archive, if the slot has ever had one. */
  static void partFromArchive(SlotFolder folder, SlotNotes slotNotes) {
    slotNotes.edit(
        notes -> {
          if (notes.archiveOwner() != null) {
            notes.partFromArchive(
                SegmentList.ofAny(folder).lastNumber(),
                SqliteStorage.inspect(
                    folder.database(), db -> Segments.sharedRevision(folder, db)));
          }
        });
  }

  /** Writes the notes and the mark of a world that is being created, and returns the mark. */
  public static Mark writeNotesAndMark(SlotFolder folder, Notes notes) {
    try (SqliteInspection world = SqliteInspection.open(folder.database(), () -> false)) {
      notes.describe(world);
      notes.write(folder);
      Head head = world.db().head();
      DurableMark.of(requireNonNull(notes.worldId()), head).write(folder);
      return head.mark();
    }
  }

  /** Takes a backup if the journal reaches back to none. If that fails, the next opening tries. */
  public static void ensureBase(SlotFolder folder, Clock clock) {
    try {
      Backups backups = new Backups(folder, clock);
      Head head = SqliteStorage.inspect(folder.database(), StorageReader::head);
      BackupFile newest = backups.bases().stream().findFirst().orElse(null);
      if (BackupPolicy.lacksBase(head, newest, SegmentList.of(folder))) {
        backups.take(Backups.Reason.BASE);
      }
    } catch (WorldStoreException e) {
      LOG.warn("The first backup of {} failed: {}", folder.path(), e.getMessage());
    }
  }
}
