package dev.worldstore.internal.folder.repair;

import dev.worldstore.internal.format.Head;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a repaired world lacks.
 *
 * @param durable the last revision that had been saved, or -1 if nothing is left to tell
 * @param reached the repaired world's revision
 * @param historyUpTo the revision up to which it has lost its history, or 0
 * @param gameTables what the game had added to the file, and could not be copied whole
 */
record Loss(long durable, long reached, long historyUpTo, Set<String> gameTables) {
  static Loss of(long durable, @Nullable Head damaged, Head repaired, Set<String> gameTables) {
    boolean history = damaged != null && repaired.historyFloor() > damaged.historyFloor();
    return new Loss(
        durable, repaired.revision(), history ? repaired.historyFloor() : 0, gameTables);
  }

  long revisions() {
    return Math.max(0, durable - reached);
  }

  boolean isNone() {
    return durable >= 0 && revisions() == 0 && historyUpTo == 0 && gameTables.isEmpty();
  }

  @Override
  public String toString() {
    return gameTables.isEmpty()
        ? ofChanges()
        : ofChanges()
            + " Of the game's own tables, these could not be read whole, so they are as in the"
            + " backup, or incomplete: "
            + String.join(", ", gameTables)
            + ".";
  }

  private String ofChanges() {
    if (durable < 0) {
      return "Any later changes are lost, and nothing is left to tell how many there were.";
    }
    String history = "the history up to revision " + historyUpTo;
    if (revisions() == 0) {
      String rest = gameTables.isEmpty() ? ", and nothing else." : ".";
      return historyUpTo == 0 ? "No change was lost." : "Lost: " + history + rest;
    }
    String range = ", revisions " + (reached + 1) + " to " + durable;
    return "Lost: "
        + Repair.changes(revisions())
        + range
        + (historyUpTo == 0 ? "." : "; and " + history + ".");
  }
}
