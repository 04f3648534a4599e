package dev.worldstore.internal.folder.backup;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.SegmentList.Live;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.util.Folders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps a slot's segments few, and within their budget. The caller holds the slot's lock. */
public final class SegmentUpkeep {
  private static final long BASE_BUDGET_BYTES = 32 << 20;
  private static final int BUDGET_PER_BACKUP = 8;

  /** Changes that no backup holds yet may take this many budgets, and the world's own size. */
  private static final int MOST_BUDGETS = 3;

  /** A segment is merged no further once it takes this part of the budget. */
  private static final int FULL_SEGMENTS = 32;

  /** This many small segments of one level become one of the next. */
  private static final int MERGED_AT_ONCE = 8;

  private final SlotFolder folder;

  /** The segments up to this number could not be merged with those after them. */
  private long unmergeable;

  public SegmentUpkeep(SlotFolder folder) {
    this.folder = folder;
  }

  /** Returns what the segments may take, given the newest backup. */
  public static long budget(@Nullable BackupFile newest) {
    return BASE_BUDGET_BYTES + (newest == null ? 0 : BUDGET_PER_BACKUP * newest.bytes());
  }

  /** Merges and deletes segments, and returns those that are left. */
  public SegmentList run(@Nullable BackupFile newest) {
    long budget = budget(newest);
    SegmentList list = SegmentList.of(folder);
    for (List<Live> due = dueToMerge(list.live(), budget / FULL_SEGMENTS);
        due.size() > 1;
        due = dueToMerge(list.live(), budget / FULL_SEGMENTS)) {
      merge(due);
      list = SegmentList.of(folder);
    }
    List<SegmentName> unwanted = new ArrayList<>(list.dead());
    long limit = MOST_BUDGETS * budget + folder.database().path().toFile().length();
    unwanted.addAll(expired(list, newest == null ? 0 : newest.revision(), budget, limit));
    unwanted.forEach(name -> Folders.discard(folder.segment(name)));
    return unwanted.isEmpty() ? list : SegmentList.of(folder);
  }

  /**
   * Returns the oldest segments that a backup holds, down to the budget. While backups fail that is
   * not enough, and the middle goes: the start still leads on from the last backup, and the end
   * will lead on from the next.
   */
  static List<SegmentName> expired(SegmentList list, long backedUp, long budget, long limit) {
    List<SegmentName> expired = new ArrayList<>();
    long total = list.bytesAfter(-1);
    long kept = 0;
    for (Live segment : list.live().subList(0, Math.max(0, list.live().size() - 1))) {
      if (segment.upTo() <= backedUp ? total > budget : total > limit && kept >= budget) {
        expired.add(segment.name());
        total -= segment.bytes();
      } else {
        kept += segment.bytes();
      }
    }
    return expired;
  }

  /** Returns the last segments if they add up to a full one, or are enough of one level. */
  private List<Live> dueToMerge(List<Live> live, long fullBytes) {
    int start = Math.max(0, live.size() - 1);
    while (start > 0
        && live.get(start - 1).name().to() == live.get(start).name().from()
        && live.get(start - 1).name().last() > unmergeable
        && live.get(start - 1).bytes() < fullBytes) {
      start--;
    }
    List<Live> small = live.subList(start, live.size());
    if (small.stream().mapToLong(Live::bytes).sum() >= fullBytes) {
      return small;
    }
    List<Live> last = small.subList(Math.max(0, small.size() - MERGED_AT_ONCE), small.size());
    return last.size() == MERGED_AT_ONCE && level(last.get(0)) <= level(last.get(last.size() - 1))
        ? last
        : List.of();
  }

  private static int level(Live segment) {
    int level = 0;
    for (long count = segment.name().last() - segment.name().first() + 1;
        count >= MERGED_AT_ONCE;
        count /= MERGED_AT_ONCE) {
      level++;
    }
    return level;
  }

  private void merge(List<Live> parts) {
    SegmentName first = parts.get(0).name();
    SegmentName last = parts.get(parts.size() - 1).name();
    List<SegmentFile> files = new ArrayList<>();
    try {
      parts.forEach(part -> files.add(SegmentFile.open(folder, part.name())));
      Segments.write(
          folder,
          new SegmentName(first.first(), last.last(), first.from(), last.to()),
          files.get(0).from(),
          files.get(files.size() - 1).to(),
          out -> {
            for (Log log : SegmentFile.LOGS) {
              newestRows(files, log).values().forEach(row -> out.accept(log, row.read()));
            }
          });
    } catch (WorldStoreException.Damaged e) {
      LoggerFactory.getLogger("dev.worldstore")
          .info("Segments of {} stay apart: {}", folder.path(), e.getMessage());
      unmergeable = parts.get(parts.size() - 2).name().last();
    } finally {
      files.forEach(SegmentFile::close);
    }
  }

  /** The writer extends a log's last row, so a later file may have a longer version of it. */
  private static Map<Long, SegmentFile.Place> newestRows(List<SegmentFile> files, Log log) {
    NavigableMap<Long, SegmentFile.Place> rows = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      NavigableMap<Long, SegmentFile.Place> more = files.get(i).places(log);
      boolean fits = i == 0 || files.get(i - 1).to().equals(files.get(i).from());
      if (!more.isEmpty()) {
        rows.tailMap(more.firstKey(), true).clear();
        // A rebuilt world has the same changes in other rows, which must not be mixed.
        fits &=
            rows.isEmpty()
                || rows.lastEntry().getValue().lastRevision() < Segment.revisionOf(more.firstKey());
        rows.putAll(more);
      }
      if (!fits) {
        throw new WorldStoreException.Damaged("The world was rebuilt between them");
      }
    }
    return rows;
  }
}
