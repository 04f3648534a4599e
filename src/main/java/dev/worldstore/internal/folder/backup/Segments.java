package dev.worldstore.internal.folder.backup;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.maintenance.JournalWalk;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies a world's journal into its slot's segments. The caller holds the slot's lock. */
public final class Segments {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");

  /** A backlog is copied in pieces of about this size, so that each read is short. */
  private static final long PIECE_BYTES = 4 << 20;

  private final SlotFolder folder;

  /** The end of the segments, if that is known to be in the world's past. */
  private @Nullable Mark tip;

  private long editBytes;

  public Segments(SlotFolder folder) {
    this.folder = folder;
  }

  /**
   * Makes the segments end where a closed world does, after it has been taken back. If that fails,
   * the next opening does it.
   *
   * @param sameTimeline whether the world's past is the one that the segments began with
   */
  public static void follow(SlotFolder folder, boolean sameTimeline) {
    try {
      if (SegmentList.of(folder).live().isEmpty()) {
        return;
      }
      List<BackupFile> bases = new Backups(folder, Clock.systemUTC()).bases();
      long backedUp = bases.isEmpty() ? 0 : bases.get(0).revision();
      Segments segments = new Segments(folder);
      List<SegmentList.Live> before = SegmentList.of(folder).live();
      boolean goesOn = SqliteStorage.inspect(folder.database(), db -> segments.findTip(db) != null);
      boolean done = false;
      while (!done) {
        done = SqliteStorage.inspect(folder.database(), db -> segments.extend(db, backedUp));
      }
      if (!sameTimeline && !goesOn) {
        before.forEach(segment -> Folders.discard(folder.segment(segment.name())));
      }
    } catch (WorldStoreException e) {
      LOG.warn("The segments of {} were left as they are: {}", folder.path(), e.getMessage());
    }
  }

  /**
   * Returns a closed world's revision, or 0 if its segments show that it is another copy's file.
   */
  public static long sharedRevision(SlotFolder folder, StorageReader db) {
    Head head = db.head();
    try {
      Mark end = lastMark(folder);
      boolean differs =
          end != null
              && end.revision() >= head.redoFloor()
              && end.revision() <= head.revision()
              && !hasPassed(db, end);
      return differs ? 0 : head.revision();
    } catch (WorldStoreException e) {
      LOG.debug("The segments of {} tell nothing: {}", folder.path(), e.getMessage());
      return head.revision();
    }
  }

  /** Makes the next copy check that the world still follows from the segments. */
  public void forgetTip() {
    tip = null;
  }

  /** Returns the size of the edits that have been copied. */
  public long editBytes() {
    return editBytes;
  }

  /** Returns the revision up to which the journal is known to be copied. */
  public long copiedRevision() {
    return tip == null ? 0 : tip.revision();
  }

  /**
   * Writes the next segment, if there is anything to copy, and returns whether that was the last.
   *
   * @param backedUp where to begin if the world does not follow from the segments
   */
  public boolean extend(StorageReader db, long backedUp) {
    Head head = db.head();
    Mark known = tip != null ? tip : findTip(db);
    if (head.mark().equals(known)) {
      tip = known;
      return true;
    }
    boolean goesOn =
        known != null && known.revision() >= head.redoFloor() && known.revision() < head.revision();
    Mark from = goesOn && known != null ? known : start(db, head, backedUp);
    Mark to = from.equals(head.mark()) ? from : pieceEnd(db, head, from);
    long number = SegmentList.of(folder).lastNumber() + 1;
    // A segment with no changes only serves to say that the earlier ones no longer lead here.
    if (number > 1 || !from.equals(to)) {
      write(
          folder,
          new SegmentName(number, number, from.revision(), to.revision()),
          from,
          to,
          out -> copyRows(db, from.revision() + 1, to.revision(), out));
    }
    tip = to;
    return to.equals(head.mark());
  }

  private void copyRows(StorageReader db, long first, long last, BiConsumer<Log, Segment> out) {
    if (first <= last) {
      for (Log log : SegmentFile.LOGS) {
        JournalReader.forEachSegment(
            db,
            log,
            first,
            last,
            row -> {
              editBytes += log == Log.EDITS ? row.data().length : 0;
              out.accept(log, row);
            });
      }
    }
  }

  /** Returns the end of the last sound segment, if the world has passed through it. */
  private @Nullable Mark findTip(StorageReader db) {
    Mark end = lastMark(folder);
    try {
      return end != null && hasPassed(db, end) ? end : null;
    } catch (WorldStoreException.Damaged e) {
      LOG.warn("The journal of {} cannot be read: {}", folder.path(), e.getMessage());
      return null;
    }
  }

  private static @Nullable Mark lastMark(SlotFolder folder) {
    List<SegmentList.Live> live = SegmentList.of(folder).live();
    for (int i = live.size() - 1; i >= 0 && !live.get(i).isCut(); i--) {
      try (SegmentFile file = SegmentFile.open(folder, live.get(i).name())) {
        return file.to();
      } catch (WorldStoreException.Damaged e) {
        LOG.warn("Passing over a segment of {}: {}", folder.path(), e.getMessage());
      }
    }
    return null;
  }

  /** Returns whether a world's own journal shows that a mark is in its past. */
  public static boolean hasPassed(StorageReader db, Mark mark) {
    Head head = db.head();
    return mark.revision() >= head.redoFloor()
        && mark.revision() <= head.revision()
        && JournalReader.ofChain(db.blockNames()).markAt(db, mark.revision()).equals(mark);
  }

  /** Returns where the redo begins or, if there is much, the last stored mark up to a revision. */
  private static Mark start(StorageReader db, Head head, long revision) {
    Mark first = JournalWalk.start(db, head);
    if (revision <= first.revision()
        || revision > head.revision()
        || pieceEnd(db, head, first).equals(head.mark())) {
      return first;
    }
    return revision == head.revision()
        ? head.mark()
        : JournalReader.changesAt(db, revision + 1).before();
  }

  /** A piece ends with a row of changes, because only there can a replay check the chain. */
  private static Mark pieceEnd(StorageReader db, Head head, Mark from) {
    long end = head.revision();
    for (Log log : List.of(Log.EDITS, Log.REDO)) {
      long bytes = 0;
      for (SegmentInfo row :
          db.segmentInfos(log, Segment.firstId(from.revision() + 1), Segment.lastId(end))) {
        bytes += row.bytes();
        end = bytes >= PIECE_BYTES ? Math.min(end, row.lastRevision()) : end;
      }
    }
    end = end == head.revision() ? end : JournalReader.changesAt(db, end).lastRevision();
    return end == head.revision() ? head.mark() : JournalReader.changesAt(db, end + 1).before();
  }

  /** Adds a segment durably, whole or not at all. */
  private static void write(
      SlotFolder folder,
      SegmentName name,
      Mark from,
      Mark to,
      Consumer<BiConsumer<Log, Segment>> rows) {
    Path draft = folder.segments().resolve(".draft");
    try {
      Folders.create(folder.segments());
      Files.deleteIfExists(draft);
      SegmentFile.write(draft, from, to, rows);
      Folders.move(draft, folder.segment(name));
    } catch (IOException e) {
      throw Folders.failure("A segment cannot be written", folder.segments(), e);
    } finally {
      Folders.discard(draft);
    }
  }
}
