package dev.worldstore.internal.history;

import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One record of a rollback, and the lots that are to leave it or enter it. */
final class Shelf {
  private static final long USUAL_STACK = 64;

  /** What the rollback knows of the game's rules for a record. */
  record Rules(
      Room room,
      Map<String, String> aliases,
      Map<String, Long> largestAnywhere,
      @Nullable Predicate<StoredRecord> typeCheck) {}

  /** The lots that lie here now. */
  final List<Lot> own = new ArrayList<>();

  /** The lots that belong here, and lie elsewhere. */
  final List<Lot> incoming = new ArrayList<>();

  /** Its own items that it has no room for, by lot. Only a replaced record has any. */
  final Map<Lot, Long> spilled = new LinkedHashMap<>();

  /** Whether the rollback's blocks have taken away the record, or brought back an earlier one. */
  final boolean replaced;

  private final Rules rules;
  private final @Nullable StoredRecord start;
  private Container container;
  private boolean edited;

  /** {@code start} is the record as the rollback's blocks leave it. */
  Shelf(Rules rules, @Nullable StoredRecord start, boolean replaced) {
    this.rules = rules;
    this.start = start;
    this.replaced = replaced;
    container = open();
  }

  private Container open() {
    return new Container(rules.room.layout, rules.aliases, start);
  }

  boolean exists() {
    return container.exists();
  }

  /** Returns the record to write, or null if it is to stay as the blocks leave it. */
  @Nullable StoredRecord result() {
    return edited && exists() ? container.toRecord() : null;
  }

  /**
   * Takes out what is carried away, and puts in what is carried here. Returns the lots that did not
   * fit whole, of which fewer are carried now.
   */
  List<Lot> arrange() {
    Map<List<Object>, Long> present = startOver(true);
    if (!spilled.isEmpty()) {
      // Keeping what lies here comes before keeping the earlier order of the stacks.
      present = startOver(false);
    }
    List<Lot> cut = new ArrayList<>();
    for (Lot lot : incoming) {
      long fitted = put(lot.home, lot.carried, present);
      if (fitted < lot.carried) {
        lot.carried = fitted;
        cut.add(lot);
      }
    }
    return cut;
  }

  /**
   * An earlier record keeps its stacks only as far as lots stand for them. Returns how many of each
   * kind it has kept for the incoming ones.
   */
  private Map<List<Object>, Long> startOver(boolean keepStacks) {
    container = open();
    edited = false;
    spilled.clear();
    Map<List<Object>, Long> present = new HashMap<>();
    if (!replaced) {
      own.forEach(lot -> remove(lot.source.stack(), lot.carried));
      return present;
    }
    Map<List<Object>, Long> backed = new HashMap<>();
    if (keepStacks) {
      own.forEach(
          lot -> backed.merge(lot.source.stack().kind(), lot.count - lot.carried, Long::sum));
      incoming.forEach(lot -> backed.merge(lot.home.stack().kind(), lot.carried, Long::sum));
    }
    for (Stack stack : container.stacks()) {
      if (!present.containsKey(stack.kind())) {
        long had = container.count(stack);
        long kept = Math.min(had, backed.getOrDefault(stack.kind(), 0L));
        remove(stack, had - kept);
        present.put(stack.kind(), kept);
      }
    }
    for (Lot lot : own) {
      long staying = lot.count - lot.carried;
      long lost = staying - put(lot.source, staying, present);
      if (lost > 0) {
        spilled.put(lot, lost);
      }
    }
    return present;
  }

  private void remove(Stack kind, long count) {
    edited |= count > 0;
    container.remove(kind, count, rules.room);
  }

  /** Returns how many fitted. */
  private long put(Lot.Place items, long count, Map<List<Object>, Long> present) {
    long there = Math.min(count, present.getOrDefault(items.stack().kind(), 0L));
    present.merge(items.stack().kind(), -there, Long::sum);
    // Only the game's class can tell whether a stack of another version fits this record.
    boolean fits = exists() && (rules.typeCheck != null || items.version() == container.version());
    long added = fits && there < count ? add(items.stack(), count - there) : 0;
    edited |= added > 0;
    return there + added;
  }

  /** No stack grows past what the game has been seen to allow. */
  private long add(Stack kind, long count) {
    Room room = rules.room;
    Predicate<StoredRecord> check = rules.typeCheck;
    Predicate<StoredRecord> valid =
        record ->
            record.value().length <= Limits.RECORD_BYTES && (check == null || check.test(record));
    long seen = room.largest.getOrDefault(kind.item(), 1L);
    long limit = rules.largestAnywhere.getOrDefault(kind.item(), 1L);
    if (room.isPlainList() && limit > 1) {
      limit = seen > USUAL_STACK ? Long.MAX_VALUE : USUAL_STACK;
    } else if (!room.isPlainList()) {
      limit = Math.max(seen, Math.min(limit, USUAL_STACK));
    }
    long added = container.add(kind, count, limit, room, valid);
    // The game's check may allow less: smaller stacks, or only some of the items.
    for (long step = count; added < count && step > 0 && check != null; ) {
      long more = container.add(kind, Math.min(step, count - added), seen, room, valid);
      added += more;
      step = more == 0 ? step / 2 : step;
    }
    return added;
  }
}
