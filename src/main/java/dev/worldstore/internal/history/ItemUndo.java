package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.RecordChanges;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Undoes a plan's moves in one change, in two steps. First it traces the items that exist now back
 * through the moves, newest first, to the record where each belongs. Then it carries them there as
 * far as there is room. An item leaves one record only as it enters another, so none is made or
 * lost, and a record that it merely passed through needs no room.
 */
final class ItemUndo {
  private static final long USUAL_STACK = 64;

  /**
   * Alike items that lie in {@code source} now, and would be {@code shown} where they are traced
   * to.
   */
  private static final class Lot {
    final @Nullable RecordKey source;
    final Stack stored;
    final Stack shown;
    final int version;
    long count;

    /** With no source, they went with a block and come back with it. */
    Lot(@Nullable RecordKey source, Stack stored, Stack shown, int version, long count) {
      this.source = source;
      this.stored = stored;
      this.shown = shown;
      this.version = version;
      this.count = count;
    }
  }

  /** The part of a leg that has no counterpart yet. */
  private static final class Open {
    final ItemPlan.Leg leg;
    long count;

    Open(ItemPlan.Leg leg) {
      this.leg = leg;
      count = Math.abs(leg.count());
    }
  }

  private record Cause(RecordHistory.Reason reason, RecordKey key, String item) {}

  private final ItemPlan plan;
  private final RecordChanges records;
  private final RecordTypes types;
  private final Map<RecordKey, List<Lot>> lots = new TreeMap<>();
  private final Map<RecordKey, @Nullable StoredRecord> found = new HashMap<>();
  private final Map<RecordKey, Container> containers = new HashMap<>();
  private final Set<RecordKey> replaced = new HashSet<>();
  private final Map<String, Long> largest = new HashMap<>();
  private final Map<Cause, Long> shortfalls = new LinkedHashMap<>();
  final Set<RecordKey> changed = new TreeSet<>();
  long returned;

  /** Reads the records through the change, before it writes any block. */
  ItemUndo(ItemPlan plan, RecordChanges records, RecordTypes types) {
    this.plan = plan;
    this.records = records;
    this.types = types;
    plan.rooms.keySet().forEach(key -> found.put(key, records.get(key)));
  }

  /**
   * Writes the records, once the change has its blocks and the records that come back with them.
   */
  void apply(Draft draft) {
    plan.rooms.forEach(this::open);
    trace();
    carry();
    for (RecordKey key : changed) {
      Container container = container(key);
      if (container.exists()
          && !records.restore(container.toRecord(), types.registered(key.type()))) {
        throw new WorldStoreException.Invalid(
            "Items cannot be rolled back: record "
                + key
                + " would break a unique index, or its parent is gone");
      }
    }
    if (!changed.isEmpty()) {
      Effect note = new Effect.UndoItems(List.copyOf(plan.changes.descendingKeySet()));
      draft.reserve(Mutation.weight(note), 0).add(note);
    }
  }

  List<RecordHistory.Shortfall> shortfalls() {
    return shortfalls.entrySet().stream()
        .map(
            each ->
                new RecordHistory.Shortfall(
                    each.getKey().reason, each.getKey().key, each.getKey().item, each.getValue()))
        .toList();
  }

  private void open(RecordKey key, Room room) {
    Container now = new Container(room.layout, plan.aliases, found.get(key));
    room.learnFrom(now);
    room.largest.forEach((item, count) -> largest.merge(item, count, Math::max));
    StoredRecord afterBlocks = records.get(key);
    Container container = now;
    if (!Objects.equals(afterBlocks, found.get(key))) {
      // What comes back with a block starts empty, since its items may be elsewhere now.
      container = new Container(room.layout, plan.aliases, afterBlocks);
      for (Stack stack : container.stacks()) {
        container.remove(stack, stack.count(), room);
      }
      replaced.add(key);
      changed.add(key);
    }
    containers.put(key, container);
    lots.put(key, new ArrayList<>());
    now.stacks()
        .forEach(stack -> lots(key).add(new Lot(key, stack, stack, now.version(), stack.count())));
  }

  /**
   * A game may save the two sides of a move in different changes, so open legs wait for older ones.
   */
  private void trace() {
    Map<String, Deque<Open>> gains = new TreeMap<>();
    Map<String, Deque<Open>> losses = new TreeMap<>();
    for (List<ItemPlan.Leg> legs : plan.changes.values()) {
      List<Open> open =
          legs.stream().filter(leg -> !plan.cameBack.contains(leg)).map(Open::new).toList();
      List<Open> lost = open.stream().filter(each -> each.leg.count() < 0).toList();
      for (boolean sameData : List.of(true, false)) {
        for (Open gain : open.stream().filter(each -> each.leg.count() > 0).toList()) {
          for (Open loss : lost) {
            if (gain.leg.stack().item().equals(loss.leg.stack().item())
                && (!sameData || gain.leg.stack().agreesWith(loss.leg.stack()))) {
              sendBack(gain, loss);
            }
          }
        }
      }
      for (Open each : open) {
        boolean isGain = each.leg.count() > 0;
        String item = each.leg.stack().item();
        Deque<Open> waiting =
            (isGain ? losses : gains).computeIfAbsent(item, unused -> new ArrayDeque<>());
        while (each.count > 0 && !waiting.isEmpty()) {
          Open other = waiting.element();
          sendBack(isGain ? each : other, isGain ? other : each);
          if (other.count == 0) {
            waiting.pop();
          }
        }
        if (each.count > 0 && each.leg.withRecord() && replaced.contains(each.leg.key())) {
          // Nobody got these, so they come back with their block, as in any rollback.
          lots(each.leg.key())
              .add(
                  new Lot(
                      null, each.leg.stack(), each.leg.stack(), each.leg.version(), each.count));
        } else if (each.count > 0) {
          (isGain ? gains : losses).computeIfAbsent(item, unused -> new ArrayDeque<>()).push(each);
        }
      }
    }
    gains.forEach(
        (item, left) ->
            left.forEach(
                open -> report(RecordHistory.Reason.NO_SOURCE, open.leg.key(), item, open.count)));
    losses.forEach(
        (item, left) ->
            left.forEach(
                open -> report(RecordHistory.Reason.USED_UP, open.leg.key(), item, open.count)));
  }

  /** Takes the very items if they are there, or else those of the name that have changed since. */
  private void sendBack(Open gain, Open loss) {
    long left = Math.min(gain.count, loss.count);
    gain.count -= left;
    loss.count -= left;
    if (left == 0 || gain.leg.key().equals(loss.leg.key())) {
      return;
    }
    Stack gained = gain.leg.stack();
    List<Lot> held = lots(gain.leg.key());
    for (boolean exact : List.of(true, false)) {
      for (int i = held.size() - 1; i >= 0 && left > 0; i--) {
        Lot lot = held.get(i);
        boolean fits =
            exact
                ? lot.shown.isLike(gained)
                : lot.shown.item().equals(gained.item())
                    && !gain.leg.others().contains(lot.shown.data())
                    && !plan.arrivedLater(gain.leg.key(), lot.shown)
                    && gain.leg.key().equals(lot.source);
        if (fits) {
          long count = Math.min(left, lot.count);
          boolean sameShape =
              gain.leg.key().type().equals(loss.leg.key().type())
                  && lot.version == loss.leg.version();
          Stack shown =
              sameShape
                  ? loss.leg.stack().withData(lot.shown.data())
                  : loss.leg.stack().withDataOf(lot.shown);
          lots(loss.leg.key())
              .add(new Lot(lot.source, lot.stored, shown, loss.leg.version(), count));
          left -= count;
          lot.count -= count;
          if (lot.count == 0) {
            held.remove(i);
          }
        }
      }
    }
    report(RecordHistory.Reason.SPENT, gain.leg.key(), gained.item(), left);
  }

  /** Each lot that leaves may make room for another, so it goes round until nothing moves. */
  private void carry() {
    lots.forEach(
        (key, held) -> held.removeIf(lot -> key.equals(lot.source) && !replaced.contains(key)));
    for (boolean moved = true; moved; ) {
      moved = false;
      for (RecordKey key : lots.keySet()) {
        for (Lot lot : lots(key)) {
          moved |= lot.count > 0 && carry(lot, key);
        }
      }
    }
    lots.forEach((key, held) -> held.forEach(lot -> leave(lot, key)));
  }

  private boolean carry(Lot lot, RecordKey to) {
    long count = put(to, lot.shown, lot.version, lot.count);
    if (count == 0) {
      return false;
    }
    lot.count -= count;
    RecordKey from = lot.source;
    if (from != null && !from.equals(to)) {
      returned += count;
      changed.add(from);
      if (!replaced.contains(from)) {
        container(from).remove(lot.stored, count, room(from));
      }
    }
    return true;
  }

  /** Reports items that did not get where they belong. */
  private void leave(Lot lot, RecordKey to) {
    RecordKey from = lot.source;
    String item = lot.shown.item();
    if (!to.equals(from)) {
      report(
          container(to).exists() ? RecordHistory.Reason.FULL : RecordHistory.Reason.GONE,
          to,
          item,
          lot.count);
    }
    if (from != null && replaced.contains(from) && lot.count > 0) {
      long kept = put(from, lot.stored, requireNonNull(found.get(from)).version(), lot.count);
      report(RecordHistory.Reason.REMOVED, from, item, lot.count - kept);
    }
  }

  /** Returns how many fitted. No stack grows past what the game has been seen to allow. */
  private long put(RecordKey key, Stack kind, int version, long count) {
    Container container = container(key);
    RecordDefinition<?> type = types.registered(key.type());
    // Only the game's class can tell whether a stack of an older version fits the record of today.
    if (!container.exists() || (type == null && version != container.version())) {
      return 0;
    }
    Predicate<StoredRecord> valid =
        record ->
            record.value().length <= Limits.RECORD_BYTES
                && (type == null || records.loads(type, record));
    Room room = room(key);
    long seen = room.largest.getOrDefault(kind.item(), 1L);
    long limit = largest.getOrDefault(kind.item(), 1L);
    if (room.isPlainList() && limit > 1) {
      limit = seen > USUAL_STACK ? Long.MAX_VALUE : USUAL_STACK;
    } else if (!room.isPlainList()) {
      limit = Math.max(seen, Math.min(limit, USUAL_STACK));
    }
    long added = container.add(kind, count, limit, room, valid);
    // The game's check may allow less: smaller stacks, or only some of the items.
    for (long step = count; added < count && step > 0 && type != null; ) {
      long more = container.add(kind, Math.min(step, count - added), seen, room, valid);
      added += more;
      step = more == 0 ? step / 2 : step;
    }
    if (added > 0) {
      changed.add(key);
    }
    return added;
  }

  private void report(RecordHistory.Reason reason, RecordKey key, String item, long count) {
    if (count > 0) {
      shortfalls.merge(new Cause(reason, key, item), count, Long::sum);
    }
  }

  private List<Lot> lots(RecordKey key) {
    return requireNonNull(lots.get(key));
  }

  private Container container(RecordKey key) {
    return requireNonNull(containers.get(key));
  }

  private Room room(RecordKey key) {
    return requireNonNull(plan.rooms.get(key));
  }
}
