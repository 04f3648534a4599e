package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What has happened, outside the matching changes, to the records that went with their blocks. */
final class BrokenChests {
  /** A change that made, removed or altered one of those records. */
  private record Event(long revision, boolean appears, boolean goes) {}

  private final StorageReader db;
  private final MatchingChanges matching;
  private final Set<Long> rollbacks = new HashSet<>();
  private final Map<RecordKey, List<Event>> events = new HashMap<>();
  private final Map<Long, Map<String, Long>> totals = new HashMap<>();

  /** Reads the records' past, and notes in each of these legs what became of its record. */
  BrokenChests(StorageReader db, MatchingChanges matching, List<Leg> breaks) {
    this.db = db;
    this.matching = matching;
    RecordScan.displaced(
        RecordScan.Reads.in(db),
        breaks.stream().mapToLong(leg -> leg.revision).min().orElse(db.revision() + 1),
        db.revision(),
        item -> {
          if (item.effect() instanceof Effect.Undo) {
            rollbacks.add(item.revision());
          }
        });
    RecordScan.replacements(
        db,
        breaks.stream().map(leg -> leg.key).collect(Collectors.toSet()),
        db.head().historyFloor() + 1,
        change ->
            events
                .computeIfAbsent(change.key(), unused -> new ArrayList<>())
                .add(
                    new Event(change.revision(), change.before() == null, change.after() == null)));
    breaks.forEach(this::follow);
  }

  private void follow(Leg leg) {
    leg.broken = Leg.Break.BROKEN;
    for (Event event : events.getOrDefault(leg.key, List.of())) {
      if (event.revision < leg.revision) {
        leg.lastSaved = event.revision;
      } else if (event.revision == leg.revision) {
        continue;
      } else if (!rollbacks.contains(event.revision) || matching.contains(event.revision)) {
        if (event.appears || event.goes) {
          // From here on, it is another chest in the same place.
          return;
        }
      } else if (event.goes) {
        leg.broken = Leg.Break.BROKEN;
      } else if (event.appears && matching.standingRollbacks.contains(event.revision)) {
        leg.broken = Leg.Break.SETTLED;
      } else if (event.appears && !matching.itemRollbacks.contains(event.revision)) {
        leg.broken = Leg.Break.COPIED;
      }
    }
  }

  boolean isRollback(long revision) {
    return rollbacks.contains(revision);
  }

  /**
   * Returns the later changes that may have brought a leg's items back, or taken them away again.
   */
  List<Long> returnsOf(Leg leg) {
    return events.getOrDefault(leg.key, List.of()).stream()
        .filter(event -> event.appears || rollbacks.contains(event.revision))
        .map(Event::revision)
        .filter(revision -> revision > leg.revision && !matching.contains(revision))
        .distinct()
        .toList();
  }

  /** Returns how many of a leg's item those changes have added to the world, all in all. */
  long broughtBack(Leg leg) {
    return Math.max(
        0,
        returnsOf(leg).stream()
            .map(revision -> totals.computeIfAbsent(revision, this::totalsOf))
            .mapToLong(added -> added.getOrDefault(leg.item(), 0L))
            .sum());
  }

  private Map<String, Long> totalsOf(long revision) {
    return RecordScan.moves(RecordScan.Reads.in(db), Selection.all(revision, revision, null), null)
        .collect(Collectors.toMap(RecordHistory.Move::item, RecordHistory.Move::delta, Long::sum));
  }
}
