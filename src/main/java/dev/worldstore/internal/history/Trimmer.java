package dev.worldstore.internal.history;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Retention;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.journal.CellRows;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.journal.RecordLog;
import dev.worldstore.internal.storage.ActorSpan;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Trims the journal, a while after a batch is saved, so an idle world costs nothing.
 *
 * <p>A pass first raises the floors in the head, and then deletes the rows below them in small
 * transactions between batches. No reader looks below a floor, so a pass may stop anywhere.
 */
public final class Trimmer {
  /** How much redo stays for replicas to catch up from, once it has been copied. */
  static final long REDO_BYTES = 16 << 20;

  /** A pass is due early once batches of this size in the queue have been saved. */
  private static final long BYTES_A_PASS = 4 << 20;

  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final long SHORTEST_GAP_NANOS = SECONDS.toNanos(5);
  private static final long LONGEST_GAP_NANOS = SECONDS.toNanos(120);
  private static final int GAP_PER_SURVEY = 500;

  private static final int EARLY_GAP_PER_SURVEY = 20;

  /** A transaction ends at this many pages freed and index rows deleted. */
  private static final long WORK_A_TASK = 2048;

  private final String slot;
  private final WorldReader reader;
  private final Writer writer;
  private final Settings settings;
  private final InstantSource clock;
  private final LongSupplier redoNeededAfter;
  private final Runnable copyRedo;
  private final Task passes = new Task(Threads.MAINTENANCE, this::runInBackground);
  private volatile long gapNanos = SHORTEST_GAP_NANOS;
  private volatile long earlyGapNanos;
  private final AtomicLong savedBytes = new AtomicLong();
  private volatile boolean started;

  /**
   * {@code redoNeededAfter} gives the revision after which the journal has yet to be copied, and
   * {@code copyRedo} copies it at once.
   */
  public Trimmer(
      String slot,
      WorldReader reader,
      Writer writer,
      Settings settings,
      InstantSource clock,
      LongSupplier redoNeededAfter,
      Runnable copyRedo) {
    this.slot = slot;
    this.reader = reader;
    this.writer = writer;
    this.settings = settings;
    this.clock = clock;
    this.redoNeededAfter = redoNeededAfter;
    this.copyRedo = copyRedo;
  }

  /** Saves the retention that a writable world was opened with, and keeps to it from now on. */
  public void start(Metadata metadata) {
    started = true;
    Retention given = settings.retention();
    if (given != null && !given.text().equals(metadata.get(Retention.KEY))) {
      metadata.apply(new Effect.Meta(Retention.KEY, given.text()));
      writer
          .update(
              (db, head) -> {
                db.putMeta(Retention.KEY, given.text());
                return head;
              })
          .exceptionally(
              e -> {
                LOG.warn("World {}: the retention was not saved: {}", slot, e.getMessage());
                return reader.head();
              });
    }
  }

  /** Schedules a pass, unless one is already pending. */
  public void batchSaved(long bytes) {
    if (started) {
      boolean early = savedBytes.addAndGet(bytes) >= BYTES_A_PASS;
      passes.runWithin(Duration.ofNanos(early ? earlyGapNanos : gapNanos));
    }
  }

  public void stop() {
    passes.stop();
  }

  /**
   * Flushes, trims as the background would, and returns when that is done.
   *
   * @param dropCopiedRedo whether to drop all redo that has been copied, so that a replica that is
   *     behind must be sent the state
   */
  public void trimNow(boolean dropCopiedRedo) {
    reader.beginFlushed().close();
    copyRedo.run();
    trim(dropCopiedRedo ? 0 : REDO_BYTES);
  }

  /** Returns the retention of the options, or else the one that the world remembers. */
  Retention retention(StorageReader db) {
    Retention given = settings.retention();
    return given != null ? given : Retention.parse(db.meta().get(Retention.KEY));
  }

  private void runInBackground() {
    savedBytes.set(0);
    try {
      trim(REDO_BYTES);
    } catch (RuntimeException e) {
      gapNanos = LONGEST_GAP_NANOS;
      earlyGapNanos = SHORTEST_GAP_NANOS;
      if (!passes.isStopped()) {
        LOG.warn("World {}: the journal could not be trimmed: {}", slot, e.getMessage());
      }
    }
  }

  private void trim(long redoBytes) {
    long start = System.nanoTime();
    JournalSurvey survey;
    Retention retention;
    Head seen;
    try (StorageReader db = reader.begin()) {
      seen = db.head();
      survey = new JournalSurvey(db);
      retention = retention(db);
    }
    long spent = System.nanoTime() - start;
    long gap = GAP_PER_SURVEY * spent;
    earlyGapNanos = Math.min(LONGEST_GAP_NANOS, EARLY_GAP_PER_SURVEY * spent);
    gapNanos = Math.max(SHORTEST_GAP_NANOS, Math.min(LONGEST_GAP_NANOS, gap));

    long maxAge = NANOSECONDS.toMillis(Limits.nanos(retention.maxAge()));
    long history =
        Math.max(
            survey.floorForAge(clock.millis(), maxAge),
            survey.floorForSize(JournalSurvey.HISTORY, retention.maxBytes()));
    // With history off, its rows are there for redo alone.
    boolean full = settings.journal() == JournalWriter.Mode.FULL;
    List<Log> redoLogs = full ? List.of(Log.REDO) : JournalSurvey.ALL;
    long redo = redoBytes == 0 ? seen.revision() : survey.floorForSize(redoLogs, redoBytes);

    long keep = redoNeededAfter.getAsLong();
    boolean rises =
        Math.min(history, keep) > seen.historyFloor() || Math.min(redo, keep) > seen.redoFloor();
    Head head = rises ? update((db, now) -> raised(db, now, history, redo)) : seen;
    for (Log log : JournalSurvey.ALL) {
      deleteBelow(log, floorOf(log, head), survey);
    }
  }

  /** Redo needs the edits too, so its floor rises with the history's. */
  private Head raised(StorageReader db, Head head, long history, long redo) {
    long keep = redoNeededAfter.getAsLong();
    long historyFloor = boundary(db, Math.min(keep, history));
    long redoFloor = Math.max(historyFloor, boundary(db, Math.min(keep, redo)));
    return head.withFloors(
        Math.max(head.historyFloor(), historyFloor), Math.max(head.redoFloor(), redoFloor));
  }

  /** Rounds down to the end of a row of changes, since the chain is saved only there. */
  private static long boundary(StorageReader db, long revision) {
    Segment row = db.segmentAtOrBefore(Log.CHANGES, Segment.lastId(Math.max(0, revision)));
    if (row == null) {
      return 0;
    }
    return row.lastRevision() <= revision ? row.lastRevision() : row.firstRevision() - 1;
  }

  private static long floorOf(Log log, Head head) {
    return switch (log) {
      case REDO -> head.redoFloor();
      case DISPLACED, ITEMS, VERSIONS -> head.historyFloor();
      default -> Math.min(head.redoFloor(), head.historyFloor());
    };
  }

  private void deleteBelow(Log log, long floor, JournalSurvey survey) {
    Deque<Long> ids = new ArrayDeque<>();
    survey.rows(log).stream()
        .filter(row -> row.lastRevision() <= floor)
        .forEach(row -> ids.add(row.id()));
    while (!ids.isEmpty() && !passes.isStopped()) {
      update(
          (db, head) -> {
            for (long work = 0; work < WORK_A_TASK && !ids.isEmpty(); ) {
              work += delete(db, log, ids.removeFirst(), floor);
            }
            return head;
          });
    }
  }

  /** Deletes a row, unless a batch has been merged into it since; returns the work done. */
  private static long delete(StorageWriter db, Log log, long id, long floor) {
    long work = 1;
    for (SegmentInfo row : db.segmentInfos(log, id, id)) {
      if (row.lastRevision() <= floor) {
        work +=
            row.bytes() / 4096
                + (log == Log.EDITS ? unindex(db, id) : RecordLog.unindex(db, log, id));
        db.deleteSegment(log, id);
        if (log == Log.CHANGES) {
          db.unindexActorsBefore(ActorSpan.spanOf(row.lastRevision()));
        }
      }
    }
    return work;
  }

  private static long unindex(StorageWriter db, long id) {
    Set<HistoryCell> cells;
    try {
      cells = CellRows.cells(EditLog.of(db.segments(Log.EDITS, id, id, 1).get(0)));
    } catch (WorldStoreException.Damaged e) {
      db.unindexSegment(id, null);
      return WORK_A_TASK;
    }
    db.unindexSegment(id, cells);
    return cells.size() + WORK_A_TASK / 32;
  }

  private Head update(BiFunction<StorageWriter, Head, Head> task) {
    return Threads.join(writer.update(task));
  }
}
