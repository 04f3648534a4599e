package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.record.json.Classes;
import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.UnknownFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renames the items of a record as it loads. */
final class ItemRenames {
  private ItemRenames() {}

  /** Renames the items in a type's declared stacks, before the game's class sees the JSON. */
  static byte[] inStacks(RecordDefinition<?> type, byte[] json, Map<String, String> aliases)
      throws IOException {
    StackLayout layout = type.traits().tracking().stacks();
    if (layout == null
        || aliases.isEmpty()
        || layout.counts(json).keySet().stream().noneMatch(aliases::containsKey)) {
      return json;
    }
    Object tree = JsonTrees.read(json);
    Object stacks = tree;
    for (String field : layout.list().split("\\.", -1)) {
      stacks = requireNonNull(JsonTrees.object(stacks)).get(field);
    }
    for (Object element : (List<?>) requireNonNull(stacks)) {
      Map<String, Object> stack = JsonTrees.object(element);
      if (stack != null) {
        stack.computeIfPresent(layout.item(), (field, item) -> renamed(item, aliases));
      }
    }
    return JsonTrees.write(tree);
  }

  private static Object renamed(Object item, Map<String, String> aliases) {
    String name = aliases.get(item.toString());
    if (name == null) {
      return item;
    }
    return item instanceof Long && name.matches("-?\\d{1,18}") ? Long.valueOf(name) : name;
  }

  /** Calls the game to rename a value's items, and copies unknown fields to the new objects. */
  static <T> T apply(
      RecordDefinition<T> type, T value, Map<String, String> aliases, boolean hasUnknownFields)
      throws IOException {
    T renamed =
        requireNonNull(
            type.traits().items().apply(value, item -> aliases.getOrDefault(item, item)),
            "renaming its items gave null");
    if (hasUnknownFields && renamed != value && type.codec() instanceof JsonFormat<T> json) {
      List<Object> before = new ArrayList<>();
      List<Object> after = new ArrayList<>();
      // If nothing but names has changed, the nth object of one is the nth of the other.
      if (differOnlyInNames(tree(json, value, before), tree(json, renamed, after), aliases)
          && before.size() == after.size()) {
        for (int i = 0; i < before.size(); i++) {
          UnknownFields.copy(before.get(i), after.get(i));
        }
      }
      if (renamed.getClass() == value.getClass()) {
        UnknownFields.copy(value, renamed);
      }
    }
    return renamed;
  }

  /**
   * Returns the items that a value names in its own fields, as a stack does and a chest does not.
   */
  static <T> List<String> ownItems(RecordDefinition<T> type, T value) {
    List<String> items = new ArrayList<>();
    try {
      var unused =
          type.traits()
              .items()
              .apply(
                  value,
                  item -> {
                    items.add(item);
                    return item;
                  });
    } catch (RuntimeException e) {
      // It shows once there is an item to rename. Until then the value loads and saves without it.
      return List.of();
    }
    if (!items.isEmpty()) {
      items.retainAll(Classes.textsIn(value));
    }
    return items;
  }

  private static <T> @Nullable Object tree(JsonFormat<T> json, T value, List<Object> objects) {
    try {
      return JsonTrees.read(json.encode(value, FieldNotes.listing(objects)));
    } catch (IOException refused) {
      // It still loads, and the put that would drop the fields is refused in the same way.
      objects.clear();
      return null;
    }
  }

  private static boolean differOnlyInNames(
      @Nullable Object before, @Nullable Object after, Map<String, String> aliases) {
    if (before instanceof Map<?, ?> a && after instanceof Map<?, ?> b) {
      return differOnlyInNames(List.copyOf(a.keySet()), List.copyOf(b.keySet()), aliases)
          && differOnlyInNames(new ArrayList<>(a.values()), new ArrayList<>(b.values()), aliases);
    } else if (before instanceof List<?> a && after instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size())
              .allMatch(i -> differOnlyInNames(a.get(i), b.get(i), aliases));
    }
    return Objects.equals(before, after)
        || (before instanceof String name && after != null && after.equals(aliases.get(name)));
  }
}
