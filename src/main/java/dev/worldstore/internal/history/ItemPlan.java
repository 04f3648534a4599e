package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Box;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The moves of items that a rollback is to undo, as history shows them. */
final class ItemPlan {
  static final int MAX_MOVES = 1 << 18;

  /** A larger box is not searched for its chests; all versions of its period are read. */
  private static final int CHUNKS_SEARCHED = 1 << 15;

  final Map<String, String> aliases;

  /** The changes that count as undone afterwards. */
  final SortedSet<Long> revisions = new TreeSet<>();

  final List<Transfer> transfers = new ArrayList<>();

  /** The legs that have items with no other side. */
  final List<Leg> unpaired = new ArrayList<>();

  /**
   * Those of them in which an undone rollback took a copy away, for the first time, or gave it
   * back.
   */
  final Set<Leg> copyLegs = new HashSet<>();

  /** Why items that went with a block are not to come back with it. */
  final Map<Leg, List<RecordHistory.Shortfall>> withheld = new LinkedHashMap<>();

  /** The revision that took away each record with stacks that is to come back with its block. */
  final Map<RecordKey, Long> returning = new HashMap<>();

  /** Every record that the rollback may write. */
  final Map<RecordKey, Room> rooms = new TreeMap<>();

  /** Who last put items into each record, outside the matching changes. */
  final Map<RecordKey, String> lastDepositors = new HashMap<>();

  final Wear wear = new Wear();
  final Debts debts;

  private final StorageReader db;
  private final MatchingChanges matching;
  private final Map<RecordKey, StackLayout> layouts = new HashMap<>();
  private final StampCache stamps = new StampCache();
  private long legCount;

  private ItemPlan(StorageReader db, MatchingChanges matching) {
    this.db = db;
    this.matching = matching;
    aliases = db.itemAliases();
    debts = new Debts(matching);
  }

  /** Returns whether the selected changes moved items, and no rollback has undone that. */
  static boolean hasMoves(StorageReader db, Selection selection) {
    if (db.segmentAtOrBefore(Log.VERSIONS, Long.MAX_VALUE) == null) {
      return false;
    }
    List<Box> boxes = Objects.requireNonNullElse(selection.boxes(), List.of());
    MatchingChanges matching =
        boxes.stream().allMatch(box -> box.chunkCount() <= CHUNKS_SEARCHED)
            ? MatchingChanges.ofChests(db, selection, chestsIn(db, boxes))
            : MatchingChanges.of(db, selection, selection.first());
    ItemPlan plan = new ItemPlan(db, matching);
    boolean placed = selection.boxes() != null || selection.blocks() != null;
    if (plan.debts.anyStuck()
        || (!placed
            && RecordScan.moves(RecordScan.Reads.in(db), selection, null)
                .anyMatch(move -> matching.contains(move.revision())))) {
      return true;
    }
    List<Leg> legs = new ArrayList<>();
    try {
      matching.forEach(change -> plan.addLegs(change, legs));
    } catch (WorldStoreException.LimitExceeded tooManyToTell) {
      return true;
    }
    return !Pairing.of(legs).isEmpty() || legs.stream().anyMatch(leg -> leg.open > 0);
  }

  private static Set<RecordKey> chestsIn(StorageReader db, List<Box> boxes) {
    Set<RecordKey> chests = new HashSet<>();
    for (Box box : boxes) {
      db.forEachAttached(
          box.chunks(),
          (key, block) -> {
            if (box.contains(block)) {
              chests.add(key);
            }
          });
    }
    return chests;
  }

  /** Plans for the matching changes, and for the chests that the plan of blocks adds or removes. */
  static ItemPlan of(StorageReader db, Selection selection, UndoPlan blocks) {
    Map<RecordKey, Room> chests = new HashMap<>();
    Map<String, Tracking> trackings = new HashMap<>();
    long from = db.revision() + 1;
    for (Map<RecordKey, Long> some : List.of(blocks.returning, blocks.leaving)) {
      for (Map.Entry<RecordKey, Long> chest : some.entrySet()) {
        StackLayout layout =
            trackings.computeIfAbsent(chest.getKey().type(), db::tracking).stacks();
        if (layout != null) {
          chests.put(chest.getKey(), new Room(layout));
          from = Math.min(from, chest.getValue());
        }
      }
    }
    ItemPlan plan = new ItemPlan(db, MatchingChanges.of(db, selection, from));
    plan.rooms.putAll(chests);
    plan.returning.putAll(blocks.returning);
    plan.returning.keySet().retainAll(chests.keySet());
    plan.returning.replaceAll(plan::lastRemoval);
    plan.pair();
    plan.revisions.addAll(plan.matching.matchingRollbacks);
    plan.readRooms(plan.legs().mapToLong(leg -> leg.revision).reduce(from, Math::min));
    return plan;
  }

  /**
   * Returns the change whose losses a returning chest is to get back. If its break was paid in
   * full, and a rollback of blocks alone has taken it away again, the items went with that.
   */
  private long lastRemoval(RecordKey chest, long broken) {
    if (!matching.isUndone(broken) || debts.isOwed(chest, broken)) {
      return broken;
    }
    return RecordScan.lastVersion(db, chest, broken + 1, db.revision())
        .filter(last -> last.record() == null && !matching.itemRollbacks.contains(last.revision()))
        .map(VersionLog.Entry::revision)
        .orElse(broken);
  }

  private void pair() {
    List<Leg> legs = new ArrayList<>();
    matching.forEach(change -> addLegs(change, legs));
    Map<Long, List<Leg>> otherBreaks = otherBreaks();
    List<Leg> fresh =
        Stream.concat(legs.stream(), otherBreaks.values().stream().flatMap(List::stream)).toList();
    debts.deductPayments(fresh);
    debts.takeUp(db, this, fresh, legs);
    List<Leg> breaks =
        Stream.concat(
                Stream.concat(legs.stream(), transfers.stream().map(move -> move.loss))
                    .filter(leg -> leg.broken != Leg.Break.NONE || isReturning(leg)),
                otherBreaks.values().stream().flatMap(List::stream).filter(this::isReturning))
            .toList();
    long from =
        Stream.concat(legs.stream(), breaks.stream())
            .mapToLong(leg -> leg.revision)
            .min()
            .orElse(db.revision() + 1);
    BrokenChests chests = new BrokenChests(db, matching, breaks, from);

    for (Leg leg : legs) {
      leg.byRollback = isRollback(leg.revision, chests);
      leg.time = stamps.of(db, leg.revision).time();
    }
    transfers.addAll(Pairing.of(legs));
    legs.stream().filter(leg -> leg.open > 0).forEach(unpaired::add);
    legs().filter(leg -> !leg.isDebt).forEach(leg -> revisions.add(leg.revision));
    for (List<Leg> change : otherBreaks.values()) {
      Pairing.of(change).stream().filter(each -> isReturning(each.loss)).forEach(transfers::add);
      change.stream().filter(leg -> leg.open > 0 && isReturning(leg)).forEach(unpaired::add);
    }
    unpaired.stream().filter(leg -> isCopy(leg, chests)).forEach(copyLegs::add);
    legs().forEach(leg -> rooms.computeIfAbsent(leg.key, key -> new Room(layoutOf(key))));
    withhold(chests);
  }

  /** A rollback makes or destroys items in a record that stays only where it deals with copies. */
  private boolean isCopy(Leg leg, BrokenChests chests) {
    return matching.matchingRollbacks.contains(leg.revision)
        && leg.recordStayed
        && !isReturning(leg)
        && (leg.isGain
            ? !chests.isRollback(leg.revision)
            : !matching.everUndone.contains(leg.revision));
  }

  /**
   * Returns the legs of the changes that took a returning chest away, and that neither match nor
   * stand undone. What the chest lost there must be found too, or it would come back as a copy.
   */
  private Map<Long, List<Leg>> otherBreaks() {
    Map<Long, List<Leg>> legs = new TreeMap<>();
    returning.values().stream()
        .filter(revision -> !matching.contains(revision) && !matching.isUndone(revision))
        .forEach(revision -> legs.put(revision, new ArrayList<>()));
    RecordRewrite.forRevisions(
        db, legs.keySet(), change -> addLegs(change, requireNonNull(legs.get(change.revision()))));
    return legs;
  }

  /** Leaves open only those items of the returning chests that can be nowhere else. */
  private void withhold(BrokenChests chests) {
    List<Leg> lost = unpaired.stream().filter(this::isReturning).toList();
    Set<Long> counted = new HashSet<>();
    chests.readReturns(lost);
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
          revision -> !counted.contains(revision) && !isRollback(revision, chests),
          this::withhold);
    }
  }

  private boolean isRollback(long revision, BrokenChests chests) {
    return chests.isRollback(revision) || matching.itemRollbacks.contains(revision);
  }

  private void withhold(Leg leg, RecordHistory.Shortfall why) {
    withheld.computeIfAbsent(leg, unused -> new ArrayList<>()).add(why);
  }

  private void addLegs(RecordRewrite change, List<Leg> legs) {
    List<Leg> more = legsOf(change);
    legCount += more.size();
    if (legCount > MAX_MOVES) {
      throw new WorldStoreException.LimitExceeded(
          "A rollback takes at most "
              + MAX_MOVES
              + " moves of items; roll back one period after another, the newest first");
    }
    legs.addAll(more);
  }

  List<Leg> legsOf(RecordRewrite change) {
    layouts.put(change.key(), change.layout());
    return Leg.of(change, aliases);
  }

  /**
   * Learns from the records' versions how much they hold, how their items wore, and who put items
   * in.
   */
  private void readRooms(long from) {
    Map<RecordKey, Long> deposits = new HashMap<>();
    RecordRewrite.forKeys(
        db,
        rooms.keySet(),
        from,
        change -> {
          Container before = new Container(change.layout(), aliases, change.before());
          Container after = new Container(change.layout(), aliases, change.after());
          Room room = requireNonNull(rooms.get(change.key()));
          room.learnFrom(before);
          room.learnFrom(after);
          List<Leg> legs = Leg.of(change, before, after);
          wear.learnFrom(legs);
          if (legs.stream().anyMatch(leg -> leg.isGain && leg.open > 0)
              && !matching.contains(change.revision())) {
            deposits.put(change.key(), change.revision());
          }
        });
    deposits.forEach((key, revision) -> lastDepositors.put(key, stamps.actor(db, revision)));
  }

  private StackLayout layoutOf(RecordKey key) {
    return requireNonNull(layouts.get(key));
  }

  /** Returns the legs that moved anything, some of them more than once. */
  Stream<Leg> legs() {
    return Stream.concat(
        unpaired.stream(), transfers.stream().flatMap(each -> Stream.of(each.loss, each.gain)));
  }

  /** Returns whether a leg's items are among those of a chest that is to come back. */
  boolean isReturning(Leg leg) {
    return !leg.isGain && returning.getOrDefault(leg.key, 0L) == leg.revision;
  }
}
