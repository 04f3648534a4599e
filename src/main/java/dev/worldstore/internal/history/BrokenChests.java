package dev.worldstore.internal.history;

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

  /** What each change added to the world, by item and then by data. */
  private final Map<Long, Map<String, Map<Stack, Long>>> added = new HashMap<>();

  private final Map<List<Object>, Long> sums = new HashMap<>();

  /**
   * Reads the records' past, and notes in each of these legs what became of its record. It knows of
   * the rollbacks from revision {@code from} on.
   */
  BrokenChests(StorageReader db, MatchingChanges matching, List<Leg> breaks, long from) {
    this.db = db;
    this.matching = matching;
    RecordScan.displaced(
        RecordScan.Reads.in(db),
        from,
        db.revision(),
        item -> {
          if (item.effect() instanceof Effect.Undo) {
            rollbacks.add(item.revision());
          }
        });
    RecordRewrite.forKeys(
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
      if (event.revision <= leg.revision) {
        leg.lastSaved = event.revision < leg.revision ? event.revision : leg.lastSaved;
      } else if (!rollbacks.contains(event.revision) || matching.contains(event.revision)) {
        if (event.appears || event.goes) {
          // From here on, it is another chest in the same place.
          return;
        }
      } else if (event.goes) {
        leg.broken = Leg.Break.BROKEN;
      } else if (event.appears && matching.standingRollbacks.containsKey(event.revision)) {
        leg.broken = leg.isDebt ? Leg.Break.BROKEN : Leg.Break.SETTLED;
      } else if (event.appears && !matching.itemRollbacks.contains(event.revision)) {
        leg.broken = Leg.Break.COPIED;
      }
    }
  }

  /** Returns whether a change is a rollback that wrote blocks. */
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

  /**
   * Reads what the changes that may have brought these legs' items back have added to the world.
   */
  void readReturns(List<Leg> lost) {
    Map<String, String> aliases = db.itemAliases();
    RecordRewrite.forRevisions(
        db,
        lost.stream().flatMap(leg -> returnsOf(leg).stream()).collect(Collectors.toSet()),
        change -> {
          for (Leg leg : Leg.of(change, aliases)) {
            added
                .computeIfAbsent(leg.revision, unused -> new HashMap<>())
                .computeIfAbsent(leg.item(), unused -> new HashMap<>())
                .merge(
                    new Stack(leg.item(), leg.item(), 1, -1, leg.stack.data()),
                    leg.isGain ? leg.open : -leg.open,
                    Long::sum);
          }
        });
  }

  /** Returns how many that were, all in all: of a leg's name, and if asked of its data too. */
  long broughtBack(Leg leg, boolean sameData) {
    long sum = 0;
    for (long revision : returnsOf(leg)) {
      sum +=
          sums.computeIfAbsent(
              List.of(revision, sameData ? leg.stack.kind() : leg.item()),
              unused ->
                  added
                      .getOrDefault(revision, Map.of())
                      .getOrDefault(leg.item(), Map.of())
                      .entrySet()
                      .stream()
                      .filter(kind -> !sameData || kind.getKey().agreesWith(leg.stack))
                      .mapToLong(Map.Entry::getValue)
                      .sum());
    }
    return sum;
  }
}
