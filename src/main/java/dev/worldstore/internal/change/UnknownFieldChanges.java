package dev.worldstore.internal.change;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.record.RecordMapper;
import dev.worldstore.internal.record.StoredUnknowns;
import dev.worldstore.internal.record.StoredUnknowns.Held;
import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.UnknownField;
import dev.worldstore.internal.record.json.UnknownFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the unknown fields of the records that a change writes, and warns of those it drops. */
final class UnknownFieldChanges {
  /** What a record held before the change and will hold after it; null where that is not known. */
  private record Step(Held before, @Nullable Held after) {}

  private final Draft draft;
  private final RecordReads committed;
  private final RecordLoader loader;
  private final StoredUnknowns unknowns;
  private final Map<RecordKey, Step> steps = new LinkedHashMap<>();
  private boolean listening;

  UnknownFieldChanges(Draft draft, RecordReads committed, RecordLoader loader) {
    this.draft = draft;
    this.committed = committed;
    this.loader = loader;
    unknowns = loader.unknowns();
  }

  /** Encodes a value with the unknown fields that belong to it, and has {@code write} put it. */
  <T> void put(
      RecordDefinition<T> type,
      String id,
      T value,
      @Nullable BlockPos block,
      Consumer<StoredRecord> write) {
    RecordKey key = type.key(id);
    boolean occur = unknowns.occurIn(type.name()) || steps.containsKey(key);
    Held before =
        occur && value != null ? current(type, Limits.key(key), value, block != null) : Held.NONE;
    FieldNotes written = FieldNotes.inheriting(unknowns.inherited(type, key, before, value));
    StoredRecord record = RecordMapper.encode(type, id, value, block, written);
    if (!occur && type.isJson() && replacesUnreadRow(key)) {
      record.markBlindPut();
    }
    write.accept(record);
    if (occur || !written.unknown().isEmpty()) {
      List<UnknownField> own =
          written.inherited().isEmpty() ? UnknownFields.of(value) : written.inherited();
      Step earlier = steps.get(key);
      note(
          key,
          earlier == null ? before : earlier.before,
          Held.of(type, value, own, written.unknown()));
    }
  }

  /** Returns false if this change has already deleted the record, or replaced it knowingly. */
  private boolean replacesUnreadRow(RecordKey key) {
    var own = draft.mutation().records().newest(key);
    return own == null || (own.record() != null && own.record().isBlindPut());
  }

  private Held current(RecordDefinition<?> type, RecordKey key, Object value, boolean attached) {
    var own = draft.mutation().records().newest(key);
    if (own != null) {
      Step step = steps.get(key);
      Held after = step == null ? null : step.after;
      return after != null ? after : heldBy(type, own.record());
    }
    Held known = unknowns.get(key);
    // An attached record may have gone with its block, and a new one must not inherit from it.
    if (known != null && (!attached || known.all().isEmpty() || isLoadedFrom(key, value))) {
      return known;
    }
    try {
      StoredRecord stored = committed.get(key);
      return known != null && stored != null ? known : heldBy(type, stored);
    } catch (WorldStoreException.Damaged replacedWhole) {
      // The writer reports the row when it overwrites it.
      return Held.NONE;
    }
  }

  private boolean isLoadedFrom(RecordKey key, Object value) {
    return key.equals(unknowns.origin(value));
  }

  private Held heldBy(RecordDefinition<?> type, @Nullable StoredRecord record) {
    return record == null ? Held.NONE : loader.unknownFieldsOf(type, record);
  }

  /** Deleting a record drops its unknown fields too, without a warning. */
  void deleted(RecordKey key) {
    if (unknowns.occurIn(key.type()) || steps.containsKey(key)) {
      note(key, Held.NONE, Held.NONE);
    }
  }

  /** Notes that a record was written as bytes, not from a value. */
  void replaced(RecordKey key) {
    if (unknowns.occurIn(key.type()) || steps.containsKey(key)) {
      note(key, Held.NONE, null);
    }
  }

  private void note(RecordKey key, Held before, @Nullable Held after) {
    if (!listening) {
      listening = true;
      draft.afterCommit(revision -> committed());
    }
    steps.put(key, new Step(before, after));
  }

  private void committed() {
    // Counted over the whole change, because a value may have moved from one record to another.
    Map<UnknownField, Integer> spare = new HashMap<>();
    Map<RecordKey, List<UnknownField>> gone = new LinkedHashMap<>();
    steps.forEach(
        (key, step) -> {
          unknowns.set(key, step.after);
          Map<UnknownField, Integer> now = new HashMap<>();
          (step.after == null ? Held.NONE : step.after)
              .all()
              .forEach(field -> now.merge(field, 1, Integer::sum));
          gone.put(key, without(step.before.all(), now));
          now.forEach((field, count) -> spare.merge(field, count, Integer::sum));
        });
    gone.forEach(
        (key, fields) ->
            loader.warnOfLoss(
                key,
                without(fields, spare),
                "the objects that they belonged to are no longer in it"));
  }

  /** Returns the fields that are not among the counted ones, and counts down those that are. */
  private static List<UnknownField> without(
      List<UnknownField> fields, Map<UnknownField, Integer> counts) {
    List<UnknownField> left = new ArrayList<>();
    for (UnknownField field : fields) {
      if (counts.getOrDefault(field, 0) > 0) {
        counts.merge(field, -1, Integer::sum);
      } else {
        left.add(field);
      }
    }
    return left;
  }
}
