package dev.worldstore.internal.folder;

import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** When an automatic backup is due, so that its cost stays in proportion to what was written. */
final class BackupPolicy {
  /** The largest world that is backed up for any change, and on closing. */
  static final long SMALL_BYTES = 16 << 20;

  static final long SHORTEST_GAP_MILLIS = TimeUnit.MINUTES.toMillis(5);
  static final long NEVER = Long.MAX_VALUE;

  private static final long LONGEST_GAP_MILLIS = TimeUnit.DAYS.toMillis(1);
  private static final int GAP_PER_COST = 20;
  private static final int SIZE_PER_WRITTEN = 8;

  private BackupPolicy() {}

  static boolean hasChanged(Head head, @Nullable BackupFile newest) {
    return !head.mark().equals(newest == null ? Mark.START : newest.mark());
  }

  /** Returns whether the journal leads to the head from neither a backup nor the empty world. */
  static boolean lacksBase(Head head, @Nullable BackupFile newest, SegmentList segments) {
    long revision = newest == null ? 0 : newest.revision();
    return revision < segments.redoFloor(head)
        || (revision >= head.revision() && hasChanged(head, newest));
  }

  /**
   * Returns how long a world that has changed should wait for its next backup, if no more is
   * written.
   *
   * @param age the time since the last backup
   * @param cost the time that it took
   * @param written the journal's bytes since then
   */
  static long waitMillis(long age, long cost, long worldBytes, LongSupplier written) {
    long gap = Math.max(SHORTEST_GAP_MILLIS, GAP_PER_COST * Math.min(cost, LONGEST_GAP_MILLIS));
    if (age < 0) {
      // The clock was set back; the next backup gives a time to count from.
      return 0;
    }
    if (age < gap) {
      return gap - age;
    }
    boolean worthIt =
        worldBytes <= SMALL_BYTES || written.getAsLong() >= worldBytes / SIZE_PER_WRITTEN;
    return worthIt ? 0 : Math.max(0, LONGEST_GAP_MILLIS - age);
  }
}
