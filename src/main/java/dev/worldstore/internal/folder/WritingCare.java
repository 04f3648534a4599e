package dev.worldstore.internal.folder;

import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.SafeClock;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.SpaceWatch;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import dev.worldstore.internal.world.Upkeep;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The care of a world that is open for writing: its mark, its backups, its checks and repairs. */
final class WritingCare extends ReadingCare implements Upkeep {
  /** What is set up in a slot before its world is loaded. */
  record Files(
      SlotFolder folder,
      SqliteStorage storage,
      DurableMark.Keeper mark,
      SlotNotes notes,
      @Nullable ObjectStore archive) {}

  private static final Duration LOCK_RENEWAL = Duration.ofMillis(500);

  private final SqliteStorage storage;
  private final Settings settings;
  private final Writer writer;
  private final WorldReader reader;
  private final Metadata metadata;
  private final DurableMark.Keeper mark;
  private final SlotNotes notes;
  private final SpaceWatch space;
  private final LogUpkeep log;
  private final AutoBackups automatic;
  private final SecondCopy copy;
  private final @Nullable Archiver archiver;
  private final BackgroundCheck check;
  private final LiveRepair repair;
  private final Task lockRenewals = new Task(Threads.WRITERS, this::renewLocks);
  private final AtomicReference<@Nullable WriteHold> hold = new AtomicReference<>();

  WritingCare(
      Access access,
      WorldReader reader,
      Writer writer,
      Durability durability,
      Metadata metadata,
      Compaction compaction,
      Files files,
      Settings settings,
      Notifier notifier) {
    super(access, durability, compaction, files.folder, settings.clock());
    this.settings = settings;
    this.writer = writer;
    this.reader = reader;
    this.metadata = metadata;
    storage = files.storage;
    mark = files.mark;
    notes = files.notes;
    space = files.storage.spaceWatch(notifier::warn);
    log = new LogUpkeep(access.slot(), space, writer);
    // The writer tells it of each save, so a clock that fails must not stop it.
    Clock safeClock = new SafeClock(settings.clock(), notifier::warn).withZone(ZoneOffset.UTC);
    copy = new SecondCopy(folder, reader, notifier, this::newestBackup, this::segmentsChanged);
    automatic =
        new AutoBackups(
            folder,
            reader,
            metadata,
            safeClock,
            notes,
            notifier,
            this::isHeld,
            copy,
            this::backupsChanged);
    archiver =
        files.archive == null
            ? null
            : new Archiver(
                files.archive,
                folder,
                notes,
                notifier,
                reader.head().revision(),
                copy::copiedRevision);
    check = new BackgroundCheck(folder, safeClock, notes);
    repair =
        new LiveRepair(
            folder, files.storage, reader, writer, durability, copy, settings, notes, notifier);
  }

  @Override
  public void start() {
    automatic.refresh();
    committed(reader.head());
    if (settings.backups()) {
      copy.start();
      backupsChanged();
      automatic.start();
    }
    check.start();
    log.checkIfIdle();
    scheduleLockRenewal();
  }

  /** All worlds renew at the same instants, since waking a thread costs more than a renewal. */
  private void scheduleLockRenewal() {
    long sinceLast = Math.floorMod(System.nanoTime(), LOCK_RENEWAL.toNanos());
    lockRenewals.runWithin(LOCK_RENEWAL.minusNanos(sinceLast));
  }

  /** Each save renews the locks too, so this is for a game that is idle. */
  private void renewLocks() {
    try {
      storage.renewLocks();
    } catch (WorldStoreException e) {
      // The next save meets the same obstacle, and tells the game.
      LoggerFactory.getLogger("dev.worldstore").debug("World {}: {}", access.slot(), e.toString());
    }
    scheduleLockRenewal();
  }

  @Override
  public void committed(Head head) {
    mark.note(String.valueOf(metadata.get(MetaKeys.WORLD_ID)), head);
    if (settings.backups()) {
      copy.committed(head);
    }
    if (archiver != null) {
      archiver.committed(head.revision());
    }
  }

  private @Nullable BackupFile newestBackup() {
    return automatic.newest();
  }

  private void segmentsChanged() {
    notes.keepSettings(metadata);
    automatic.saved(reader.head());
    if (archiver != null) {
      archiver.segmentsChanged();
    }
  }

  /** A new backup lets old segments go. */
  private void backupsChanged() {
    if (settings.backups()) {
      copy.committed(reader.head());
    }
    if (archiver != null) {
      archiver.backupsChanged();
    }
  }

  @Override
  public Optional<Instant> lastBackupTime() {
    return Optional.ofNullable(automatic.newest()).map(BackupFile::time);
  }

  @Override
  public Optional<Duration> archiveLag() {
    return Optional.ofNullable(archiver).map(Archiver::lag);
  }

  @Override
  public long backupBytes() {
    return automatic.bytes() + copy.list().bytesAfter(-1);
  }

  @Override
  public void saved(Head head) {
    log.afterCommit();
    if (settings.backups()) {
      automatic.saved(head);
    }
  }

  @Override
  public void damageFound() {
    notes.markSuspect();
    // A repair should find all that is durable in the segments.
    copyRedo(Deadline.NEVER);
    repair.damageFound();
  }

  @Override
  public long redoNeededAfter() {
    return settings.backups() ? copy.redoNeededAfter() : Long.MAX_VALUE;
  }

  @Override
  public long walBytes() {
    return log.walBytes();
  }

  @Override
  public void stop(Deadline deadline) {
    WriteHold last = hold.get();
    if (last != null) {
      last.close();
    }
    log.stop();
    lockRenewals.stop();
    repair.await(deadline);
    check.stop(deadline);
    automatic.stop(deadline);
  }

  @Override
  public void afterLastSave(Deadline deadline) {
    notes.keepSettings(metadata);
    if (settings.backups()) {
      copy.catchUp(deadline);
      automatic.takeLast(deadline);
    }
  }

  @Override
  public void catchUp(Deadline deadline) {
    copyRedo(deadline);
    if (archiver != null) {
      archiver.catchUp(deadline.atMost(settings.saveTimeout()));
    }
  }

  @Override
  public void copyRedo(Deadline deadline) {
    if (settings.backups()) {
      copy.catchUp(deadline);
    }
  }

  @Override
  public void release(Deadline deadline) {
    copy.stop(deadline);
    if (archiver != null) {
      archiver.stop();
    }
  }

  @Override
  public void rescueUnsaved() {
    repair.rescue();
  }

  @Override
  public Report verify() {
    Report report = super.verify();
    if (!report.isSound()) {
      notes.markSuspect();
    }
    return report;
  }

  @Override
  public Backup backup(String label) {
    notes.keepSettings(metadata);
    try {
      Backup taken = super.backup(label);
      automatic.finished(taken);
      return taken;
    } catch (WorldStoreException.Damaged e) {
      notes.markSuspect();
      throw e;
    }
  }

  @Override
  public Hold holdWrites(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new WorldStoreException.Invalid("A hold's limit is " + limit + "; it must be positive");
    }
    WriteHold last = hold.get();
    WriteHold next = new WriteHold();
    if ((last != null && last.isHeld()) || !hold.compareAndSet(last, next)) {
      throw new WorldStoreException.Invalid("Writes are already held");
    }
    try {
      durability.flush();
      next.begin(writer, reader, space, limit);
      copyRedo(Deadline.after(limit));
      return next;
    } catch (RuntimeException e) {
      next.close();
      throw e;
    }
  }

  private boolean isHeld() {
    WriteHold last = hold.get();
    return last != null && last.isHeld();
  }
}
