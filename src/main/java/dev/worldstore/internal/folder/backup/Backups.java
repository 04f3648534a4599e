package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNullElse;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.CheckedJournal;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The backups of one slot. A lock of their own lets a game and the command line both take them. */
public final class Backups {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final String LOCK = "backup.lock";

  private static final String SCRATCH = ".backup-scratch";
  private static final long LOCK_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final Duration LOCK_PATIENCE = Duration.ofHours(1);

  /** What a backup must leave free, so that it is never the reason why a save fails. */
  private static final long RESERVE_BYTES = 16 << 20;

  /** Why a backup is taken. */
  public enum Reason {
    MANUAL,
    AUTOMATIC,
    CLOSE,
    /** The journal does not reach back to any other, as after an import. */
    BASE,
    /** The world is about to be migrated. Rotation always keeps the newest of these. */
    UPGRADE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final SlotFolder folder;
  private final Clock clock;

  public Backups(SlotFolder folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
  }

  /** Returns the backups whose headers can be read, newest first. */
  public List<BackupFile> list() {
    Notes notes = Notes.read(folder);
    List<BackupFile> all = new ArrayList<>();
    try {
      for (Path file : Folders.children(folder.backups())) {
        String name = String.valueOf(file.getFileName());
        if (name.endsWith(BackupFile.SUFFIX) && Files.isRegularFile(file)) {
          try {
            BackupFile.Header header = BackupFile.readHeader(file);
            boolean ours = notes.worldId() == null || header.worldId().equals(notes.worldId());
            all.add(
                new BackupFile(
                    file, file.toFile().length(), header, ours && !notes.isAbandoned(name)));
          } catch (FileNotFoundException | WorldStoreException.Damaged e) {
            LOG.warn("Passing over {}: {}", file, e.getMessage());
          }
        }
      }
    } catch (IOException e) {
      throw Folders.failure("The backups cannot be listed", folder.backups(), e);
    }
    all.sort(Comparator.comparingLong((BackupFile file) -> file.header().sequence()).reversed());
    return all;
  }

  /** Returns those that the journal can be replayed onto, newest first. */
  public List<BackupFile> bases() {
    return list().stream().filter(BackupFile::isBase).toList();
  }

  public BackupFile take(Reason reason) {
    return take(reason, () -> false);
  }

  public BackupFile take(Reason reason, BooleanSupplier cancelled) {
    return take(reason, "", cancelled);
  }

  /** Backs up the last durable revision, in whichever format it is, and rotates the others. */
  public BackupFile take(Reason reason, String label, BooleanSupplier cancelled) {
    Limits.text("A backup's label", label, 0, Limits.LABEL_CHARS);
    Path scratch = folder.path().resolve(SCRATCH);
    SlotLock lock = lock(cancelled);
    try {
      Folders.deleteTree(scratch);
      // The copy and its compressed form stand side by side.
      requireRoom(folder.path(), 2 * folder.database().bytes() + RESERVE_BYTES, "A backup");
      Files.createDirectory(scratch);
      BackupFile taken = write(reason, label, scratch, new GivingWay(cancelled));
      rotate(taken);
      return taken;
    } catch (IOException e) {
      throw Folders.failure("The backup failed", folder.path(), e);
    } finally {
      Folders.discard(scratch);
      lock.close();
    }
  }

  private BackupFile write(Reason reason, String label, Path scratch, BooleanSupplier cancelled)
      throws IOException {
    long start = System.nanoTime();
    long millis = clock.millis();
    SqliteFile copy = new SlotFolder(scratch).database();
    CheckedJournal checked = Checksummed.read(folder.checkedJournal(), CheckedJournal::decode);
    FileCheck check = new FileCheck(folder, requireNonNullElse(checked, CheckedJournal.NONE));
    // Refuses what is no world before it is copied, and before anything in it is run.
    requireSound(check.run(folder.database(), Verifier.Depth.HEAD, cancelled));
    Copies.compact(folder.database(), copy, cancelled);
    // An upgrade has just verified its migrated copy in full.
    Verifier.Depth depth = reason == Reason.UPGRADE ? Verifier.Depth.QUICK : Verifier.Depth.FULL;
    // Checked with its redo, since only that shows whether a row of metadata has gone missing.
    Findings findings = check.run(copy, depth, cancelled);
    requireSound(findings);
    remember(findings.journal());
    if (SqliteStorage.formatOf(copy) == Format.VERSION) {
      RedoRemoval.run(copy);
    }
    BackupFile.Header header;
    try (SqliteInspection world = SqliteInspection.open(copy, cancelled)) {
      header =
          new BackupFile.Header(
              list().stream().mapToLong(file -> file.header().sequence()).max().orElse(0) + 1,
              MetaKeys.worldId(world.db().meta()).toString(),
              world.format(),
              world.db().head().mark(),
              millis,
              reason.word(),
              copy.path().toFile().length(),
              (System.nanoTime() - start) / 1_000_000,
              label);
    }
    Path packed = scratch.resolve("packed");
    BackupFile.pack(copy.path(), header, packed, cancelled);
    long bytes = Files.size(packed);
    new BackupFile(packed, bytes, header, true).unpack(OutputStream.nullOutputStream(), cancelled);
    Path target = folder.backups().resolve(header.fileName());
    Folders.create(folder.backups());
    try {
      Folders.move(packed, target);
    } catch (IOException e) {
      Folders.discard(target);
      throw e;
    }
    return new BackupFile(target, bytes, header, true);
  }

  private void remember(CheckedJournal checked) {
    try {
      if (!checked.isEmpty()) {
        Checksummed.write(folder.checkedJournal(), checked.encode());
      }
    } catch (WorldStoreException e) {
      LOG.warn("The next backup will decode the whole journal again: {}", e.getMessage());
    }
  }

  private static void requireSound(Findings findings) {
    if (!findings.isSound()) {
      throw new WorldStoreException.Damaged(
          "The world is damaged, so no backup was taken. " + findings.summary());
    }
  }

  private void rotate(BackupFile taken) {
    List<BackupFile> ours = new ArrayList<>(list());
    ours.removeIf(file -> !file.header().worldId().equals(taken.header().worldId()));
    ours.removeIf(file -> file.label().isPresent());
    for (BackupFile expired : Expiry.of(ours, Notes.read(folder).rotation())) {
      Folders.discard(expired.path());
    }
  }

  /** Waits for the backup under way, if any, and keeps others from starting. */
  public SlotLock lock(BooleanSupplier cancelled) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return SlotLock.take(folder.path(), LOCK);
        } catch (WorldStoreException.InUse e) {
          if (cancelled.getAsBoolean() || System.nanoTime() - start > LOCK_PATIENCE.toNanos()) {
            throw new WorldStoreException.InUse("Another backup of the world is under way");
          }
          interrupted |= Thread.interrupted();
          LockSupport.parkNanos(LOCK_POLL_NANOS);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void requireRoom(Path folder, long bytes, String what) {
    long free = folder.toFile().getUsableSpace();
    // A file system that does not tell its size gets the benefit of the doubt.
    if (free < bytes && folder.toFile().getTotalSpace() > 0) {
      throw new WorldStoreException(
          what
              + " needs "
              + ((bytes >> 20) + 1)
              + " MiB of free space, and the disk that holds "
              + folder
              + " has "
              + (free >> 20)
              + " MiB");
    }
  }
}
