package dev.worldstore.internal.record;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Copies the fields that the game's class does not know from a stored value to its replacement.
 *
 * <p>It walks three trees: the <i>stored</i> one, the <i>known</i> one that loading and saving it
 * unchanged gives, and the <i>next</i> one. A field is unknown if the first has it, the second
 * lacks it, and Jackson skipped a field of that name. What the game removed is in the known tree,
 * so it stays removed.
 */
final class GuessedFields {
  /** In longer lists, an element that loading has moved is not searched for. */
  private static final int SEARCHED_ELEMENTS = 4096;

  private final Set<String> skipped;

  private GuessedFields(Set<String> skipped) {
    this.skipped = skipped;
  }

  static byte[] carry(byte[] stored, byte[] known, byte[] next, Set<String> skipped)
      throws IOException {
    Object tree = JsonTrees.read(next);
    boolean any =
        new GuessedFields(skipped).carry(JsonTrees.read(stored), JsonTrees.read(known), tree);
    return any ? JsonTrees.write(tree) : next;
  }

  private boolean carry(@Nullable Object stored, @Nullable Object known, @Nullable Object next) {
    if (stored instanceof List<?> s && known instanceof List<?> k && next instanceof List<?> n) {
      return carryElements(s, k, n);
    }
    Map<String, Object> storedFields = JsonTrees.object(stored);
    Map<String, Object> knownFields = JsonTrees.object(known);
    Map<String, Object> nextFields = JsonTrees.object(next);
    if (storedFields == null || knownFields == null || nextFields == null) {
      return false;
    }
    boolean any = false;
    for (Map.Entry<String, Object> field : storedFields.entrySet()) {
      String name = field.getKey();
      if (knownFields.containsKey(name)) {
        any |= carry(field.getValue(), knownFields.get(name), nextFields.get(name));
      } else if (skipped.contains(name) && !nextFields.containsKey(name)) {
        nextFields.put(name, field.getValue());
        any = true;
      }
    }
    return any;
  }

  private boolean carryElements(List<?> stored, List<?> known, List<?> next) {
    // An element is followed if it is unchanged, or else if it kept its identity.
    int[] successors = new int[known.size()];
    Arrays.fill(successors, -1);
    BitSet taken = new BitSet();
    pair(known, next, element -> element, successors, taken);
    pair(known, next, GuessedFields::identity, successors, taken);
    BitSet found = new BitSet();
    boolean any = false;
    for (int i = 0; i < stored.size(); i++) {
      int place = placeOf(stored.get(i), i, known, found, stored.size() == known.size());
      if (place >= 0 && successors[place] >= 0) {
        any |= carry(stored.get(i), known.get(place), next.get(successors[place]));
      }
    }
    return any;
  }

  /** Pairs the free elements that have equal keys: those that kept their place, then in order. */
  private static void pair(
      List<?> known,
      List<?> next,
      Function<@Nullable Object, @Nullable Object> key,
      int[] successors,
      BitSet taken) {
    Map<@Nullable Object, Deque<Integer>> free = new HashMap<>();
    for (int i = taken.nextClearBit(0); i < next.size(); i = taken.nextClearBit(i + 1)) {
      Object own = key.apply(next.get(i));
      if (i < known.size() && successors[i] < 0 && Objects.equals(own, key.apply(known.get(i)))) {
        successors[i] = i;
        taken.set(i);
      } else {
        free.computeIfAbsent(own, unused -> new ArrayDeque<>()).add(i);
      }
    }
    for (int i = 0; i < successors.length; i++) {
      Deque<Integer> equal = successors[i] < 0 ? free.get(key.apply(known.get(i))) : null;
      if (equal != null && !equal.isEmpty()) {
        successors[i] = equal.remove();
        taken.set(successors[i]);
      }
    }
  }

  /** Returns an element's {@code id}, else its first text, such as an item's name. */
  private static @Nullable Object identity(@Nullable Object element) {
    Map<String, Object> fields = JsonTrees.object(element);
    if (fields == null) {
      return element instanceof List ? List.of() : element;
    }
    return fields.containsKey("id")
        ? fields.get("id")
        : fields.values().stream().filter(String.class::isInstance).findFirst().orElse("");
  }

  /** Returns where loading put a stored element, or -1. A set, for one, has its own order. */
  private static int placeOf(
      @Nullable Object element, int index, List<?> known, BitSet found, boolean sameLength) {
    boolean inPlace = index < known.size() && !found.get(index);
    int place = inPlace && agree(element, known.get(index)) ? index : -1;
    if (known.size() <= SEARCHED_ELEMENTS) {
      for (int i = 0; place < 0 && i < known.size(); i++) {
        place = !found.get(i) && agree(element, known.get(i)) ? i : -1;
      }
    }
    if (place >= 0) {
      found.set(place);
    }
    return place < 0 && sameLength ? index : place;
  }

  /** Returns whether two nodes are alike in the fields that both have, lists aside. */
  private static boolean agree(@Nullable Object stored, @Nullable Object known) {
    if (stored instanceof Map<?, ?> s && known instanceof Map<?, ?> k) {
      return s.entrySet().stream()
          .allMatch(f -> !k.containsKey(f.getKey()) || agree(f.getValue(), k.get(f.getKey())));
    }
    if (stored instanceof Number s && known instanceof Number k) {
      return s.equals(k) || (s.getClass() != k.getClass() && s.doubleValue() == k.doubleValue());
    }
    return (stored instanceof List && known instanceof List) || Objects.equals(stored, known);
  }
}
