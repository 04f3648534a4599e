package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Traces the items that exist now back through a plan's moves, newest first, to the record where
 * each belongs. It writes nothing, so a record that an item merely passed through needs no room.
 */
final class ItemTrace {
  private record Step(long revision, Runnable action) {}

  private final ItemPlan plan;
  private final Set<RecordKey> restored;
  private final Shortfalls shortfalls;
  private final Map<RecordKey, List<Lot>> byHome = new TreeMap<>();

  /** The items that a rollback of blocks alone has copied, so that their holders give them up. */
  final List<Lot> copies = new ArrayList<>();

  /** {@code restored} are the records that have come back with their blocks. */
  ItemTrace(ItemPlan plan, Set<RecordKey> restored, Shortfalls shortfalls) {
    this.plan = plan;
    this.restored = restored;
    this.shortfalls = shortfalls;
  }

  /** Adds items that lie in a record now. */
  void add(RecordKey key, Container now) {
    now.stacks()
        .forEach(
            stack ->
                lots(key).add(new Lot(new Lot.Place(key, stack, now.version()), stack.count())));
  }

  /** Returns every lot, at its home. */
  List<Lot> run() {
    List<Step> steps = new ArrayList<>();
    for (Pairing.Transfer move : plan.transfers) {
      long earlier = Math.min(move.loss().revision, move.gain().revision);
      steps.add(new Step(earlier, () -> sendBack(move)));
    }
    plan.unpaired.forEach(leg -> steps.add(new Step(leg.revision, () -> settle(leg))));
    steps.sort(Comparator.comparingLong(Step::revision).reversed());
    steps.forEach(step -> step.action.run());
    return byHome.values().stream().flatMap(List::stream).toList();
  }

  private boolean comesBack(Leg leg) {
    return plan.isReturning(leg) && restored.contains(leg.key);
  }

  private boolean isOwed(Leg loss) {
    return comesBack(loss)
        || (loss.broken != Leg.Break.SETTLED && plan.revisions.contains(loss.revision));
  }

  private void settle(Leg leg) {
    List<RecordHistory.Shortfall> withheld = plan.withheld.getOrDefault(leg, List.of());
    if (leg.isGain) {
      shortfalls.add(RecordHistory.Reason.NO_SOURCE, leg.key, leg.item(), leg.open);
    } else if (comesBack(leg)) {
      // Nobody got these, so they come back with their block, as in any rollback.
      lots(leg.key).add(new Lot(new Lot.Place(leg.key, leg.stack, leg.version), leg.open));
      withheld.forEach(shortfalls::add);
    } else if (isOwed(leg) && leg.broken != Leg.Break.COPIED) {
      shortfalls.add(RecordHistory.Reason.USED_UP, leg.key, leg.item(), leg.open);
      withheld.forEach(shortfalls::add);
    }
  }

  /** Takes the very items if they are there, or else those of the name that have changed since. */
  private void sendBack(Pairing.Transfer move) {
    Leg gain = move.gain();
    Leg loss = move.loss();
    if (gain.key.equals(loss.key) || !isOwed(loss)) {
      return;
    }
    List<Lot> target =
        loss.broken == Leg.Break.COPIED && !comesBack(loss) ? copies : lots(loss.key);
    List<Lot> held = lots(gain.key);
    long left = move.count();
    for (boolean exact : List.of(true, false)) {
      for (int i = held.size() - 1; i >= 0 && left > 0; i--) {
        Lot lot = held.get(i);
        if (lot.count > 0 && (exact ? lot.home.stack().isLike(gain.stack) : isWorn(lot, gain))) {
          long count = Math.min(left, lot.count);
          target.add(lot.before(move, count));
          left -= count;
          if (lot.count == 0) {
            held.remove(i);
          }
        }
      }
    }
    shortfalls.add(RecordHistory.Reason.SPENT, gain.key, gain.item(), left);
  }

  /** Returns whether a lot can only be what a leg gained, with data that has changed since. */
  private boolean isWorn(Lot lot, Leg gain) {
    Stack stack = lot.home.stack();
    return stack.item().equals(gain.item())
        && !lot.isAway()
        && !gain.others.contains(stack.data())
        && !plan.arrivedLater(gain.key, stack);
  }

  private List<Lot> lots(RecordKey key) {
    return byHome.computeIfAbsent(key, unused -> new ArrayList<>());
  }
}
