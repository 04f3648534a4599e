package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Debt;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the standing rollbacks have left unpaid. Each notes how it changed the balances, so undoing
 * one takes back just its share. A later rollback takes up the debts that it may be able to pay.
 */
final class Debts {
  /** A record as one change wrote it. */
  private record Write(RecordKey key, long revision) {}

  private final MatchingChanges matching;

  /** The keys here have a count of 0. */
  private final Map<Debt, Long> balances = new LinkedHashMap<>();

  private final Map<Debt, Long> notedAt = new HashMap<>();

  private final Set<Write> creditors = new HashSet<>();

  /** What this rollback adds to the balances by taking debts up. */
  private final Map<Debt, Long> taken = new LinkedHashMap<>();

  private final Map<Write, RecordRewrite> changes = new HashMap<>();

  Debts(MatchingChanges matching) {
    this.matching = matching;
    matching.standingRollbacks.forEach(
        (revision, note) -> {
          for (Debt debt : note.debts()) {
            add(balances, debt, debt.count());
            notedAt.putIfAbsent(debt.withCount(0), revision);
          }
        });
    balances.forEach(
        (debt, balance) -> creditors.add(new Write(debt.loss().key(), debt.loss().revision())));
  }

  boolean isOwed(RecordKey key, long lostAt) {
    return creditors.contains(new Write(key, lostAt));
  }

  private static void add(Map<Debt, Long> counts, Debt debt, long count) {
    if (count != 0) {
      counts.merge(debt.withCount(0), count, (a, b) -> a + b == 0 ? null : a + b);
    }
  }

  /** Returns whether items of a change that fits the filter are waiting for room. */
  boolean anyStuck() {
    return balances.entrySet().stream()
        .anyMatch(
            each -> each.getValue() > 0 && each.getKey().stuck() && fitsFilter(each.getKey()));
  }

  private boolean fitsFilter(Debt debt) {
    Debt.Side gain = debt.gain();
    return matching.fitsFilter(debt.loss().revision())
        || (gain != null && matching.fitsFilter(gain.revision()));
  }

  /** Takes off these legs what was paid of them after a rollback that has since been undone. */
  void deductPayments(List<Leg> legs) {
    Map<Debt.Side, Leg> gains = new HashMap<>();
    Map<Debt.Side, Leg> losses = new HashMap<>();
    legs.forEach(leg -> (leg.isGain ? gains : losses).put(leg.side(), leg));
    balances.forEach(
        (debt, balance) -> {
          Leg loss = losses.get(debt.loss());
          Leg gain = gains.get(debt.gain());
          if (balance < 0 && loss != null) {
            add(taken, debt, -balance);
            loss.open = Math.max(0, loss.open + balance);
            if (gain != null) {
              gain.open = Math.max(0, gain.open + balance);
            }
          }
        });
  }

  /**
   * Takes up the debts of the changes that fit the filter, of the chests that are to come back, and
   * of the records that items may return to. It adds each as a transfer, or as an open loss.
   */
  void takeUp(StorageReader db, ItemPlan plan, List<Leg> fresh, List<Leg> losses) {
    Predicate<Debt> returns =
        debt -> plan.returning.getOrDefault(debt.loss().key(), 0L) == debt.loss().revision();
    Map<RecordKey, List<Debt>> byDebtor = new HashMap<>();
    Set<Debt> due = new LinkedHashSet<>();
    Deque<RecordKey> homes = new ArrayDeque<>();
    fresh.stream().filter(leg -> !leg.isGain).forEach(leg -> homes.add(leg.key));
    balances.forEach(
        (debt, balance) -> {
          Debt.Side gain = debt.gain();
          if (balance < 0 || (returns.test(debt) && !matching.isUndone(debt.loss().revision()))) {
            return;
          }
          if (returns.test(debt) || ((gain == null || debt.stuck()) && fitsFilter(debt))) {
            due.add(debt);
            homes.add(debt.loss().key());
          } else if (gain != null) {
            byDebtor.computeIfAbsent(gain.key(), unused -> new ArrayList<>()).add(debt);
          }
        });
    Set<Debt> retried = Set.copyOf(due);
    while (!homes.isEmpty()) {
      for (Debt debt : Objects.requireNonNullElse(byDebtor.remove(homes.pop()), List.<Debt>of())) {
        due.add(debt);
        homes.add(debt.loss().key());
      }
    }
    read(db, due);
    for (Debt debt : due) {
      long count = balances.getOrDefault(debt, 0L);
      Leg loss = leg(plan, debt.loss(), false);
      Leg gain = leg(plan, debt.gain(), true);
      if (loss != null && debt.gain() == null) {
        loss.open = count;
        loss.notedAt = notedAt.getOrDefault(debt, 0L);
        losses.add(loss);
        add(taken, debt, -count);
      } else if (loss != null && gain != null) {
        Transfer.OldDebt old =
            debt.stuck() && retried.contains(debt)
                ? null
                : new Transfer.OldDebt(notedAt.getOrDefault(debt, 0L), debt.stuck());
        plan.transfers.add(new Transfer(loss, gain, count, old));
        add(taken, debt, -count);
      }
    }
  }

  private void read(StorageReader db, Set<Debt> due) {
    Set<Long> revisions = new HashSet<>();
    for (Debt debt : due) {
      Debt.Side gain = debt.gain();
      revisions.add(debt.loss().revision());
      revisions.add((gain == null ? debt.loss() : gain).revision());
    }
    // A row of versions may outlast the times and actors of its oldest changes.
    long floor = db.head().historyFloor();
    revisions.removeIf(revision -> revision <= floor);
    RecordRewrite.forRevisions(
        db, revisions, change -> changes.put(new Write(change.key(), change.revision()), change));
  }

  /** Returns null if history no longer has the change. */
  private @Nullable Leg leg(ItemPlan plan, Debt.@Nullable Side side, boolean isGain) {
    RecordRewrite change =
        side == null ? null : changes.get(new Write(side.key(), side.revision()));
    if (change != null) {
      for (Leg leg : plan.legsOf(change)) {
        if (leg.isGain == isGain && leg.side().equals(side)) {
          leg.isDebt = true;
          leg.open = 0;
          leg.opposites.clear();
          return leg;
        }
      }
    }
    return null;
  }

  /** Returns the note of a rollback that leaves these unpaid, of all that its plan has. */
  List<Debt> note(List<Debt> unpaid) {
    Map<Debt, Long> sums = new LinkedHashMap<>(taken);
    unpaid.forEach(debt -> add(sums, debt, debt.count()));
    return sums.entrySet().stream().map(each -> each.getKey().withCount(each.getValue())).toList();
  }
}
