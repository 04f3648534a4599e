package dev.worldstore.lab;

import dev.worldstore.Player;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Items that one change carried from one record to another.
 *
 * @param from null if no record lost them: they were mined or crafted
 * @param to null if no record gained them: they were used up
 */
record Transfer(
    long revision,
    Instant time,
    String actor,
    String item,
    long count,
    @Nullable RecordKey from,
    @Nullable RecordKey to) {

  /** Pairs the losses of one change with its gains of the same item. */
  static List<Transfer> of(List<RecordHistory.Move> change) {
    long[] left = change.stream().mapToLong(move -> Math.abs(move.delta())).toArray();
    Map<String, Deque<Integer>> gains = new HashMap<>();
    for (int i = 0; i < left.length; i++) {
      if (change.get(i).delta() > 0) {
        gains.computeIfAbsent(change.get(i).item(), item -> new ArrayDeque<>()).add(i);
      }
    }
    List<Transfer> transfers = new ArrayList<>();
    for (int i = 0; i < left.length; i++) {
      RecordHistory.Move loss = change.get(i);
      Deque<Integer> open = gains.getOrDefault(loss.item(), new ArrayDeque<>());
      while (loss.delta() < 0 && left[i] > 0 && !open.isEmpty()) {
        int gain = open.element();
        long count = Math.min(left[i], left[gain]);
        transfers.add(of(loss, count, loss.key(), change.get(gain).key()));
        left[i] -= count;
        left[gain] -= count;
        if (left[gain] == 0) {
          open.remove();
        }
      }
    }
    for (int i = 0; i < left.length; i++) {
      RecordHistory.Move move = change.get(i);
      boolean lost = move.delta() < 0;
      if (left[i] > 0) {
        transfers.add(of(move, left[i], lost ? move.key() : null, lost ? null : move.key()));
      }
    }
    return transfers;
  }

  private static Transfer of(
      RecordHistory.Move move, long count, @Nullable RecordKey from, @Nullable RecordKey to) {
    return new Transfer(move.revision(), move.time(), move.actor(), move.item(), count, from, to);
  }

  /** Returns whether a player only mined, crafted or used something, as players do all day. */
  boolean isEveryday() {
    RecordKey only = from == null ? to : to == null ? from : null;
    return only != null && only.type().equals(Player.TYPE.name());
  }
}
