package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an open world's archive up to date in the background. It only reads files that the slot has
 * anyway, so an archive that is slow or absent holds nothing up and takes no room.
 */
final class Archiver {
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);
  private static final Duration WORRYING_LAG = Duration.ofMinutes(1);

  private final ObjectStore store;
  private final Notifier notifier;
  private final LongSupplier copiedRevision;
  private final ArchiveWriter writer;
  private final AtomicBoolean warned = new AtomicBoolean();

  // A backup or a large merged segment must not hold up the new segments.
  private final Lane segments = new Lane(this::sendSegments);
  private final Lane backups = new Lane(this::sendBackups);

  private volatile long durableRevision;
  private long archivedRevision = -1;
  private boolean behind = true;
  private long behindSinceNanos = System.nanoTime();

  /** {@code copiedRevision} gives the revision that the slot's own segments have reached. */
  Archiver(
      ObjectStore store,
      SlotFolder folder,
      SlotNotes notes,
      Notifier notifier,
      long revision,
      LongSupplier copiedRevision) {
    this.store = store;
    this.notifier = notifier;
    this.copiedRevision = copiedRevision;
    durableRevision = revision;
    ArchiveClaim claim = new ArchiveClaim(store, folder, notes, revision, segments.task::isStopped);
    writer = new ArchiveWriter(store, folder, claim);
  }

  synchronized void committed(long revision) {
    if (!behind && revision != durableRevision) {
      behind = true;
      behindSinceNanos = System.nanoTime();
    }
    durableRevision = revision;
  }

  /** Returns for about how long the oldest change that the archive lacks has been durable. */
  synchronized Duration lag() {
    return behind ? Duration.ofNanos(System.nanoTime() - behindSinceNanos) : Duration.ZERO;
  }

  void segmentsChanged() {
    segments.request();
    if (lag().compareTo(WORRYING_LAG) > 0) {
      warn("It is " + lag().toSeconds() + " seconds behind", null);
    }
  }

  void backupsChanged() {
    backups.request();
  }

  private boolean sendSegments() {
    long start = System.nanoTime();
    long revision = copiedRevision.getAsLong();
    boolean whole = writer.sendSegments();
    if (writer.foundBulk()) {
      backups.request();
    }
    if (whole) {
      writer.settleRestore(durableRevision);
    }
    // Segments are of no use until the backup that they lead on from is there too.
    if (whole && writer.holds(revision)) {
      reached(revision, start);
    }
    return whole;
  }

  private synchronized void reached(long revision, long startNanos) {
    behind = revision < durableRevision;
    // Segments that cannot be written leave the archive behind too.
    behindSinceNanos = revision > archivedRevision ? startNanos : behindSinceNanos;
    archivedRevision = revision;
  }

  private boolean sendBackups() {
    boolean whole = writer.sendBulk();
    // The segments that a new backup holds can go now.
    segments.request();
    return whole;
  }

  /** Waits until the archive has all that the slot has, an attempt has failed, or time is up. */
  void catchUp(Deadline deadline) {
    long lastSegments = segments.force();
    long lastBackups = backups.force();
    if (!segments.await(lastSegments, deadline) || !backups.await(lastBackups, deadline)) {
      warn("There was no time to bring it up to date; the next opening does that", null);
    }
  }

  /** Does not wait for a request that is under way, since that may hang. */
  void stop() {
    segments.task.stop();
    backups.task.stop();
    store.close();
  }

  /** Warns once, until the archive has caught up. */
  private void warn(String why, @Nullable Throwable cause) {
    if (!segments.task.isStopped() && !warned.getAndSet(true)) {
      notifier.warn(
          new Warning(
              Warning.Kind.ARCHIVE_BEHIND, "The archive " + store + " is behind. " + why, cause));
    }
  }

  /** One kind of file, sent in rounds. After a failure the rounds pause, for longer each time. */
  private final class Lane {
    final Task task = new Task(Threads.ARCHIVERS, this::run);
    private final BooleanSupplier round;
    private volatile Duration pause = Duration.ZERO;
    private long requested;
    private long finished;

    Lane(BooleanSupplier round) {
      this.round = round;
    }

    void request() {
      task.runWithin(pause);
    }

    synchronized long force() {
      task.runNow();
      return ++requested;
    }

    boolean await(long request, Deadline deadline) {
      return deadline.await(this, () -> finished >= request);
    }

    private void run() {
      long request;
      synchronized (this) {
        request = requested;
      }
      try {
        boolean whole = false;
        while (!whole && !task.isStopped()) {
          whole = round.getAsBoolean();
        }
        pause = Duration.ZERO;
        if (segments.pause.isZero()
            && backups.pause.isZero()
            && lag().compareTo(WORRYING_LAG) < 0) {
          warned.set(false);
        }
      } catch (RuntimeException e) {
        writer.forget();
        Duration longer = pause.multipliedBy(2).plusSeconds(1);
        pause = longer.compareTo(LONGEST_RETRY) < 0 ? longer : LONGEST_RETRY;
        warn(Durability.reason(e), e);
        task.runWithin(pause);
      } finally {
        synchronized (this) {
          finished = request;
          notifyAll();
        }
      }
    }
  }
}
