package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/**
 * Finds the items of broken chests that a change outside the rollback may have picked up. History
 * cannot tell those from items that were mined at the time, so it takes every gain that came from
 * no record for a pickup: a chest that comes back short is better than an item that exists twice.
 */
final class Pickups {
  /** Longer than a dropped item lasts in Minecraft, together with an autosave's interval. */
  private static final long WINDOW = Duration.ofMinutes(10).toMillis();

  /** Items that a break lost. Anybody's gain may be of them after revision {@code openFrom}. */
  private record Drop(Leg leg, ChangeLog.Stamp stamp, long openFrom) {
    /** The breaker's gain may be saved before the break, but not before the chest's last save. */
    boolean mayBe(RecordHistory.Move gain) {
      return Math.abs(gain.time().toEpochMilli() - stamp.time()) <= WINDOW
          && (gain.revision() > openFrom
              || (gain.revision() > leg.lastSaved && gain.actor().equals(stamp.actor())));
    }
  }

  private final Map<String, List<Drop>> drops = new HashMap<>();
  private final List<RecordHistory.Move> change = new ArrayList<>();
  private final BiConsumer<Leg, RecordHistory.Shortfall> found;

  private Pickups(BiConsumer<Leg, RecordHistory.Shortfall> found) {
    this.found = found;
  }

  /** Takes what was picked up off the open part of each leg, and shows who has it. */
  static void find(
      StorageReader db,
      List<Leg> breaks,
      List<Pairing.Transfer> transfers,
      LongPredicate outside,
      BiConsumer<Leg, RecordHistory.Shortfall> found) {
    Pickups pickups = new Pickups(found);
    StampCache stamps = new StampCache();
    NavigableSet<Long> times = new TreeSet<>();
    Map<String, List<Pairing.Transfer>> guessed =
        transfers.stream()
            .filter(move -> move.gain().revision != move.loss().revision)
            .collect(Collectors.groupingBy(move -> move.gain().item()));
    for (Leg leg : breaks) {
      // If the chest's items were paired with an earlier loss, that loss has the missing gain.
      long openFrom =
          guessed.getOrDefault(leg.item(), List.of()).stream()
              .filter(move -> move.gain().revision > leg.lastSaved)
              .mapToLong(move -> move.loss().revision)
              .reduce(leg.revision, Math::min);
      Drop drop = new Drop(leg, stamps.of(db, leg.revision), openFrom);
      pickups.drops.computeIfAbsent(leg.item(), unused -> new ArrayList<>()).add(drop);
      times.add(drop.stamp.time());
    }
    for (Selection range : near(db, times)) {
      RecordScan.moves(RecordScan.Reads.in(db), range, null)
          .filter(move -> pickups.drops.containsKey(move.item()) && outside.test(move.revision()))
          .forEachOrdered(pickups::add);
    }
    pickups.endChange();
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
      long left = Math.min(gain.delta(), fromNoRecord.getOrDefault(gain.item(), 0L));
      List<Drop> open = drops.getOrDefault(gain.item(), List.of());
      for (int i = 0; i < open.size() && left > 0; i++) {
        Leg leg = open.get(i).leg;
        long count = Math.min(left, leg.open);
        if (count > 0 && open.get(i).mayBe(gain)) {
          leg.open -= count;
          left -= count;
          fromNoRecord.merge(gain.item(), -count, Long::sum);
          found.accept(
              leg,
              new RecordHistory.Shortfall(
                  RecordHistory.Reason.PICKED_UP, gain.key(), gain.item(), count));
        }
      }
    }
    change.clear();
  }
}
