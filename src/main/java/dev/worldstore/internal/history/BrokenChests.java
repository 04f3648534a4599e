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
  private final Map<Long, Map<String, List<Leg>>> legsByRevision = new HashMap<>();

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
      if (event.revision <= leg.revision) {
        leg.lastSaved = event.revision < leg.revision ? event.revision : leg.lastSaved;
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

  /**
   * Returns how many items those changes have added to the world, all in all: of a leg's name, and
   * if asked of its data too.
   */
  long broughtBack(Leg leg, boolean sameData) {
    return returnsOf(leg).stream()
        .map(revision -> legsByRevision.computeIfAbsent(revision, this::legsByItem))
        .flatMap(legs -> legs.getOrDefault(leg.item(), List.of()).stream())
        .filter(other -> !sameData || other.stack.agreesWith(leg.stack))
        .mapToLong(other -> other.isGain ? other.open : -other.open)
        .sum();
  }

  private Map<String, List<Leg>> legsByItem(long revision) {
    Map<String, String> aliases = db.itemAliases();
    List<Leg> legs = new ArrayList<>();
    RecordScan.replacements(
        db,
        List.of(Selection.all(revision, revision, null)),
        each -> each == revision,
        change -> legs.addAll(Leg.of(change, aliases)));
    return legs.stream().collect(Collectors.groupingBy(Leg::item));
  }
}
