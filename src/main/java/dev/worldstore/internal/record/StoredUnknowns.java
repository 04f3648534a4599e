package dev.worldstore.internal.record;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.record.json.UnknownField;
import dev.worldstore.internal.record.json.UnknownFields;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which unknown fields a world's records hold, so that a put can tell what it would drop
 * without reading the disk. It is a cache, and is empty until a record with such fields is met.
 */
public final class StoredUnknowns {
  private static final long MAX_BYTES = 32 << 20;

  /**
   * The unknown fields of one record.
   *
   * @param kind its value's class, and the item that the value is, if it is one
   * @param own those of the value itself
   * @param all those at any depth
   */
  public record Held(String kind, List<UnknownField> own, List<UnknownField> all) {
    public static final Held NONE = new Held("", List.of(), List.of());

    public static <T> Held of(
        RecordDefinition<T> type, T value, List<UnknownField> own, List<UnknownField> all) {
      return all.isEmpty() ? NONE : new Held(own.isEmpty() ? "" : kindOf(type, value), own, all);
    }

    private long weight() {
      return 160 + all.stream().mapToLong(f -> 100L + f.name().length() + f.json().length()).sum();
    }
  }

  private final Set<String> types = ConcurrentHashMap.newKeySet();
  private final Map<RecordKey, Held> byKey = new LinkedHashMap<>();
  private final Origins loadedFrom = new Origins();
  private long bytes;

  /** Returns whether a record of a type has been seen to hold unknown fields. */
  public boolean occurIn(String type) {
    return !types.isEmpty() && types.contains(type);
  }

  /** Returns what a record holds, or null if only reading it can tell. */
  public synchronized @Nullable Held get(RecordKey key) {
    return byKey.get(key);
  }

  /** Notes what a record holds now, or with null that this is no longer known. */
  public void set(RecordKey key, @Nullable Held held) {
    if (held != null && !held.all.isEmpty()) {
      types.add(key.type());
    }
    if (occurIn(key.type())) {
      replace(key, held);
    }
  }

  private synchronized void replace(RecordKey key, @Nullable Held held) {
    Held old = byKey.remove(key);
    bytes -= old == null ? 0 : old.weight();
    if (held != null) {
      byKey.put(key, held);
      bytes += held.weight();
    }
    for (Iterator<Held> oldest = byKey.values().iterator(); bytes > MAX_BYTES; oldest.remove()) {
      bytes -= oldest.next().weight();
    }
  }

  void loaded(RecordKey key, Object value, Held held) {
    loadedFrom.add(value, key);
    set(key, held);
  }

  /** Returns the record that a value was loaded from, if it was. */
  public @Nullable RecordKey origin(Object value) {
    return loadedFrom.of(value);
  }

  /**
   * Returns the fields that a value inherits by being put in a record's place. A record's id says
   * which thing it is, so a value that the game built anew goes on where the last left off. One of
   * another class or item, or one that was loaded from another record, is another thing.
   */
  public <T> List<UnknownField> inherited(
      RecordDefinition<T> type, RecordKey key, Held replaced, T value) {
    if (replaced.own.isEmpty() || !replaced.kind.equals(kindOf(type, value))) {
      return List.of();
    }
    RecordKey origin = origin(value);
    return (origin == null || origin.equals(key)) && UnknownFields.of(value).isEmpty()
        ? replaced.own
        : List.of();
  }

  private static <T> String kindOf(RecordDefinition<T> type, T value) {
    return value.getClass().getName() + ItemRenames.ownItems(type, value);
  }
}
