package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SegmentUpkeep;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Copies an open world's journal into segments, a second after each change is durable. */
final class SecondCopy {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final SlotFolder folder;
  private final WorldReader reader;
  private final Notifier notifier;
  private final Supplier<@Nullable BackupFile> newestBackup;
  private final Runnable changed;
  private final Segments segments;
  private final SegmentUpkeep upkeep;
  private final Task copies = new Task(Threads.WRITERS, () -> catchUp(Deadline.NEVER));
  private final Task merges = new Task(Threads.MAINTENANCE, this::merge);
  private final Lock copying = new ReentrantLock();
  private final AtomicBoolean replaced = new AtomicBoolean();
  private volatile SegmentList list = SegmentList.EMPTY;
  private volatile long copied;
  private volatile boolean failing;
  private volatile boolean stopped;
  private volatile long historyBytes;
  private @Nullable BackupFile countedFrom;
  private long editBytesThen;

  /** {@code changed} hears of each round that may have altered the segments. */
  SecondCopy(
      SlotFolder folder,
      WorldReader reader,
      Notifier notifier,
      Supplier<@Nullable BackupFile> newestBackup,
      Runnable changed) {
    this.folder = folder;
    this.reader = reader;
    this.notifier = notifier;
    this.newestBackup = newestBackup;
    this.changed = changed;
    segments = new Segments(folder);
    upkeep = new SegmentUpkeep(folder);
  }

  void start() {
    try {
      upkeep.start();
      list = SegmentList.of(folder);
    } catch (WorldStoreException e) {
      // The first copy meets the same obstacle, and tells the game.
      LoggerFactory.getLogger("dev.worldstore").debug("{}: {}", folder.path(), e.toString());
    }
    copies.runWithin(DELAY);
  }

  /** Returns the segments as of the last round. */
  SegmentList list() {
    return list;
  }

  /**
   * Returns whether the redo since a backup takes half the budget. The segments that stay then
   * still lead on from the backup before the last.
   */
  boolean hasFilledBudget(@Nullable BackupFile newest) {
    long bytes = list.bytesAfter(newest == null ? 0 : newest.revision());
    return bytes - historyBytes >= SegmentUpkeep.budget(newest) / 2;
  }

  long copiedRevision() {
    return copied;
  }

  /** Returns the revision after which the world must keep its redo. A failure holds none back. */
  long redoNeededAfter() {
    return failing ? Long.MAX_VALUE : copied;
  }

  void committed(Head head) {
    // Only a new state, such as a replica's snapshot, leaves no redo at all.
    if (head.redoFloor() == head.revision()) {
      replaced.set(true);
    }
    copies.runWithin(failing ? RETRY : DELAY);
  }

  /** Runs work that reads the segments, while none is added, merged or deleted. */
  <R> R atRest(Supplier<R> work) {
    copying.lock();
    try {
      return work.get();
    } finally {
      copying.unlock();
    }
  }

  /** Copies all that is durable now, or as much as there is time for. A failure is a warning. */
  void catchUp(Deadline deadline) {
    if (!deadline.await(nanos -> copying.tryLock(nanos, TimeUnit.NANOSECONDS))) {
      return;
    }
    try {
      long wanted = reader.head().revision();
      boolean done = copies.isStopped();
      while (!done) {
        done = copyPiece() || copied >= wanted || deadline.hasPassed() || copies.isStopped();
      }
      failing = false;
    } catch (RuntimeException e) {
      if (!failing && !copies.isStopped()) {
        String message =
            "The journal cannot be copied, so the latest changes are in world.db alone. "
                + Durability.reason(e);
        notifier.warn(new Warning(Warning.Kind.BACKUP_FAILED, message, e));
      }
      failing = true;
      copies.runWithin(RETRY);
    } finally {
      copying.unlock();
    }
  }

  /**
   * A copy that fails for lack of room must not keep old segments from going, or from the archive.
   */
  private boolean copyPiece() {
    BackupFile newest = newestBackup.get();
    try {
      return extend(newest);
    } finally {
      tidy(newest);
    }
  }

  private void tidy(@Nullable BackupFile newest) {
    try {
      list = upkeep.run(newest);
      if (upkeep.hasLargeMerge()) {
        merges.runNow();
      }
    } finally {
      changed.run();
    }
  }

  private void merge() {
    upkeep.writeLargeMerge(() -> stopped);
  }

  private boolean extend(@Nullable BackupFile newest) {
    if (!Objects.equals(newest, countedFrom)) {
      countedFrom = newest;
      editBytesThen = segments.editBytes();
    }
    boolean last;
    try (StorageReader db = reader.begin()) {
      // The flag may lag behind the database by one commit, which then schedules another round.
      if (replaced.getAndSet(false)) {
        segments.forgetTip();
      }
      last = segments.extend(db, newest == null ? 0 : newest.revision());
    }
    copied = segments.copiedRevision();
    // Edits that stay as history make the world itself grow, so a backup would save no room.
    Head head = reader.head();
    historyBytes =
        head.historyFloor() == head.revision()
            ? 0
            : Math.min(segments.editBytes() - editBytesThen, folder.database().bytes());
    return last;
  }

  /** Lets a merge end if there is time, since a world with only short openings needs them too. */
  void stop(Deadline deadline) {
    copies.stop(deadline);
    merges.stop(deadline);
    stopped = true;
    if (copying.tryLock()) {
      try {
        upkeep.finishLargeMerge();
      } catch (WorldStoreException e) {
        LoggerFactory.getLogger("dev.worldstore").debug("{}: {}", folder.path(), e.toString());
      } finally {
        copying.unlock();
      }
    }
  }
}
