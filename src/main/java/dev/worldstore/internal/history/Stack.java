package dev.worldstore.internal.history;

import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.record.JsonTrees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stack in a record's JSON.
 *
 * @param item its item's name of today
 * @param storedItem the value of its item's field
 * @param slot its field {@code slot}, or -1 if it has none
 * @param data all its other fields
 */
record Stack(String item, Object storedItem, long count, long slot, Map<String, Object> data) {
  static final String SLOT = "slot";

  /** Returns null for an element of the list that is no stack. */
  static @Nullable Stack of(
      StackLayout layout, Map<String, String> aliases, @Nullable Object element) {
    Map<String, Object> fields = JsonTrees.object(element);
    Object name = fields == null ? null : fields.get(layout.item());
    if (fields == null
        || !(name instanceof String || name instanceof Long)
        || !StackLayout.isItemName(name.toString())
        || !(fields.get(layout.count()) instanceof Long count && count > 0)) {
      return null;
    }
    Map<String, Object> data = new LinkedHashMap<>(fields);
    data.remove(layout.item());
    data.remove(layout.count());
    long slot = data.get(SLOT) instanceof Long number && data.remove(SLOT, number) ? number : -1;
    return new Stack(
        aliases.getOrDefault(name.toString(), name.toString()), name, count, slot, data);
  }

  /** Returns a key that alike stacks share. */
  List<Object> kind() {
    return List.of(item, data);
  }

  /** Returns whether its data has room for other items: any text, list or object that is filled. */
  boolean carriesData() {
    return data.values().stream()
        .anyMatch(
            value ->
                (value instanceof String text && !text.isEmpty())
                    || (value instanceof List<?> list && !list.isEmpty())
                    || (value instanceof Map<?, ?> fields && !fields.isEmpty()));
  }

  boolean isLike(Stack other) {
    return item.equals(other.item) && data.equals(other.data);
  }

  /** Returns whether a stack of another record type has the same data, as far as both have any. */
  boolean agreesWith(Stack other) {
    return data.keySet().stream()
        .allMatch(
            field ->
                !other.data.containsKey(field)
                    || Objects.equals(data.get(field), other.data.get(field)));
  }

  /** Returns it with the data of a stack of another record type, in the fields that both have. */
  Stack withDataOf(Stack actual) {
    Map<String, Object> merged = new LinkedHashMap<>(data);
    actual.data.forEach(
        (field, value) -> {
          Object own = data.get(field);
          if (data.containsKey(field)
              && (own == null || value == null || own.getClass() == value.getClass())) {
            merged.put(field, value);
          }
        });
    return withData(merged);
  }

  Stack withData(Map<String, Object> other) {
    return new Stack(item, storedItem, count, slot, other);
  }

  Map<String, Object> toJson(StackLayout layout, long newCount, long newSlot) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (newSlot >= 0) {
      fields.put(SLOT, newSlot);
    }
    fields.put(layout.item(), storedItem);
    fields.put(layout.count(), newCount);
    fields.putAll(data);
    return fields;
  }
}
