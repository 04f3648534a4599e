package dev.worldstore.internal.folder;

import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes an open world's automatic backups. */
final class AutoBackups {
  private static final long CHECK_GAP_MILLIS = TimeUnit.MINUTES.toMillis(1);
  private static final long LONGEST_RETRY_MILLIS = TimeUnit.HOURS.toMillis(6);

  private final SlotFolder folder;
  private final WorldReader reader;
  private final Metadata metadata;
  private final Clock clock;
  private final SlotNotes notes;
  private final Notifier notifier;
  private final BooleanSupplier held;
  private final SecondCopy copy;
  private final Runnable changed;
  private final Backups backups;
  private final Task checks = new Task(Threads.MAINTENANCE, this::check);
  private volatile @Nullable BackupFile newest;
  private volatile long bytes;
  private volatile long checkedAt;
  private volatile long retryMillis;

  AutoBackups(
      SlotFolder folder,
      WorldReader reader,
      Metadata metadata,
      Clock clock,
      SlotNotes notes,
      Notifier notifier,
      BooleanSupplier held,
      SecondCopy copy,
      Runnable changed) {
    this.folder = folder;
    this.reader = reader;
    this.metadata = metadata;
    this.clock = clock;
    this.notes = notes;
    this.notifier = notifier;
    this.held = held;
    this.copy = copy;
    this.changed = changed;
    backups = new Backups(folder, clock);
  }

  void start() {
    checkedAt = clock.millis();
    saved(reader.head());
  }

  void stop(Deadline deadline) {
    checks.stop(deadline);
  }

  /** Returns the newest backup that the journal can be replayed onto. */
  @Nullable BackupFile newest() {
    return newest;
  }

  /** Returns what all backups take. */
  long bytes() {
    return bytes;
  }

  /** Looks at the backups again; the command line may have taken one too. */
  void refresh() {
    List<BackupFile> all = List.of();
    try {
      all = backups.list();
    } catch (WorldStoreException e) {
      warn(e);
    }
    BackupFile before = newest;
    newest = all.stream().filter(BackupFile::isBase).findFirst().orElse(null);
    bytes = all.stream().mapToLong(BackupFile::bytes).sum();
    if (!Objects.equals(before, newest)) {
      changed.run();
    }
  }

  /** Schedules a check of whether a backup is due. */
  void saved(Head head) {
    long now = clock.millis();
    boolean urgent =
        retryMillis == 0
            && (BackupPolicy.lacksBase(head, newest, copy.list()) || copy.hasFilledBudget(newest));
    if (urgent || Math.abs(now - checkedAt) >= Math.max(CHECK_GAP_MILLIS, retryMillis)) {
      checkedAt = now;
      checks.runNow();
    } else if (retryMillis == 0 && BackupPolicy.hasChanged(head, newest)) {
      checks.runWithin(Duration.ofMillis(CHECK_GAP_MILLIS));
    }
  }

  private void check() {
    long start = System.nanoTime();
    long wait;
    try {
      wait = held.getAsBoolean() ? CHECK_GAP_MILLIS : takeIfDue();
      retryMillis = 0;
    } catch (RuntimeException e) {
      if (checks.isStopped()) {
        return;
      }
      long spent = (System.nanoTime() - start) / 1_000_000;
      wait = Math.max(BackupPolicy.SHORTEST_GAP_MILLIS, Math.max(2 * retryMillis, 20 * spent));
      retryMillis = Math.min(LONGEST_RETRY_MILLIS, wait);
      wait = retryMillis;
      checkedAt = clock.millis();
      // The saves during this attempt have asked for another one at once.
      checks.cancel();
      warn(e);
    }
    if (wait != BackupPolicy.NEVER) {
      checks.runWithin(Duration.ofMillis(wait));
    }
  }

  /** Returns when to look again, even if nothing more is saved. */
  private long takeIfDue() {
    refresh();
    Head head = reader.head();
    BackupFile last = newest;
    if (!BackupPolicy.hasChanged(head, last)) {
      return BackupPolicy.NEVER;
    }
    if (BackupPolicy.lacksBase(head, last, copy.list())) {
      take(Backups.Reason.BASE, checks::isStopped);
      return BackupPolicy.SHORTEST_GAP_MILLIS;
    }
    Instant since = last == null ? MetaKeys.created(metadata.snapshot()) : last.time();
    long wait =
        BackupPolicy.waitMillis(
            clock.millis() - since.toEpochMilli(),
            last == null ? 0 : last.header().costMillis(),
            folder.database().path().toFile().length(),
            () -> copy.list().bytesAfter(last == null ? 0 : last.revision()));
    if (wait > 0 && !copy.hasFilledBudget(last)) {
      return wait;
    }
    take(Backups.Reason.AUTOMATIC, checks::isStopped);
    return BackupPolicy.SHORTEST_GAP_MILLIS;
  }

  /** Backs up a small world as it closes. */
  void takeLast(Deadline deadline) {
    try {
      if (BackupPolicy.hasChanged(reader.head(), newest) && isSmall()) {
        take(Backups.Reason.CLOSE, deadline::hasPassed);
      }
    } catch (RuntimeException e) {
      warn(
          deadline.hasPassed()
              ? new WorldStoreException("There was no time for it before the deadline", e)
              : e);
    }
  }

  private boolean isSmall() {
    try (SqliteInspection file = SqliteInspection.open(folder.database(), () -> false)) {
      return file.usedBytes() <= BackupPolicy.SMALL_BYTES;
    }
  }

  private void take(Backups.Reason reason, BooleanSupplier cancelled) {
    finished(backups.take(reason, cancelled));
  }

  /** Takes note of a new backup, and tells the game. */
  void finished(Care.Backup taken) {
    refresh();
    notifier.publish(listener -> listener.onBackup(taken));
  }

  private void warn(RuntimeException e) {
    String why = e instanceof WorldStoreException ? String.valueOf(e.getMessage()) : e.toString();
    if (e instanceof WorldStoreException.Damaged) {
      notes.reportDamage(why, e);
    }
    notifier.warn(
        new Warning(
            Warning.Kind.BACKUP_FAILED, "A backup failed; the earlier ones stand. " + why, e));
  }
}
