package dev.worldstore.internal.journal;

import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The full segments of a large batch's edits. Another thread may pack them while the writer goes on
 * resolving; the writer packs what that thread has not reached, and writes them all, in order.
 */
final class EditParts {
  private static final int MOST_WAITING = 8;

  /** A segment, and its entries in the history index. */
  record Packed(Segment segment, List<CellRow> index) {
    void write(StorageWriter db) {
      db.putSegment(Log.EDITS, segment);
      db.indexSegment(segment.id(), index);
    }
  }

  private static final class Part {
    final EditLog log;
    final Supplier<Packed> packer;
    volatile @Nullable Packed packed;

    Part(EditLog log, Supplier<Packed> packer) {
      this.log = log;
      this.packer = packer;
    }

    synchronized Packed pack() {
      Packed known = packed;
      if (known == null) {
        known = packer.get();
        packed = known;
      }
      return known;
    }

    void packAhead() {
      try {
        pack();
      } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
        // The writer tries again, and reports it.
      }
    }
  }

  private final StorageWriter db;
  private final Executor helper;
  private final Deque<Part> waiting = new ArrayDeque<>();

  EditParts(StorageWriter db, Executor helper) {
    this.db = db;
    this.helper = helper;
  }

  /** Takes over a log and what packs it, and returns an empty log to go on in. */
  EditLog add(EditLog log, Supplier<Packed> packer) {
    Part part = new Part(log, packer);
    waiting.add(part);
    try {
      helper.execute(part::packAhead);
    } catch (RejectedExecutionException busy) {
      // Then the writer packs it.
    }
    if (waiting.size() > MOST_WAITING || waiting.element().packed != null) {
      return writeOldest();
    }
    return new EditLog(EditLog.SEGMENT_RUNS);
  }

  void finish() {
    while (!waiting.isEmpty()) {
      writeOldest();
    }
  }

  private EditLog writeOldest() {
    Part part = waiting.remove();
    part.pack().write(db);
    part.log.clear();
    return part.log;
  }
}
