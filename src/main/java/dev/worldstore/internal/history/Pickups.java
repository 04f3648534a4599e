package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the items of broken chests that somebody may have picked up. History cannot tell those from
 * items that were mined at the time, so it takes every gain that came from no record for a pickup:
 * a chest that comes back short is better than an item that exists twice.
 *
 * <p>The breaker's gain of another item counts too if that item carries data. It may be the
 * container with its contents inside.
 */
final class Pickups {
  /** Longer than a dropped item lasts in Minecraft, together with an autosave's interval. */
  static final long WINDOW = Duration.ofMinutes(10).toMillis();

  /**
   * Items that a break lost, which gains of a {@code group} may be of after revision {@code from}.
   */
  private record Drop(Leg leg, long time, long from, Group group) {}

  /** Gains of an item, by an actor, into the record with an id. Null stands for any. */
  private record Group(@Nullable String item, @Nullable String actor, @Nullable String id) {}

  /** All that one change gained of an item. */
  private record Gain(long revision, String item) {}

  /** What one record gained of an item in one change. */
  private record GainInto(long revision, RecordKey holder, String item) {}

  private final Queue<Drop> waiting = new PriorityQueue<>(Comparator.comparingLong(Drop::from));
  private final Queue<Drop> waitingAsContents =
      new PriorityQueue<>(Comparator.comparingLong(Drop::from));
  private final Map<Group, TreeMap<Long, Deque<Leg>>> dropsByTime = new HashMap<>();

  /** How many items of each gain the plan takes to be from a chest, broken or not. */
  private final Map<Gain, Long> fromChests = new HashMap<>();

  /** How many it takes to be from another record, which may just as well have used them up. */
  private final Map<Gain, Long> fromOthers = new HashMap<>();

  private final Set<String> breakers = new HashSet<>();

  /** What they got from no record and no drop, oldest first. */
  private final List<RecordHistory.Move> otherGains = new ArrayList<>();

  private final List<RecordHistory.Move> change = new ArrayList<>();
  private final BiConsumer<Leg, RecordHistory.Shortfall> found;

  private Pickups(BiConsumer<Leg, RecordHistory.Shortfall> found) {
    this.found = found;
  }

  /** Takes what was picked up off the open part of each leg, and shows who has it. */
  static void find(
      StorageReader db,
      List<Leg> breaks,
      List<Transfer> transfers,
      LongPredicate mayPickUp,
      BiConsumer<Leg, RecordHistory.Shortfall> found) {
    Pickups pickups = new Pickups(found);
    Map<String, NavigableMap<Long, Long>> guessed = pickups.learnGuesses(transfers);
    StampCache stamps = new StampCache();
    NavigableSet<Long> times = new TreeSet<>();
    for (Leg leg : breaks) {
      ChangeLog.Stamp stamp = stamps.of(db, leg.revision);
      // If the chest's items were paired with an earlier loss, that loss has the missing gain.
      NavigableMap<Long, Long> losses = guessed.get(leg.item());
      Map.Entry<Long, Long> earlier = losses == null ? null : losses.higherEntry(leg.lastSaved);
      long from = Math.min(leg.revision - 1, earlier == null ? Long.MAX_VALUE : earlier.getValue());
      pickups.waiting.add(new Drop(leg, stamp.time(), from, new Group(leg.item(), null, null)));
      // The breaker's gain may be saved before the break, but not before the chest's last save.
      pickups.waiting.add(
          new Drop(leg, stamp.time(), leg.lastSaved, new Group(leg.item(), stamp.actor(), null)));
      pickups.waitingAsContents.add(
          new Drop(leg, stamp.time(), leg.lastSaved, new Group(null, stamp.actor(), null)));
      // An autosave has an actor of its own, but a player's record often has her name.
      pickups.waitingAsContents.add(
          new Drop(leg, stamp.time(), leg.revision, new Group(null, null, stamp.actor())));
      pickups.breakers.add(stamp.actor());
      times.add(stamp.time());
    }
    for (Selection range : near(db, times)) {
      RecordScan.moves(RecordScan.Reads.in(db), range, null)
          .filter(move -> mayPickUp.test(move.revision()))
          .forEachOrdered(pickups::add);
    }
    pickups.endChange();
    pickups.findContainers(db);
  }

  /** Returns, by item and revision, the oldest loss that a gain from then on was paired with. */
  private Map<String, NavigableMap<Long, Long>> learnGuesses(List<Transfer> transfers) {
    Map<String, NavigableMap<Long, Long>> guessed = new HashMap<>();
    for (Transfer move : transfers) {
      Leg gain = move.gain;
      if (gain.revision != move.loss.revision) {
        guessed
            .computeIfAbsent(gain.item(), unused -> new TreeMap<>())
            .merge(gain.revision, move.loss.revision, Math::min);
        if (move.loss.broken != Leg.Break.NONE || !gain.key.equals(move.loss.key)) {
          (StoredRecord.attachedBlock(move.loss.key.id()) == null ? fromOthers : fromChests)
              .merge(new Gain(gain.revision, gain.item()), move.count, Long::sum);
        }
      }
    }
    for (NavigableMap<Long, Long> losses : guessed.values()) {
      long oldest = Long.MAX_VALUE;
      for (Map.Entry<Long, Long> each : losses.descendingMap().entrySet()) {
        oldest = Math.min(oldest, each.getValue());
        each.setValue(oldest);
      }
    }
    return guessed;
  }

  /** Returns the ranges of revisions that have changes within the window of any of these times. */
  private static List<Selection> near(StorageReader db, NavigableSet<Long> times) {
    List<Selection> ranges = new ArrayList<>();
    for (SegmentInfo row : db.segmentInfos(Log.CHANGES, 0, Long.MAX_VALUE)) {
      Long next = times.ceiling(row.minTime() - WINDOW);
      if (next != null && next <= row.maxTime() + WINDOW) {
        int last = ranges.size() - 1;
        boolean adjoins = last >= 0 && ranges.get(last).last() + 1 == row.firstRevision();
        long first = adjoins ? ranges.remove(last).first() : row.firstRevision();
        ranges.add(Selection.all(first, row.lastRevision(), null));
      }
    }
    return ranges;
  }

  private void add(RecordHistory.Move move) {
    if (!change.isEmpty() && change.get(0).revision() != move.revision()) {
      endChange();
    }
    change.add(move);
  }

  private void endChange() {
    Map<String, Long> fromNoRecord = new HashMap<>();
    change.forEach(move -> fromNoRecord.merge(move.item(), move.delta(), Long::sum));
    for (RecordHistory.Move gain : change) {
      admit(waiting, gain);
      Gain id = new Gain(gain.revision(), gain.item());
      long unexplained =
          fromNoRecord.getOrDefault(gain.item(), 0L) - fromChests.getOrDefault(id, 0L);
      long count = Math.min(gain.delta(), unexplained);
      if (count > 0) {
        long left = pickUp(gain, new Group(gain.item(), gain.actor(), null), count);
        left = pickUp(gain, new Group(gain.item(), null, null), left);
        fromNoRecord.merge(gain.item(), left - count, Long::sum);
        if (left > fromOthers.getOrDefault(id, 0L)
            && (breakers.contains(gain.actor()) || breakers.contains(gain.key().id()))) {
          otherGains.add(gain);
        }
      }
    }
    change.clear();
  }

  private void admit(Queue<Drop> drops, RecordHistory.Move gain) {
    while (!drops.isEmpty() && drops.element().from < gain.revision()) {
      Drop drop = drops.remove();
      dropsByTime
          .computeIfAbsent(drop.group, unused -> new TreeMap<>())
          .computeIfAbsent(drop.time, unused -> new ArrayDeque<>())
          .add(drop.leg);
    }
  }

  /** The log of moves has only names, so the versions must tell which gains carry data. */
  private void findContainers(StorageReader db) {
    Map<String, String> aliases = db.itemAliases();
    Set<GainInto> withData = new HashSet<>();
    RecordRewrite.forRevisions(
        db,
        otherGains.stream().map(RecordHistory.Move::revision).collect(Collectors.toSet()),
        saved ->
            Leg.of(saved, aliases).stream()
                .filter(leg -> leg.isGain && leg.stack.carriesData())
                .forEach(leg -> withData.add(new GainInto(leg.revision, leg.key, leg.item()))));
    for (RecordHistory.Move gain : otherGains) {
      if (withData.contains(new GainInto(gain.revision(), gain.key(), gain.item()))) {
        admit(waitingAsContents, gain);
        pickUp(gain, new Group(null, gain.actor(), null), Long.MAX_VALUE);
        pickUp(gain, new Group(null, null, gain.key().id()), Long.MAX_VALUE);
      }
    }
  }

  /** Returns how many of so many items are of no drop in the group. */
  private long pickUp(RecordHistory.Move gain, Group group, long count) {
    long left = count;
    for (Iterator<Deque<Leg>> drops = dropsNear(gain, group); left > 0 && drops.hasNext(); ) {
      Deque<Leg> legs = drops.next();
      while (left > 0 && !legs.isEmpty()) {
        left -= take(legs.element(), gain.key(), left);
        if (legs.element().open == 0) {
          legs.remove();
        }
      }
      if (legs.isEmpty()) {
        drops.remove();
      }
    }
    return left;
  }

  private Iterator<Deque<Leg>> dropsNear(RecordHistory.Move gain, Group group) {
    TreeMap<Long, Deque<Leg>> drops = dropsByTime.get(group);
    long time = gain.time().toEpochMilli();
    return drops == null
        ? Collections.emptyIterator()
        : drops.subMap(time - WINDOW, true, time + WINDOW, true).values().iterator();
  }

  private long take(Leg leg, RecordKey holder, long most) {
    long count = Math.min(most, leg.open);
    if (count > 0) {
      leg.open -= count;
      found.accept(
          leg,
          new RecordHistory.Shortfall(RecordHistory.Reason.PICKED_UP, holder, leg.item(), count));
    }
    return count;
  }
}
