package dev.worldstore.internal.sqlite;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.io.File;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Keeps the write-ahead log small, and warns before the disk is full. The writer calls it. */
public final class SpaceWatch {
  /** The log is checkpointed from this many pages on, once a batch is reported saved. */
  private static final int CHECKPOINT_PAGES = 4000;

  /** A burst of large batches is saved first; its pages, rewritten often, are then copied once. */
  private static final int BURST_CHECKPOINT_PAGES = 10_000;

  private static final int LARGE_BATCH_PAGES = 1000;

  /** From this many on SQLite does that inside a commit, which holds up the report. */
  private static final int FORCED_CHECKPOINT_PAGES = 4 * CHECKPOINT_PAGES;

  /** A log up to this size is what the usual checkpoints leave, and is written over. */
  private static final long USUAL_WAL_BYTES = 32 << 20;

  static final long LARGE_WAL_BYTES = 64 << 20;
  private static final long LOW_DISK_BYTES = 256 << 20;
  private static final long CHECKPOINT_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final SqliteFile file;
  private final WriterConnection connection;
  private final Consumer<Warning> warnings;
  private int pagesBefore;
  private long nextCheckpointNanos = System.nanoTime();
  private long nextShrinkNanos = System.nanoTime();
  private long warnAtWalBytes = LARGE_WAL_BYTES;
  private long warnBelowFreeBytes = LOW_DISK_BYTES;

  SpaceWatch(SqliteFile file, WriterConnection connection, Consumer<Warning> warnings) {
    this.file = file;
    this.connection = connection;
    this.warnings = warnings;
  }

  /** Returns the size of the log after a commit. */
  public long afterCommit() {
    Session writer = connection.session();
    connection.reportForeignWrite(warnings);
    checkDisk();
    int pages = pagesInWal(writer);
    boolean burst = pages - (pages < pagesBefore ? 0 : pagesBefore) >= LARGE_BATCH_PAGES;
    pagesBefore = pages;
    if (pages >= (burst ? BURST_CHECKPOINT_PAGES : CHECKPOINT_PAGES)) {
      checkpoint(writer);
    }
    // Reads that overlap without a gap starve such checkpoints; this one waits for them. A log that
    // SQLite has cut after a long read is of just this size.
    if (file.walBytes() >= LARGE_WAL_BYTES && System.nanoTime() - nextShrinkNanos >= 0) {
      shrink();
    }
    return file.walBytes();
  }

  /** A disk with no room for the file to grow would otherwise be tried at every batch. */
  private void checkpoint(Session writer) {
    long now = System.nanoTime();
    if (now - nextCheckpointNanos >= 0) {
      try {
        writer.execute("PRAGMA wal_checkpoint(PASSIVE)");
      } catch (WorldStoreException e) {
        nextCheckpointNanos = now + CHECKPOINT_GAP_NANOS;
        throw e;
      }
    }
  }

  /** Returns the size of the log after a look at a world that is saving nothing. */
  public long whenIdle() {
    checkDisk();
    if (isOversized(file.walBytes())) {
      shrink();
    }
    return file.walBytes();
  }

  /** Returns the size of the log at which SQLite itself should checkpoint. */
  static int autoCheckpointPages(Session writer) {
    return canCountPages(writer) ? FORCED_CHECKPOINT_PAGES : CHECKPOINT_PAGES;
  }

  /** Before 3.51 SQLite takes NOOP for a real checkpoint, so there it must count them itself. */
  private static boolean canCountPages(Session writer) {
    return Format.sqliteIsAtLeast(writer, 3, 51);
  }

  private static int pagesInWal(Session writer) {
    if (!canCountPages(writer)) {
      return 0;
    }
    return writer.list("PRAGMA wal_checkpoint(NOOP)", row -> row.getInt(2)).get(0);
  }

  public static boolean isOversized(long walBytes) {
    return walBytes > USUAL_WAL_BYTES;
  }

  /** Checkpoints the log and empties it. Returns false if a reader is in the way. */
  public boolean emptyLog() {
    return truncateWal(connection.session());
  }

  static boolean truncateWal(Session writer) {
    return writer.list("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getInt(1) == 0).get(0);
  }

  private void shrink() {
    if (emptyLog()) {
      warnAtWalBytes = LARGE_WAL_BYTES;
      return;
    }
    nextShrinkNanos = System.nanoTime() + CHECKPOINT_GAP_NANOS;
    long walBytes = file.walBytes();
    if (walBytes >= warnAtWalBytes) {
      warnAtWalBytes = 2 * walBytes;
      warnings.accept(
          new Warning(
              Warning.Kind.WAL_GROWING,
              "The write-ahead log has grown to "
                  + (walBytes >> 20)
                  + " MiB, because a long read keeps it from being emptied",
              null));
    }
  }

  /** Warns below the threshold, and again each time that the room left has halved. */
  private void checkDisk() {
    File database = file.path().toFile();
    long free = database.getUsableSpace();
    if (free >= 2 * LOW_DISK_BYTES) {
      warnBelowFreeBytes = LOW_DISK_BYTES;
    } else if (free / 4 > warnBelowFreeBytes) {
      warnBelowFreeBytes = free / 2;
    } else if (free < warnBelowFreeBytes && database.getTotalSpace() > 0) {
      warnBelowFreeBytes = free / 2;
      warnings.accept(
          new Warning(
              Warning.Kind.LOW_DISK,
              "The disk that holds "
                  + database
                  + " has only "
                  + (free < 10 << 20 ? (free >> 10) + " KiB" : (free >> 20) + " MiB")
                  + " free; saving pauses when it is full",
              null));
    }
  }
}
