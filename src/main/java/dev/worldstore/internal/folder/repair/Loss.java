package dev.worldstore.internal.folder.repair;

import dev.worldstore.internal.format.Head;
import org.jspecify.annotations.Nullable;

/**
 * What a repaired world lacks.
 *
 * @param durable the last revision that had been saved, or -1 if nothing is left to tell
 * @param reached the repaired world's revision
 * @param historyUpTo the revision up to which it has lost its history, or 0
 */
record Loss(long durable, long reached, long historyUpTo) {
  static Loss of(long durable, @Nullable Head damaged, Head repaired) {
    boolean history = damaged != null && repaired.historyFloor() > damaged.historyFloor();
    return new Loss(durable, repaired.revision(), history ? repaired.historyFloor() : 0);
  }

  long revisions() {
    return Math.max(0, durable - reached);
  }

  boolean isNone() {
    return durable >= 0 && revisions() == 0 && historyUpTo == 0;
  }

  @Override
  public String toString() {
    if (durable < 0) {
      return "Any later changes are lost, and nothing is left to tell how many there were.";
    }
    String history = "the history up to revision " + historyUpTo;
    if (revisions() == 0) {
      return historyUpTo == 0 ? "No change was lost." : "Lost: " + history + ", and nothing else.";
    }
    String range = ", revisions " + (reached + 1) + " to " + durable;
    return "Lost: "
        + Repair.changes(revisions())
        + range
        + (historyUpTo == 0 ? "." : "; and " + history + ".");
  }
}
