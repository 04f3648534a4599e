package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Debt;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/**
 * Traces the items that exist now back through a plan's moves, newest first, to the record where
 * each belongs. It writes nothing, so a record that an item merely passed through needs no room.
 */
final class ItemTrace {
  private record Step(long revision, Runnable action) {}

  private final ItemPlan plan;
  private final Set<RecordKey> restored;
  private final Shortfalls shortfalls;
  private final Map<RecordKey, Map<List<Object>, List<Lot>>> byHome = new TreeMap<>();

  private final Map<Transfer, Long> lacking = new LinkedHashMap<>();

  /** What could not be taken back. */
  final List<Debt> unpaid = new ArrayList<>();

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
        .forEach(stack -> keep(new Lot(new Lot.Place(key, stack, now.version()), stack.count())));
  }

  /** Returns every lot, at its home. */
  List<Lot> run() {
    List<Step> steps = new ArrayList<>();
    for (Transfer move : plan.transfers) {
      long earlier = Math.min(move.loss.revision, move.gain.revision);
      steps.add(new Step(earlier, () -> sendBack(move, move.count)));
    }
    plan.unpaired.forEach(leg -> steps.add(new Step(leg.revision, () -> settle(leg))));
    steps.sort(Comparator.comparingLong(Step::revision).reversed());
    steps.forEach(step -> step.action.run());
    // A record that was short at its turn may since have got back what it gave away earlier.
    new LinkedHashMap<>(lacking).forEach(this::sendBack);
    lacking.forEach(this::report);
    return byHome.values().stream()
        .flatMap(kinds -> kinds.values().stream())
        .flatMap(List::stream)
        .toList();
  }

  private boolean comesBack(Leg leg) {
    return plan.isReturning(leg) && restored.contains(leg.key);
  }

  private boolean isOwed(Leg loss) {
    return comesBack(loss)
        || loss.isDebt
        || (loss.broken != Leg.Break.SETTLED && plan.revisions.contains(loss.revision));
  }

  private void settle(Leg leg) {
    List<RecordHistory.Shortfall> withheld = plan.withheld.getOrDefault(leg, List.of());
    long missing = withheld.stream().mapToLong(RecordHistory.Shortfall::count).sum();
    if (leg.isGain) {
      long left =
          plan.copyLegs.contains(leg)
              ? take(leg, leg.open, lot -> true, (lot, n) -> copies.add(lot.split(n)))
              : leg.open;
      shortfalls.add(RecordHistory.Reason.NO_SOURCE, leg.key, leg.item(), left);
      return;
    } else if (plan.copyLegs.contains(leg)) {
      keep(Lot.givenBack(leg));
    } else if (comesBack(leg)) {
      // Nobody got these, so they come back with their block, as in any rollback.
      keep(new Lot(new Lot.Place(leg.key, leg.stack, leg.version), leg.open));
      withheld.forEach(shortfalls::add);
    } else if (!isOwed(leg)) {
      return;
    } else {
      missing += leg.open;
      if (leg.broken != Leg.Break.COPIED && !leg.isDebt) {
        shortfalls.add(RecordHistory.Reason.USED_UP, leg.key, leg.item(), leg.open);
        withheld.forEach(shortfalls::add);
      }
    }
    // A wider rollback may yet find who got a chest's items. What players eat is not worth a note.
    if (StoredRecord.attachedBlock(leg.key.id()) != null) {
      unpaid.add(new Debt(leg.side(), null, false, missing));
    }
  }

  private void sendBack(Transfer move, long count) {
    Leg loss = move.loss;
    if (move.gain.key.equals(loss.key) || !isOwed(loss)) {
      return;
    }
    Consumer<Lot> target =
        loss.broken == Leg.Break.COPIED && !comesBack(loss) ? copies::add : this::keep;
    long left =
        take(
            move.gain,
            count,
            move::mayBePaidWith,
            (lot, taken) -> target.accept(lot.before(move, taken)));
    if (left > 0) {
      lacking.put(move, left);
    } else {
      lacking.remove(move);
    }
  }

  /** An old debt is not reported again, unless its chest comes back short now. */
  private void report(Transfer move, long count) {
    Transfer.OldDebt old = move.oldDebt;
    if (old == null || comesBack(move.loss)) {
      shortfalls.add(RecordHistory.Reason.SPENT, move.gain.key, move.gain.item(), count);
    }
    unpaid.add(new Debt(move.loss.side(), move.gain.side(), old != null && old.stuck(), count));
  }

  /** Takes the very items that a leg gained, or else what they wore into. Returns how many lack. */
  private long take(Leg gain, long count, Predicate<Lot> may, ObjLongConsumer<Lot> taker) {
    long left = take(lots(gain.key, gain.stack), count, may, taker);
    if (left > 0) {
      for (Stack worn : plan.wear.of(gain)) {
        left = take(lots(gain.key, worn), left, may, taker);
      }
    }
    return left;
  }

  private static long take(
      List<Lot> held, long count, Predicate<Lot> may, ObjLongConsumer<Lot> taker) {
    long left = count;
    for (int i = held.size() - 1; i >= 0 && left > 0; i--) {
      Lot lot = held.get(i);
      if (lot.count > 0 && may.test(lot)) {
        long taken = Math.min(left, lot.count);
        taker.accept(lot, taken);
        left -= taken;
      }
      if (lot.count == 0) {
        held.remove(i);
      }
    }
    return left;
  }

  private void keep(Lot lot) {
    lots(lot.home.key(), lot.home.stack()).add(lot);
  }

  private List<Lot> lots(RecordKey key, Stack kind) {
    return byHome
        .computeIfAbsent(key, unused -> new LinkedHashMap<>())
        .computeIfAbsent(kind.kind(), unused -> new ArrayList<>());
  }
}
