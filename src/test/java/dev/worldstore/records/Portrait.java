package dev.worldstore.records;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells out all that a game could notice about a value, without Jackson or {@code equals}. */
final class Portrait {
  private final IdentityHashMap<Object, Integer> mutables = new IdentityHashMap<>();

  private Portrait() {}

  static String of(Object value) {
    return new Portrait().draw(value);
  }

  private String draw(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof Optional<?> optional) {
      return "Optional(" + draw(optional.orElse(null)) + ")";
    } else if (value instanceof AtomicReference<?> reference) {
      return "Atomic(" + draw(reference.get()) + ")";
    } else if (value instanceof AtomicReferenceArray<?> array) {
      return "Atomic" + all(IntStream.range(0, array.length()).mapToObj(array::get).toList());
    } else if (value instanceof Map<?, ?> map) {
      return kind(map) + all(map.keySet()) + all(map.values());
    } else if (value instanceof Collection<?> collection) {
      return kind(collection) + all(collection);
    } else if (value.getClass().isArray()) {
      return value.getClass().getName()
          + all(
              IntStream.range(0, Array.getLength(value))
                  .mapToObj(i -> Array.get(value, i))
                  .toList());
    } else if (value instanceof Enum || value.getClass().getName().startsWith("java.")) {
      return value.getClass().getName() + ":" + value;
    }
    return object(value);
  }

  private static String kind(Object container) {
    if (container instanceof SortedMap<?, ?> map && map.comparator() != null) {
      return "Compared";
    } else if (container instanceof SortedSet<?> set && set.comparator() != null) {
      return "Compared";
    } else if (container instanceof PriorityQueue) {
      return "Priority";
    }
    return container instanceof Set ? "Set" : container instanceof Map ? "Map" : "Sequence";
  }

  private String all(Collection<?> values) {
    return values.stream().map(this::draw).toList().toString();
  }

  private String object(Object value) {
    List<Field> fields =
        Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
            .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
            .toList();
    if (fields.stream().anyMatch(field -> !Modifier.isFinal(field.getModifiers()))) {
      Integer earlier = mutables.putIfAbsent(value, mutables.size());
      if (earlier != null) {
        return "#" + earlier;
      }
    }
    StringBuilder text = new StringBuilder(value.getClass().getName()).append('{');
    for (Field field : fields) {
      field.setAccessible(true);
      try {
        text.append(field.getName()).append('=').append(draw(field.get(value))).append(';');
      } catch (IllegalAccessException e) {
        throw new AssertionError(e);
      }
    }
    return text.append('}').toString();
  }
}
