package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** The items in the chests that a rollback of blocks alone would take away or replace. */
final class LeavingChests {
  /** Where a chest has items that an unmatched change put in, and whose change that was. */
  final Map<BlockPos, String> depositors = new HashMap<>();

  /** What goes with each block, beyond what an earlier record brings back there. */
  final Map<BlockPos, List<RecordHistory.Shortfall>> contents = new LinkedHashMap<>();

  LeavingChests(StorageReader db, Selection selection, UndoPlan plan) {
    Map<String, String> aliases = db.itemAliases();
    Map<String, Tracking> trackings = new HashMap<>();
    MatchingChanges matching = null;
    for (RecordKey key : new TreeSet<>(plan.leaving.keySet())) {
      StackLayout layout = trackings.computeIfAbsent(key.type(), db::tracking).stacks();
      if (layout == null) {
        continue;
      }
      Map<String, Long> held = new TreeMap<>();
      layout
          .counts(db.record(key))
          .forEach((item, n) -> held.merge(aliases.getOrDefault(item, item), n, Long::sum));
      if (!held.isEmpty()) {
        matching =
            matching != null
                ? matching
                : MatchingChanges.ofChests(db, selection, plan.leaving.keySet());
        findDepositor(db, matching, key, plan.leaving.getOrDefault(key, 0L), held);
      }
      for (StoredRecord earlier : plan.records(plan.numberOf(blockOf(key))).returning()) {
        if (earlier.key().equals(key)) {
          layout
              .counts(earlier)
              .forEach((item, n) -> held.merge(aliases.getOrDefault(item, item), -n, Long::sum));
        }
      }
      held.values().removeIf(n -> n <= 0);
      held.forEach(
          (item, n) ->
              contents
                  .computeIfAbsent(blockOf(key), unused -> new ArrayList<>())
                  .add(new RecordHistory.Shortfall(RecordHistory.Reason.REMOVED, key, item, n)));
    }
  }

  /** It adds the moves up, so that a break and the rollback of that break cancel out. */
  private void findDepositor(
      StorageReader db,
      MatchingChanges matching,
      RecordKey key,
      long since,
      Map<String, Long> held) {
    Map<String, Long> added = new TreeMap<>();
    Map<String, String> actors = new HashMap<>();
    RecordScan.moves(RecordScan.Reads.in(db), Selection.all(since, db.revision(), null), key)
        .filter(move -> !matching.contains(move.revision()))
        .forEachOrdered(
            move -> {
              added.merge(move.item(), move.delta(), Long::sum);
              if (move.delta() > 0) {
                actors.put(move.item(), move.actor());
              }
            });
    added.forEach(
        (item, count) -> {
          if (count > 0 && held.containsKey(item)) {
            depositors.put(blockOf(key), requireNonNull(actors.get(item)));
          }
        });
  }

  static BlockPos blockOf(RecordKey attached) {
    return requireNonNull(StoredRecord.attachedBlock(attached.id()));
  }
}
