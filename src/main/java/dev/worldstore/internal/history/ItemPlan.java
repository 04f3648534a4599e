package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The moves of items that a rollback is to undo, as history shows them. */
final class ItemPlan {
  static final int MAX_MOVES = 1 << 18;

  final Map<String, String> aliases;

  /** The changes that count as undone afterwards. */
  final SortedSet<Long> revisions = new TreeSet<>();

  final List<Pairing.Transfer> transfers = new ArrayList<>();

  /** The legs that have items with no other side. */
  final List<Leg> unpaired = new ArrayList<>();

  /** Why items that went with a block are not to come back with it. */
  final Map<Leg, List<RecordHistory.Shortfall>> withheld = new LinkedHashMap<>();

  /** The revision that took away each record with stacks that is to come back with its block. */
  final Map<RecordKey, Long> returning = new HashMap<>();

  /** Every record that the rollback may write. */
  final Map<RecordKey, Room> rooms = new TreeMap<>();

  /** Who last put items into each record, outside the matching changes. */
  final Map<RecordKey, String> lastDepositors = new HashMap<>();

  private final StorageReader db;
  private final Set<List<Object>> arrivals = new HashSet<>();
  private final Map<RecordKey, StackLayout> layouts = new HashMap<>();
  private long legCount;

  private ItemPlan(StorageReader db) {
    this.db = db;
    aliases = db.itemAliases();
  }

  /** Returns whether the selected changes moved items, and no rollback has undone that. */
  static boolean hasMoves(StorageReader db, Selection selection) {
    if (db.segmentAtOrBefore(Log.VERSIONS, Long.MAX_VALUE) == null) {
      return false;
    }
    Stream<RecordHistory.Move> moves = RecordScan.moves(RecordScan.Reads.in(db), selection, null);
    boolean placed = selection.boxes() != null || selection.blocks() != null;
    if (placed && moves.skip(MAX_MOVES).findFirst().isPresent()) {
      // There are too many to tell where they were.
      return true;
    }
    MatchingChanges matching = new MatchingChanges(db, selection, selection.first());
    if (!placed && moves.anyMatch(move -> matching.contains(move.revision()))) {
      return true;
    }
    ItemPlan plan = new ItemPlan(db);
    List<Leg> legs = new ArrayList<>();
    try {
      matching.forEach(change -> plan.addLegs(change, legs));
    } catch (WorldStoreException.LimitExceeded tooManyToTell) {
      return true;
    }
    return !Pairing.of(legs).isEmpty() || legs.stream().anyMatch(leg -> leg.open > 0);
  }

  /** Plans for the matching changes, and for the chests that the plan of blocks adds or removes. */
  static ItemPlan of(StorageReader db, Selection selection, UndoPlan blocks) {
    ItemPlan plan = new ItemPlan(db);
    long from = db.revision() + 1;
    for (Map<RecordKey, Long> chests : List.of(blocks.returning, blocks.leaving)) {
      for (Map.Entry<RecordKey, Long> chest : chests.entrySet()) {
        StackLayout layout = db.tracking(chest.getKey().type()).stacks();
        if (layout != null) {
          plan.rooms.put(chest.getKey(), new Room(layout));
          from = Math.min(from, chest.getValue());
        }
      }
    }
    plan.returning.putAll(blocks.returning);
    plan.returning.keySet().retainAll(plan.rooms.keySet());
    MatchingChanges matching = new MatchingChanges(db, selection, from);
    plan.pair(matching);
    plan.revisions.addAll(matching.matchingRollbacks);
    plan.readRooms(
        matching, plan.revisions.isEmpty() ? from : Math.min(from, plan.revisions.first()));
    return plan;
  }

  private void pair(MatchingChanges matching) {
    List<Leg> legs = new ArrayList<>();
    matching.forEach(change -> addLegs(change, legs));
    Map<Long, List<Leg>> otherBreaks = otherBreaks(matching);
    List<Leg> breaks =
        Stream.concat(
                legs.stream().filter(leg -> leg.broken != Leg.Break.NONE || isReturning(leg)),
                otherBreaks.values().stream().flatMap(List::stream).filter(this::isReturning))
            .toList();
    BrokenChests chests = new BrokenChests(db, matching, breaks);

    transfers.addAll(Pairing.of(legs));
    legs.stream().filter(leg -> leg.open > 0).forEach(unpaired::add);
    legs().forEach(leg -> revisions.add(leg.revision));
    for (List<Leg> change : otherBreaks.values()) {
      Pairing.of(change).stream().filter(each -> isReturning(each.loss())).forEach(transfers::add);
      change.stream().filter(leg -> leg.open > 0 && isReturning(leg)).forEach(unpaired::add);
    }
    legs().forEach(leg -> rooms.computeIfAbsent(leg.key, key -> new Room(layoutOf(key))));
    withhold(chests, matching, otherBreaks.keySet());
  }

  /**
   * Returns the legs of the changes that took a returning chest away, and that do not match or
   * stand undone. What the chest lost there must be found too, or it would come back as a copy.
   */
  private Map<Long, List<Leg>> otherBreaks(MatchingChanges matching) {
    Map<Long, List<Leg>> legs = new TreeMap<>();
    returning.values().stream()
        .filter(revision -> !matching.contains(revision))
        .forEach(revision -> legs.put(revision, new ArrayList<>()));
    RecordScan.replacements(
        db,
        legs.keySet().stream().map(revision -> Selection.all(revision, revision, null)).toList(),
        legs::containsKey,
        change -> addLegs(change, requireNonNull(legs.get(change.revision()))));
    return legs;
  }

  /** Leaves open only those items of the returning chests that can be nowhere else. */
  private void withhold(BrokenChests chests, MatchingChanges matching, Set<Long> otherBreaks) {
    List<Leg> lost = unpaired.stream().filter(this::isReturning).toList();
    Set<Long> counted = new HashSet<>(otherBreaks);
    Map<List<Object>, Long> charged = new HashMap<>();
    for (boolean sameData : List.of(true, false)) {
      for (Leg leg : lost) {
        List<Long> returns = chests.returnsOf(leg);
        List<Object> account = List.of(returns, leg.item());
        long owed = chests.broughtBack(leg, false) - charged.getOrDefault(account, 0L);
        long count = Math.min(Math.min(leg.open, owed), chests.broughtBack(leg, sameData));
        counted.addAll(returns);
        if (count > 0) {
          charged.merge(account, count, Long::sum);
          leg.open -= count;
          withhold(
              leg,
              new RecordHistory.Shortfall(RecordHistory.Reason.SPENT, leg.key, leg.item(), count));
        }
      }
    }
    if (!lost.isEmpty()) {
      Pickups.find(
          db,
          lost,
          transfers,
          revision ->
              !counted.contains(revision)
                  && !chests.isRollback(revision)
                  && !matching.contains(revision),
          this::withhold);
    }
  }

  private void withhold(Leg leg, RecordHistory.Shortfall why) {
    withheld.computeIfAbsent(leg, unused -> new ArrayList<>()).add(why);
  }

  private void addLegs(RecordScan.Replacement change, List<Leg> legs) {
    List<Leg> more = Leg.of(change, aliases);
    legCount += more.size();
    if (legCount > MAX_MOVES) {
      throw new WorldStoreException.LimitExceeded(
          "A rollback takes at most "
              + MAX_MOVES
              + " moves of items; roll back one period after another, the newest first");
    }
    legs.addAll(more);
    layouts.put(change.key(), change.layout());
  }

  /** Learns from the records' versions how much they hold, and which items came into them. */
  private void readRooms(MatchingChanges matching, long from) {
    Map<RecordKey, Long> deposits = new HashMap<>();
    RecordScan.replacements(
        db,
        rooms.keySet(),
        from,
        change -> {
          Container before = new Container(change.layout(), aliases, change.before());
          Container after = new Container(change.layout(), aliases, change.after());
          Room room = requireNonNull(rooms.get(change.key()));
          room.learnFrom(before);
          room.learnFrom(after);
          for (Leg leg : Leg.of(change, before, after)) {
            if (leg.isGain
                && leg.open > leg.opposites.stream().mapToLong(loss -> loss.open).sum()) {
              arrivals.add(List.of(leg.key, leg.stack.kind()));
              if (!matching.contains(leg.revision)) {
                deposits.put(leg.key, leg.revision);
              }
            }
          }
        });
    StampCache stamps = new StampCache();
    deposits.forEach((key, revision) -> lastDepositors.put(key, stamps.of(db, revision).actor()));
  }

  private StackLayout layoutOf(RecordKey key) {
    return requireNonNull(layouts.get(key));
  }

  /** Returns the legs that moved anything, some of them more than once. */
  Stream<Leg> legs() {
    return Stream.concat(
        unpaired.stream(), transfers.stream().flatMap(each -> Stream.of(each.loss(), each.gain())));
  }

  /** Returns whether a leg's items are among those of a chest that is to come back. */
  boolean isReturning(Leg leg) {
    return !leg.isGain && returning.getOrDefault(leg.key, 0L) == leg.revision;
  }

  /**
   * Returns whether such items came into a record as more of their name, and so not through wear.
   */
  boolean arrivedLater(RecordKey key, Stack kind) {
    return arrivals.contains(List.of(key, kind.kind()));
  }
}
