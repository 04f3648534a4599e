package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Debt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One side of a move: alike items that a change put into a record, or took out of it. */
final class Leg {
  /** What became of the attached record that a leg's items went with. */
  enum Break {
    /** The record stayed. */
    NONE,
    /** It went with its block. */
    BROKEN,
    /** A rollback of blocks alone has brought it back full, so what was taken exists twice. */
    COPIED,
    /** A rollback of items has brought it back, and owes it nothing more. */
    SETTLED
  }

  final long revision;
  final RecordKey key;
  final boolean isGain;

  /** One of their stacks, as the record had it. */
  final Stack stack;

  /** The version of the record's type that {@link #stack} is written in. */
  final int version;

  /** The record's legs of the same name in the other direction: an exchange, or mere wear. */
  final List<Leg> opposites = new ArrayList<>(0);

  /** How many have no other side yet. */
  long open;

  Break broken = Break.NONE;

  /** For a break, the revision of the record's last version before it. */
  long lastSaved;

  /** When its change was made, in milliseconds; 0 where that was not looked up. */
  long time;

  /**
   * For a loss that is owed, the rollback that noted it. What was gained since is not its items.
   */
  long notedAt = Long.MAX_VALUE;

  /** Whether its change stands undone, so that it only stands for a {@link Debt}. */
  boolean isDebt;

  /** Whether a rollback made it. Those save both sides of every move in one change. */
  boolean byRollback;

  /** Whether the record was there both before and after the change. */
  final boolean recordStayed;

  private final int firstStack;

  private Leg(
      RecordRewrite change,
      Stack stack,
      int firstStack,
      long delta,
      Container before,
      Container after) {
    this.firstStack = firstStack;
    recordStayed = before.exists() && after.exists();
    revision = change.revision();
    key = change.key();
    isGain = delta > 0;
    this.stack = stack;
    version = (isGain ? after : before).version();

    open = Math.abs(delta);
  }

  /** Returns a leg for each kind of item whose count differs between a record's two versions. */
  static List<Leg> of(RecordRewrite change, Map<String, String> aliases) {
    return of(
        change,
        new Container(change.layout(), aliases, change.before()),
        new Container(change.layout(), aliases, change.after()));
  }

  static List<Leg> of(RecordRewrite change, Container before, Container after) {
    Map<List<Object>, Long> deltas = new HashMap<>();
    after.stacks().forEach(stack -> deltas.merge(stack.kind(), stack.count(), Long::sum));
    before.stacks().forEach(stack -> deltas.merge(stack.kind(), -stack.count(), Long::sum));
    List<Leg> legs = new ArrayList<>();
    for (Container side : List.of(after, before)) {
      List<Stack> stacks = side.stacks();
      for (int i = 0; i < stacks.size(); i++) {
        Stack stack = stacks.get(i);
        long delta = deltas.getOrDefault(stack.kind(), 0L);
        if (side.equals(after) ? delta > 0 : delta < 0) {
          legs.add(new Leg(change, stack, i, delta, before, after));
          deltas.remove(stack.kind());
        }
      }
    }
    for (Leg leg : legs) {
      legs.stream()
          .filter(other -> other.isGain != leg.isGain && other.item().equals(leg.item()))
          .forEach(leg.opposites::add);
      leg.broken = change.removesAttached() ? Break.BROKEN : Break.NONE;
    }
    return legs;
  }

  String item() {
    return stack.item();
  }

  Debt.Side side() {
    return new Debt.Side(revision, key, firstStack);
  }
}
