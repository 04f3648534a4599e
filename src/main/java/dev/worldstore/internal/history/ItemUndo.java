package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordHistory.Reason;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.RecordChanges;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Debt;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Undoes a plan's moves in one change. Every item that the change writes belongs to a {@link Lot},
 * and there are only two kinds of lot: items that lie in a record now, and items that went with a
 * block or a rollback and can be nowhere else. A lot leaves one record only as it enters another.
 */
final class ItemUndo {
  private final ItemPlan plan;
  private final RecordChanges records;
  private final RecordTypes types;
  private final Map<RecordKey, @Nullable StoredRecord> found = new HashMap<>();
  private final Map<RecordKey, Shelf> shelves = new TreeMap<>();

  final Shortfalls shortfalls = new Shortfalls();
  final Set<RecordKey> changed = new TreeSet<>();

  /** The records that lose items with their block which the undone changes had not made. */
  final Set<RecordKey> robbed = new TreeSet<>();

  long returned;

  /** Reads the records through the change, before it writes any block. */
  ItemUndo(ItemPlan plan, RecordChanges records, RecordTypes types) {
    this.plan = plan;
    this.records = records;
    this.types = types;
    plan.rooms.keySet().forEach(key -> found.put(key, records.get(key)));
  }

  /**
   * Writes the records, once the change has its blocks and has {@code restored} these with them.
   */
  void apply(Draft draft, Set<RecordKey> restored) {
    ItemTrace trace = new ItemTrace(plan, restored, shortfalls);
    Map<String, Long> largest = new HashMap<>();
    plan.rooms.forEach(
        (key, room) -> {
          Container now = new Container(room.layout, plan.aliases, found.get(key));
          trace.add(key, now);
          room.learnFrom(now);
          room.largest.forEach((item, count) -> largest.merge(item, count, Math::max));
          RecordDefinition<?> type = types.registered(key.type());
          Shelf.Rules rules =
              new Shelf.Rules(
                  room, plan.aliases, largest, type == null ? null : to -> records.loads(type, to));
          BlockPos block = StoredRecord.attachedBlock(key.id());
          StoredRecord start =
              block != null && draft.mutation().displaces(block)
                  ? records.get(key)
                  : found.get(key);
          boolean replaced = restored.contains(key) || (start == null && now.exists());
          shelves.put(key, new Shelf(rules, start, replaced));
        });
    List<Lot> lots = trace.run();
    carry(lots, trace.copies);
    report(lots, trace);
    Effect note = new Effect.UndoItems(List.copyOf(plan.revisions), plan.debts.note(trace.unpaid));
    shelves.forEach(this::write);
    draft.reserve(Mutation.weight(note), 0).add(note);
  }

  /**
   * Starts by carrying everything, so that two full records can exchange items. What does not fit
   * stays behind, where it may in turn take the room of something else.
   */
  private void carry(List<Lot> lots, List<Lot> copies) {
    for (Lot lot : lots) {
      if (lot.liesInRecord()) {
        shelf(lot.source).own.add(lot);
      }
      if (lot.isAway()) {
        shelf(lot.home).incoming.add(lot);
        lot.carried = lot.count;
      }
    }
    for (Lot copy : copies) {
      if (copy.liesInRecord()) {
        shelf(copy.source).own.add(copy);
      }
      copy.carried = copy.count;
    }
    TreeSet<RecordKey> unsettled = new TreeSet<>(shelves.keySet());
    for (RecordKey key = unsettled.pollFirst(); key != null; key = unsettled.pollFirst()) {
      requireNonNull(shelves.get(key)).arrange().forEach(lot -> unsettled.add(lot.source.key()));
    }
  }

  /** Counts what was carried and what was not. What had to stay is owed, for a later rollback. */
  private void report(List<Lot> lots, ItemTrace trace) {
    Shortfalls made = new Shortfalls();
    shortfalls.toList().forEach(made::add);
    for (Lot lot : Stream.concat(lots.stream(), trace.copies.stream()).toList()) {
      RecordKey home = lot.home.key();
      String item = lot.home.stack().item();
      long spilled = shelf(lot.source).spilled.getOrDefault(lot, 0L);
      long left = lot.isAway() || spilled > 0 ? lot.count - lot.carried : 0;
      // What the undone changes made in a chest goes with that chest, and is owed to nobody.
      long unowned =
          shelf(lot.home).exists() ? 0 : Math.min(left, made.count(Reason.NO_SOURCE, home, item));
      made.add(Reason.NO_SOURCE, home, item, -unowned);
      shortfalls.add(Reason.NO_SOURCE, home, item, -Math.min(unowned, spilled));
      shortfalls.add(Reason.REMOVED, lot.source.key(), item, spilled);
      if (spilled > unowned) {
        robbed.add(lot.source.key());
      }
      long staying = lot.isAway() ? left - Math.max(unowned, spilled) : 0;
      if (staying > 0) {
        boolean exists = shelf(lot.home).exists();
        shortfalls.add(exists ? Reason.FULL : Reason.GONE, home, item, staying);
        lot.moves()
            .forEach(
                move ->
                    trace.unpaid.add(new Debt(move.loss.side(), move.gain.side(), true, staying)));
      }
      returned += lot.carried;
    }
  }

  private void write(RecordKey key, Shelf shelf) {
    StoredRecord record = shelf.result();
    if (record != null && !records.restore(record, types.registered(key.type()))) {
      throw new WorldStoreException.Invalid(
          "Items cannot be rolled back: record "
              + key
              + " would break a unique index, or its parent is gone");
    }
    if (record != null || shelf.replaced) {
      changed.add(key);
    }
  }

  private Shelf shelf(Lot.Place place) {
    return requireNonNull(shelves.get(place.key()));
  }
}
