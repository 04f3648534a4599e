package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the rows of the edit log that a selection needs, and reads its runs from them. */
final class Scan {
  /** So few rows are decoded sooner than times and actors could narrow them down. */
  private static final int FEW_ROWS = 16;

  private final StampCache stamps;

  // The rows of a batch share one range of revisions, which can be half a million long.
  private @Nullable Selection lastChecked;
  private boolean lastMatched;

  Scan() {
    this(new StampCache());
  }

  Scan(StampCache stamps) {
    this.stamps = stamps;
  }

  /** Returns the ids of the rows that may hold selected edits, in order. */
  static List<Long> segments(StorageReader db, Selection selection) {
    List<Box> boxes = selection.boxes();
    SortedSet<Long> ids = new TreeSet<>();
    if (boxes == null) {
      for (Selection part : byTimeAndActor(db, selection)) {
        db.segmentInfos(Log.EDITS, fromId(db, part), toId(part)).forEach(row -> ids.add(row.id()));
      }
    } else if (selection.first() <= selection.last()) {
      long fromId = fromId(db, selection);
      NavigableSet<Long> inBoxes = new TreeSet<>();
      boxes.forEach(box -> inBoxes.addAll(db.indexedSegments(box, fromId, toId(selection))));
      if (!selection.needsStamps() || inBoxes.size() <= FEW_ROWS) {
        return List.copyOf(inBoxes);
      }
      for (Selection part : byTimeAndActor(db, selection)) {
        ids.addAll(inBoxes.subSet(fromId(db, part), true, toId(part), true));
      }
    }
    return List.copyOf(ids);
  }

  /** Returns the parts of a selection that its times and actors leave, none of them empty. */
  private static List<Selection> byTimeAndActor(StorageReader db, Selection selection) {
    Selection timed = selection.hasTimes() ? byTime(db, selection) : selection;
    List<Selection> parts = timed.actors().isEmpty() ? List.of(timed) : Actors.partsOf(db, timed);
    return parts.stream().filter(part -> part.first() <= part.last()).toList();
  }

  private static long fromId(StorageReader db, Selection selection) {
    return selection.first() <= 1 ? 0 : firstId(db, Log.EDITS, selection.first());
  }

  private static long toId(Selection selection) {
    return Segment.lastId(selection.last());
  }

  /** Returns the id from which a log's rows may hold a revision or a later one. */
  static long firstId(StorageReader db, Log log, long revision) {
    Segment start = db.segmentAtOrBefore(log, Segment.lastId(revision));
    boolean holdsIt = start != null && start.lastRevision() >= revision;
    return Segment.firstId(start != null && holdsIt ? start.firstRevision() : revision);
  }

  /** Narrows a selection to the revisions that may lie within its times. */
  static Selection byTime(StorageReader db, Selection selection) {
    long first = Long.MAX_VALUE;
    long last = 0;
    for (SegmentInfo row : db.segmentInfos(Log.CHANGES, 0, Long.MAX_VALUE)) {
      if (row.maxTime() >= selection.since() && row.minTime() <= selection.until()) {
        first = Math.min(first, row.firstRevision());
        last = row.lastRevision();
      }
    }
    return selection.within(first, last);
  }

  /** Reads a row's selected runs in a transaction of its own. */
  Runs read(WorldReader reader, long id, Selection selection) {
    try (StorageReader db = reader.begin()) {
      return read(db, id, selection);
    }
  }

  /** As {@link #select}, with the time and actor of each run. */
  Runs read(StorageReader db, long id, Selection selection) {
    Selected found = select(db, id, selection);
    List<ChangeLog.Stamp> all = new ArrayList<>(found.log.size());
    for (int run = 0; run < found.log.size(); run++) {
      all.add(stamps.of(db, found.log.revision(run)));
    }
    return new Runs(found.log, all, found.ofFormat1);
  }

  /** Runs from one row, and whether that was written in format 1. */
  record Selected(EditLog log, boolean ofFormat1) {}

  /**
   * Returns a row's selected runs, cut to the boxes; those that are no longer kept are left out.
   */
  Selected select(StorageReader db, long id, Selection asked) {
    long floor = db.head().historyFloor();
    List<Segment> found = db.segments(Log.EDITS, id, id, 1);
    if (found.isEmpty()) {
      if (Segment.revisionOf(id) > floor) {
        throw new WorldStoreException.Damaged(
            "The journal lacks edits from revision " + Segment.revisionOf(id));
      }
      return new Selected(new EditLog(), false);
    }
    Segment segment = found.get(0);
    Selection selection =
        asked.within(Math.max(floor + 1, segment.firstRevision()), segment.lastRevision());
    if (!selection.equals(lastChecked)) {
      lastMatched = anyChangeMatches(db, selection);
      lastChecked = selection;
    }
    if (!lastMatched) {
      return new Selected(new EditLog(), false);
    }
    EditLog saved = EditLog.of(segment);
    EditLog log = saved.knowsGround() ? saved : overTodaysChunks(db, saved, segment, selection);
    return new Selected(
        selection.hasAllOf(segment) ? log : selected(db, log, selection), !saved.knowsGround());
  }

  private EditLog selected(StorageReader db, EditLog log, Selection selection) {
    EditLog runs = new EditLog();
    Box part = null;
    for (int run = 0; run < log.size(); run++) {
      if (run == 0 || !log.chunk(run).equals(log.chunk(run - 1))) {
        part = selection.partOf(log.chunk(run));
      }
      if (part != null && selection.matches(log, run)) {
        addPart(db, selection, part, log, run, runs);
      }
    }
    return runs;
  }

  /**
   * Checks the actors and times before a row is decoded. With a box it is quicker to decode first,
   * since few runs are left to check.
   */
  private boolean anyChangeMatches(StorageReader db, Selection selection) {
    boolean skip = selection.boxes() != null || !selection.needsStamps();
    for (long revision = selection.first(); revision <= selection.last(); revision++) {
      if (skip || selection.matches(stamps.of(db, revision))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Gives a row of format 1 the ground that it lacks, from the chunks that have not been stored
   * again since the row was saved.
   */
  private static EditLog overTodaysChunks(
      StorageReader db, EditLog saved, Segment segment, Selection selection) {
    if (db.head().counts().storedChunks() == 0) {
      return saved;
    }
    EditLog log = new EditLog();
    BlockCube ground = null;
    for (int run = 0; run < saved.size(); run++) {
      ChunkPos chunk = saved.chunk(run);
      if (run == 0 || !chunk.equals(saved.chunk(run - 1))) {
        ChunkData stored =
            selection.partOf(chunk) == null ? ChunkData.NONE : db.chunks(List.of(chunk)).get(0);
        ground = stored.savedAt() <= segment.maxTime() / 1000 ? stored.blocks() : null;
      }
      if (ground == null || (saved.oldBlock(run) != 0 && saved.newBlock(run) != 0)) {
        log.add(saved, run);
        continue;
      }
      int end = saved.cell(run) + saved.length(run);
      for (int start = saved.cell(run), cell = start + 1; cell <= end; cell++) {
        if (cell == end || ground.blockAt(cell) != ground.blockAt(start)) {
          log.add(saved, run, start, cell - start, ground.blockAt(start));
          start = cell;
        }
      }
    }
    return log;
  }

  private void addPart(
      StorageReader db, Selection selection, Box part, EditLog log, int run, EditLog runs) {
    ChunkPos chunk = log.chunk(run);
    int end = log.cell(run) + log.length(run);
    for (int cell = log.cell(run); cell < end; cell++) {
      int start = cell;
      if (selection.boxes() == null) {
        cell = end;
      }
      while (cell < end
          && part.contains(Cells.x(chunk, cell), Cells.y(chunk, cell), Cells.z(chunk, cell))) {
        cell++;
      }
      if (cell > start) {
        if (selection.needsStamps() && !selection.matches(stamps.of(db, log.revision(run)))) {
          return;
        }
        runs.add(log, run, start, cell - start, log.ground(run));
      }
    }
  }
}
