package dev.worldstore.lab;

import dev.worldstore.RecordHistory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Pairs each actor's losses and gains of an item: those of one change first, then the nearest. */
final class ItemTransfers {
  /** A loss and a gain that lie further apart are two deeds. */
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);

  /** How many moves that do not fit are passed over in search of one that does. */
  private static final int MAX_MISSES = 16;

  /** A move, and how many of its items have no other side yet. */
  private static final class Leg {
    final RecordHistory.Move move;
    long open;

    Leg(RecordHistory.Move move) {
      this.move = move;
      open = Math.abs(move.delta());
    }
  }

  private final List<ItemTransfer> found = new ArrayList<>();

  private ItemTransfers() {}

  /** Both the moves and their transfers are newest first. */
  static List<ItemTransfer> of(List<RecordHistory.Move> moves) {
    Map<List<String>, List<Leg>> alike = new LinkedHashMap<>();
    for (RecordHistory.Move move : moves) {
      alike
          .computeIfAbsent(List.of(move.actor(), move.item()), key -> new ArrayList<>())
          .add(new Leg(move));
    }
    ItemTransfers transfers = new ItemTransfers();
    alike.values().forEach(transfers::pairAll);
    transfers.found.sort(Comparator.comparingLong(ItemTransfer::revision).reversed());
    return transfers.found;
  }

  private void pairAll(List<Leg> legs) {
    long span = legs.get(0).move.revision() - legs.get(legs.size() - 1).move.revision();
    for (long gap = 0; gap <= 2 * span; gap = Math.max(1, 2 * gap)) {
      Deque<Leg> gains = new ArrayDeque<>();
      Deque<Leg> losses = new ArrayDeque<>();
      for (Leg leg : legs) {
        boolean isGain = leg.move.delta() > 0;
        pair(leg, (isGain ? losses : gains).iterator(), gap);
        if (leg.open > 0) {
          (isGain ? gains : losses).push(leg);
        }
      }
      legs.removeIf(leg -> leg.open == 0);
    }
    legs.forEach(leg -> found.add(ItemTransfer.of(leg.move, leg.move, leg.open)));
  }

  /** Pairs a leg with later ones that lie at most {@code gap} revisions from it. */
  private void pair(Leg leg, Iterator<Leg> nearestFirst, long gap) {
    for (int misses = 0; leg.open > 0 && misses < MAX_MISSES && nearestFirst.hasNext(); ) {
      Leg later = nearestFirst.next();
      if (later.move.revision() - leg.move.revision() > gap) {
        return;
      } else if (!fit(leg.move, later.move)) {
        misses++;
        continue;
      }
      long count = Math.min(leg.open, later.open);
      found.add(ItemTransfer.of(leg.move, later.move, count));
      leg.open -= count;
      later.open -= count;
      if (later.open == 0) {
        nearestFirst.remove();
      }
    }
  }

  private static boolean fit(RecordHistory.Move one, RecordHistory.Move other) {
    return !one.key().equals(other.key())
        && Duration.between(one.time(), other.time()).abs().compareTo(MAX_DELAY) <= 0;
  }
}
