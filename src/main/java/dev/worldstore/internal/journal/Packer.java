package dev.worldstore.internal.journal;

import dev.worldstore.internal.storage.CellRow;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The full segments of a large batch. Another thread may pack them while the writer goes on; the
 * writer packs what that thread has not reached, and writes them all, in order.
 */
final class Packer {
  private static final int MOST_WAITING = 16;

  /** A segment, and its rows in the history index. */
  record Packed(Log log, Segment segment, List<CellRow> index) {
    void write(StorageWriter db) {
      db.putSegment(log, segment);
      db.indexSegment(segment.id(), index);
    }
  }

  private static final class Part {
    final Supplier<Packed> packing;
    final Runnable whenWritten;
    volatile @Nullable Packed packed;

    Part(Supplier<Packed> packing, Runnable whenWritten) {
      this.packing = packing;
      this.whenWritten = whenWritten;
    }

    synchronized Packed pack() {
      Packed known = packed;
      if (known == null) {
        known = packing.get();
        packed = known;
      }
      return known;
    }
  }

  private final StorageWriter db;
  private final Executor encoder;
  private final Deque<Part> waiting = new ArrayDeque<>();

  Packer(StorageWriter db, Executor encoder) {
    this.db = db;
    this.encoder = encoder;
  }

  /** Takes a segment to pack. What that reads must stay as it is until {@code whenWritten} runs. */
  void add(Supplier<Packed> packing, Runnable whenWritten) {
    Part part = new Part(packing, whenWritten);
    waiting.add(part);
    encoder.execute(part::pack);
    keepUp();
    if (waiting.size() > MOST_WAITING) {
      writeOldest();
    }
  }

  /**
   * Writes the segments that are packed, and packs one itself if the other thread is far behind.
   */
  private void keepUp() {
    if (waiting.size() > MOST_WAITING / 2) {
      // The newest, because the other thread is at the oldest and would be waited for.
      waiting.getLast().pack();
    }
    while (!waiting.isEmpty() && waiting.element().packed != null) {
      writeOldest();
    }
  }

  void finish() {
    while (!waiting.isEmpty()) {
      writeOldest();
    }
  }

  private void writeOldest() {
    Part part = waiting.remove();
    part.pack().write(db);
    part.whenWritten.run();
  }
}
