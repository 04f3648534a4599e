package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.JsonTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A record's stacks, to be read and edited without the game's classes. */
final class Container {
  private static final int MAX_STACKS = 1 << 16;

  private final StackLayout layout;
  private final Map<String, String> aliases;
  private final @Nullable StoredRecord record;
  private final Map<String, Object> root;
  private final List<@Nullable Object> list = new ArrayList<>();

  /** A record that is missing, or is no JSON object, has no stacks and takes none. */
  Container(StackLayout layout, Map<String, String> aliases, @Nullable StoredRecord record) {
    this.layout = layout;
    this.aliases = aliases;
    Map<String, Object> fields = record != null && record.isJson() ? parse(record) : null;
    this.record = fields == null ? null : record;
    root = fields == null ? new HashMap<>() : fields;
    if (parent().get(field()) instanceof List<?> elements) {
      list.addAll(elements);
    }
  }

  private static @Nullable Map<String, Object> parse(StoredRecord record) {
    try {
      return JsonTrees.object(JsonTrees.read(record.value()));
    } catch (IOException e) {
      throw new WorldStoreException.Damaged("Record " + record.key() + " is no JSON", e);
    }
  }

  /** Returns the object that has the list, and makes it if it is missing. */
  private Map<String, Object> parent() {
    Map<String, Object> parent = root;
    String[] path = layout.list().split("\\.", -1);
    for (int i = 0; i < path.length - 1; i++) {
      Map<String, Object> inner =
          Objects.requireNonNullElseGet(JsonTrees.object(parent.get(path[i])), LinkedHashMap::new);
      parent.put(path[i], inner);
      parent = inner;
    }
    return parent;
  }

  private String field() {
    return layout.list().substring(layout.list().lastIndexOf('.') + 1);
  }

  boolean exists() {
    return record != null;
  }

  int version() {
    return record == null ? 0 : record.version();
  }

  boolean hasGaps() {
    return list.contains(null);
  }

  List<Stack> stacks() {
    return IntStream.range(0, list.size()).mapToObj(this::stack).filter(Objects::nonNull).toList();
  }

  private @Nullable Stack stack(int index) {
    return Stack.of(layout, aliases, list.get(index));
  }

  long count(Stack kind) {
    return stacks().stream().filter(kind::isLike).mapToLong(Stack::count).sum();
  }

  /** Takes out alike items, from the last stack on. */
  void remove(Stack kind, long count, Room room) {
    long left = count;
    for (int i = list.size() - 1; i >= 0 && left > 0; i--) {
      Stack stack = stack(i);
      if (stack != null && stack.isLike(kind)) {
        if (stack.count() > left) {
          list.set(i, stack.toJson(layout, stack.count() - left, stack.slot()));
        } else if (room.hasGaps) {
          list.set(i, null);
        } else {
          list.remove(i);
        }
        left -= stack.count();
      }
    }
  }

  /**
   * Puts in as many as fit, in stacks of up to {@code limit}, and returns how many that were. It
   * puts in none if {@code valid} refuses the result.
   */
  long add(Stack kind, long count, long limit, Room room, Predicate<StoredRecord> valid) {
    List<@Nullable Object> before = new ArrayList<>(list);
    long left = count;
    for (int i = 0; i < list.size() && left > 0; i++) {
      Stack stack = stack(i);
      if (stack != null && stack.isLike(kind) && stack.count() < limit) {
        long more = Math.min(left, limit - stack.count());
        list.set(i, stack.toJson(layout, stack.count() + more, stack.slot()));
        left -= more;
      }
    }
    while (left > 0 && addStack(kind, Math.min(left, limit), room)) {
      left -= Math.min(left, limit);
    }
    if (left < count && !valid.test(toRecord())) {
      list.clear();
      list.addAll(before);
      return 0;
    }
    return count - left;
  }

  private boolean addStack(Stack kind, long count, Room room) {
    long slot = kind.slot() < 0 ? -1 : freeSlot(kind.slot(), room);
    int gap = list.indexOf(null);
    if ((kind.slot() >= 0 && slot < 0) || (room.hasGaps && gap < 0) || list.size() >= MAX_STACKS) {
      return false;
    }
    if (gap >= 0) {
      list.set(gap, kind.toJson(layout, count, slot));
    } else {
      int place =
          (int) list.stream().takeWhile(element -> slot < 0 || slotOf(element) < slot).count();
      list.add(place, kind.toJson(layout, count, slot));
    }
    return true;
  }

  /** Returns the wanted slot if it is free, or else the first that is, or else -1. */
  private long freeSlot(long wanted, Room room) {
    long slots = root.get("slots") instanceof Long declared ? declared : room.slots;
    Set<Long> used = list.stream().map(Container::slotOf).collect(Collectors.toSet());
    return LongStream.concat(LongStream.of(wanted), LongStream.range(0, slots))
        .filter(slot -> slot < slots && !used.contains(slot))
        .findFirst()
        .orElse(-1);
  }

  private static long slotOf(@Nullable Object element) {
    return element instanceof Map<?, ?> fields && fields.get(Stack.SLOT) instanceof Long slot
        ? slot
        : -1;
  }

  StoredRecord toRecord() {
    StoredRecord old = requireNonNull(record);
    parent().put(field(), list);
    try {
      return new StoredRecord(
          old.key(), old.version(), true, JsonTrees.write(root), old.links(), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
