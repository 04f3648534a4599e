package dev.worldstore.internal.folder.backup;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.SegmentList.Live;
import dev.worldstore.internal.util.Folders;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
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

  /** After a merge has failed, as for lack of room, this many segments pass before the next. */
  private static final int PAUSE_SEGMENTS = 64;

  /** New segments may wait while this much is merged or uploaded. */
  public static final long SMALL_BYTES = 2 << 20;

  private final SlotFolder folder;
  private final AtomicReference<@Nullable SegmentMerge> large = new AtomicReference<>();
  private long pausedUpTo;

  /** The segments up to this number could not be merged with those after them. */
  private long unmergeable;

  public SegmentUpkeep(SlotFolder folder) {
    this.folder = folder;
  }

  /** Returns what the segments may take, given the newest backup. */
  public static long budget(@Nullable BackupFile newest) {
    return BASE_BUDGET_BYTES + (newest == null ? 0 : BUDGET_PER_BACKUP * newest.bytes());
  }

  /** Deletes what a crash has left. */
  public void start() {
    SegmentMerge.discardDrafts(folder);
  }

  /**
   * Deletes and merges segments, and returns those that are left. A large merge is left to {@link
   * #writeLargeMerge}, and a later run moves it in.
   */
  public SegmentList run(@Nullable BackupFile newest) {
    finishLargeMerge();
    SegmentList list = expire(newest);
    long fullBytes = budget(newest) / FULL_SEGMENTS;
    for (List<Live> due = dueToMerge(list.live(), fullBytes);
        due.size() > 1 && list.lastNumber() > pausedUpTo;
        due = dueToMerge(list.live(), fullBytes)) {
      SegmentMerge merge = new SegmentMerge(folder, due);
      if (merge.bytes() > SMALL_BYTES) {
        large.compareAndSet(null, merge);
        break;
      }
      merge.write(() -> false);
      finish(merge);
      list = expire(newest);
    }
    return list;
  }

  public boolean hasLargeMerge() {
    return large.get() != null;
  }

  /** Does the long part of a large merge, if one waits. It may run beside the other methods. */
  public void writeLargeMerge(BooleanSupplier cancelled) {
    SegmentMerge merge = large.get();
    if (merge != null && !merge.hasEnded()) {
      merge.write(cancelled);
    }
  }

  /** Moves in a large merge that has been written, unless its parts have been cut or deleted. */
  public void finishLargeMerge() {
    SegmentMerge merge = large.get();
    if (merge != null && merge.hasEnded()) {
      large.set(null);
      if (SegmentList.of(folder).live().containsAll(merge.parts())) {
        finish(merge);
        SegmentList.of(folder).dead().forEach(name -> Folders.discard(folder.segment(name)));
      } else {
        merge.discard();
      }
    }
  }

  private SegmentList expire(@Nullable BackupFile newest) {
    long budget = budget(newest);
    SegmentList list = SegmentList.of(folder);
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
    SegmentMerge underWay = large.get();
    long taken = Math.max(unmergeable, underWay == null ? 0 : underWay.name().last());
    int start = Math.max(0, live.size() - 1);
    while (start > 0
        && live.get(start - 1).name().to() == live.get(start).name().from()
        && live.get(start - 1).name().last() > taken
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

  /** A merge only saves files, so one that fails stops nothing else. */
  private void finish(SegmentMerge merge) {
    try {
      merge.moveIn();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .info("Segments of {} stay apart: {}", folder.path(), e.toString());
      if (e instanceof WorldStoreException.Damaged) {
        unmergeable = merge.parts().get(merge.parts().size() - 2).name().last();
      } else {
        pausedUpTo = merge.name().last() + PAUSE_SEGMENTS;
      }
    }
  }
}
