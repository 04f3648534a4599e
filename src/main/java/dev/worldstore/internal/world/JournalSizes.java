package dev.worldstore.internal.world;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.OptionalLong;
import org.slf4j.LoggerFactory;

/** Measures the journal in the background, and only while somebody asks for its size. */
final class JournalSizes {
  private static final long SHORTEST_PAUSE_NANOS = Duration.ofSeconds(5).toNanos();

  /** However large the journal, measuring it takes a hundredth of a thread. */
  private static final int PAUSE_PER_WORK = 100;

  /** The result of one measurement. */
  record Figures(OptionalLong journalBytes, OptionalLong historyBytes) {
    static final Figures UNKNOWN = new Figures(OptionalLong.empty(), OptionalLong.empty());
  }

  private final WorldReader reader;
  private final Task surveys = new Task(Threads.MAINTENANCE, this::survey);
  private volatile Figures figures = Figures.UNKNOWN;
  private volatile Deadline next = Deadline.after(Duration.ZERO);

  JournalSizes(WorldReader reader) {
    this.reader = reader;
  }

  /** Returns the last figures at once, and asks for new ones if they are old. */
  Figures latest() {
    if (next.hasPassed()) {
      surveys.runNow();
    }
    return figures;
  }

  void stop(Deadline deadline) {
    surveys.stop(deadline);
  }

  private void survey() {
    if (!next.hasPassed()) {
      return;
    }
    long start = System.nanoTime();
    try {
      figures = measure();
    } catch (WorldStoreException | IllegalStateException failedOrClosed) {
      figures = Figures.UNKNOWN;
      LoggerFactory.getLogger("dev.worldstore").debug("Sizes cannot be measured", failedOrClosed);
    }
    long pause = Math.max(SHORTEST_PAUSE_NANOS, PAUSE_PER_WORK * (System.nanoTime() - start));
    next = Deadline.after(Duration.ofNanos(pause));
  }

  private Figures measure() {
    try (StorageReader db = reader.begin()) {
      long history = bytes(db, Log.CHANGES) + bytes(db, Log.EDITS) + bytes(db, Log.DISPLACED);
      return new Figures(OptionalLong.of(history + bytes(db, Log.REDO)), OptionalLong.of(history));
    }
  }

  private static long bytes(StorageReader db, Log log) {
    return db.segmentInfos(log, 0, Long.MAX_VALUE).stream().mapToLong(SegmentInfo::bytes).sum();
  }
}
