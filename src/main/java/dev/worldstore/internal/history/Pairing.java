package dev.worldstore.internal.history;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Works out which loss each gain is the other side of. The surest pairs are made first: those with
 * the same data before those with only the same name, and those of one change before those that a
 * game saved in two.
 */
final class Pairing {
  /** How many of the nearest legs are searched for one with the same data. */
  private static final int NEARBY = 64;

  /** How far apart a game may save the two sides of a move, even if it waits for a logout. */
  private static final long LATEST_SAVE = Duration.ofDays(1).toMillis();

  private final List<Transfer> transfers = new ArrayList<>();

  private Pairing() {}

  /** Returns the transfers among some legs, and leaves the rest of each leg open. */
  static List<Transfer> of(List<Leg> legs) {
    Pairing pairing = new Pairing();
    List<Leg> oldestFirst = new ArrayList<>(legs);
    oldestFirst.sort(
        Comparator.<Leg>comparingLong(leg -> leg.revision).thenComparing(leg -> leg.key));
    groups(oldestFirst, Leg::item).forEach(pairing::pairOneName);
    return pairing.transfers;
  }

  private void pairOneName(List<Leg> legs) {
    List<List<Leg>> changes = groups(legs, leg -> leg.revision);
    changes.forEach(change -> inChange(change, Pairing::isSureInOneChange));
    List<Leg> twoSided = legs.stream().filter(leg -> !leg.opposites.isEmpty()).toList();
    across(twoSided, NEARBY / 8, (gain, loss) -> isExchange(gain, loss) && isTelling(gain, loss));
    // What is left of a record's two sides is one item whose data changed.
    twoSided.stream()
        .filter(leg -> leg.isGain)
        .forEach(gain -> gain.opposites.forEach(loss -> pair(gain, loss)));
    changes.forEach(change -> inChange(change, (gain, loss) -> true));
    // What a rollback added came with a broken chest, and not from what somebody ate.
    pairTheRest(
        legs.stream().filter(leg -> leg.byRollback || leg.broken != Leg.Break.NONE).toList());
    pairTheRest(legs.stream().filter(leg -> !leg.byRollback).toList());
  }

  private void pairTheRest(List<Leg> legs) {
    // A record's own loss comes later: eating five gems does not explain getting fifty.
    across(legs, NEARBY, Pairing::isLikelyOneMove);
    across(legs, NEARBY, (gain, loss) -> mayBeOneMove(gain, loss) && agree(gain, loss));
    across(legs, NEARBY, Pairing::mayBeOneMove);
  }

  private static boolean mayBeOneMove(Leg gain, Leg loss) {
    return gain.key.equals(loss.key)
        || gain.byRollback
        || loss.byRollback
        || Math.abs(gain.time - loss.time) <= LATEST_SAVE;
  }

  private static boolean isLikelyOneMove(Leg gain, Leg loss) {
    return !gain.key.equals(loss.key)
        && Math.abs(gain.time - loss.time) <= Pickups.WINDOW
        && agree(gain, loss);
  }

  /** Two tools that wear in one change may pass through the same data, and are no exchange. */
  private static boolean isSureInOneChange(Leg gain, Leg loss) {
    return (gain.opposites.isEmpty() || loss.opposites.isEmpty())
        ? agree(gain, loss)
        : isExchange(gain, loss);
  }

  private static boolean isExchange(Leg gain, Leg loss) {
    return !gain.key.equals(loss.key)
        && agree(gain, loss)
        && gain.opposites.stream()
            .anyMatch(given -> loss.opposites.stream().anyMatch(got -> agree(got, given)));
  }

  /** Returns false where the two types share no field that tells the exchanged items apart. */
  private static boolean isTelling(Leg gain, Leg loss) {
    return gain.opposites.stream().noneMatch(given -> agree(given, loss));
  }

  private static boolean agree(Leg one, Leg other) {
    return one.stack.agreesWith(other.stack);
  }

  private void inChange(List<Leg> legs, BiPredicate<Leg, Leg> fits) {
    Deque<Leg> losses = new ArrayDeque<>();
    Map<List<Object>, Deque<Leg>> alike = new HashMap<>();
    for (Leg leg : legs) {
      if (!leg.isGain && leg.open > 0) {
        losses.add(leg);
        alike.computeIfAbsent(leg.stack.kind(), kind -> new ArrayDeque<>()).add(leg);
      }
    }
    List<Leg> gains = legs.stream().filter(leg -> leg.isGain).toList();
    for (Leg gain : gains) {
      Deque<Leg> same = alike.get(gain.stack.kind());
      if (same != null) {
        pairWithAny(gain, same.iterator(), 0, NEARBY, fits);
      }
    }
    gains.forEach(gain -> pairWithAny(gain, losses.iterator(), 0, 4 * NEARBY, fits));
  }

  /** Pairs legs that lie few revisions apart before those that lie many. */
  private void across(List<Leg> oldestFirst, int searched, BiPredicate<Leg, Leg> fits) {
    List<Leg> open = new ArrayList<>(oldestFirst);
    for (long gap = 1; ; gap *= 2) {
      open.removeIf(leg -> leg.open == 0 || leg.broken == Leg.Break.SETTLED);
      Deque<Leg> gains = new ArrayDeque<>();
      Deque<Leg> losses = new ArrayDeque<>();
      for (Leg leg : open) {
        // A chest still had its items when it was last saved, so no gain before that is of them.
        long oldest = Math.max(leg.revision - gap, leg.lastSaved + 1);
        pairWithAny(leg, (leg.isGain ? losses : gains).iterator(), oldest, searched, fits);
        if (leg.open > 0) {
          (leg.isGain ? gains : losses).push(leg);
        }
      }
      if (gains.isEmpty()
          || losses.isEmpty()
          || gap >= open.get(open.size() - 1).revision - open.get(0).revision) {
        return;
      }
    }
  }

  /** It gives up at a leg before revision {@code oldest}, or after so many that do not fit. */
  private void pairWithAny(
      Leg leg, Iterator<Leg> others, long oldest, int searched, BiPredicate<Leg, Leg> fits) {
    for (int misses = 0; leg.open > 0 && misses < searched && others.hasNext(); ) {
      Leg other = others.next();
      Leg gain = leg.isGain ? leg : other;
      Leg loss = leg.isGain ? other : leg;
      if (other.revision < oldest) {
        return;
      } else if (leg.revision >= other.notedAt) {
        // The legs come oldest first, so no later one can pair with it either.
        others.remove();
        continue;
      } else if (other.open == 0 || fits.test(gain, loss)) {
        pair(gain, loss);
      } else {
        misses++;
      }
      if (other.open == 0) {
        others.remove();
      }
    }
  }

  private void pair(Leg gain, Leg loss) {
    long count = Math.min(gain.open, loss.open);
    gain.open -= count;
    loss.open -= count;
    if (count > 0 && (gain.revision != loss.revision || !gain.key.equals(loss.key))) {
      transfers.add(new Transfer(loss, gain, count, null));
    }
  }

  private static <K extends Comparable<K>> List<List<Leg>> groups(
      List<Leg> legs, Function<Leg, K> key) {
    return List.copyOf(
        legs.stream()
            .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
            .values());
  }
}
