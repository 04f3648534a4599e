package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes an open world's automatic backups, and keeps the journal that they need. */
final class AutoBackups {
  private static final long CHECK_GAP_MILLIS = TimeUnit.MINUTES.toMillis(1);
  private static final long LONGEST_RETRY_MILLIS = TimeUnit.HOURS.toMillis(6);

  private final Engine engine;
  private final WorldState world;
  private final SlotFolder folder;
  private final Backups backups;
  private final Clock clock;
  private final BooleanSupplier held;
  private final Errand errand = new Errand(this::check);
  private volatile @Nullable BackupFile newest;
  private volatile long checkedAt;
  private volatile boolean checkComing;
  private volatile long retryMillis;

  AutoBackups(Engine engine, SlotFolder folder, BooleanSupplier held) {
    this.engine = engine;
    this.folder = folder;
    this.held = held;
    world = engine.state();
    clock = world.settings().clock();
    backups = new Backups(folder, clock);
  }

  void start() {
    checkedAt = clock.millis();
    refresh();
    engine.writer().afterEachBatch(this::notice);
    engine.beforeClose(errand::stop);
    engine.afterLastSave(this::onClose);
    notice(world.head());
  }

  /** Looks at the backups again; the command line may have taken one too. */
  void refresh() {
    List<BackupFile> bases = List.of();
    try {
      bases = backups.bases();
    } catch (WorldStoreException e) {
      warn(e);
    }
    newest = bases.isEmpty() ? null : bases.get(0);
    world.keepRedoAfter(
        bases.size() < 2 ? 0 : Math.min(bases.get(0).revision(), bases.get(1).revision()));
  }

  private synchronized void notice(Head head) {
    long now = clock.millis();
    boolean urgent = retryMillis == 0 && BackupPolicy.lacksBase(head, newest);
    if (urgent || Math.abs(now - checkedAt) >= Math.max(CHECK_GAP_MILLIS, retryMillis)) {
      checkedAt = now;
      checkComing = true;
      errand.schedule(0);
    } else if (!checkComing && BackupPolicy.hasChanged(head, newest)) {
      checkComing = true;
      errand.schedule(CHECK_GAP_MILLIS);
    }
  }

  private void check() {
    checkComing = false;
    long start = System.nanoTime();
    long wait;
    try {
      wait = held.getAsBoolean() ? CHECK_GAP_MILLIS : takeIfDue();
      retryMillis = 0;
    } catch (RuntimeException e) {
      if (errand.isStopped()) {
        return;
      }
      long spent = (System.nanoTime() - start) / 1_000_000;
      wait = Math.max(BackupPolicy.SHORTEST_GAP_MILLIS, Math.max(2 * retryMillis, 20 * spent));
      retryMillis = Math.min(LONGEST_RETRY_MILLIS, wait);
      wait = retryMillis;
      warn(e);
    }
    comeBack(wait);
  }

  private synchronized void comeBack(long wait) {
    if (retryMillis > 0) {
      checkedAt = clock.millis();
      checkComing = true;
      errand.schedule(wait);
    } else if (!checkComing && wait != BackupPolicy.NEVER) {
      errand.schedule(wait);
    }
  }

  /** Returns when to look again, even if nothing more is saved. */
  private long takeIfDue() {
    refresh();
    Head head = world.head();
    BackupFile last = newest;
    if (!BackupPolicy.hasChanged(head, last)) {
      return BackupPolicy.NEVER;
    }
    if (BackupPolicy.lacksBase(head, last)) {
      take(Backups.Reason.BASE, errand::isStopped);
      return BackupPolicy.SHORTEST_GAP_MILLIS;
    }
    Instant since = last == null ? MetaKeys.created(world.metadata().snapshot()) : last.time();
    long wait =
        BackupPolicy.waitMillis(
            clock.millis() - since.toEpochMilli(),
            last == null ? 0 : last.header().costMillis(),
            folder.database().path().toFile().length(),
            () -> writtenAfter(last == null ? 0 : last.revision()));
    if (wait > 0) {
      return wait;
    }
    take(Backups.Reason.AUTOMATIC, errand::isStopped);
    return BackupPolicy.SHORTEST_GAP_MILLIS;
  }

  private long writtenAfter(long revision) {
    try (Inspection file = SqliteInspection.open(folder.database(), errand::isStopped)) {
      return file.journalBytesAfter(revision);
    }
  }

  private void onClose() {
    try {
      if (BackupPolicy.hasChanged(world.head(), newest) && isSmall()) {
        take(Backups.Reason.CLOSE, engine::isCloseOverdue);
      }
    } catch (RuntimeException e) {
      warn(
          engine.isCloseOverdue()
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
    backups.take(reason, cancelled);
    refresh();
  }

  private void warn(RuntimeException e) {
    String why = e instanceof WorldStoreException ? String.valueOf(e.getMessage()) : e.toString();
    if (e instanceof WorldStoreException.Damaged) {
      world.notifier().warn(new Warning(Warning.Kind.DAMAGE_FOUND, why, e));
    }
    world
        .notifier()
        .warn(
            new Warning(
                Warning.Kind.BACKUP_FAILED,
                "A backup failed; the earlier ones stand, and the journal grows until one succeeds. "
                    + why,
                e));
  }
}
