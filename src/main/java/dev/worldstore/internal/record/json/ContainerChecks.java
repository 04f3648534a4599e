package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.Spliterator;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks of arrays, collections, maps and optional values. */
final class ContainerChecks {
  /** The packages whose collections hold nothing but their elements. */
  private static final List<String> LIBRARIES =
      List.of("com.google.common.collect.", "kotlin.collections.", "it.unimi.dsi.fastutil.");

  private static final Class<?> LIFO_QUEUE = Collections.asLifoQueue(new ArrayDeque<>()).getClass();

  private ContainerChecks() {}

  /** Returns the check of a container of class {@code type}, in a place that loads as another. */
  static Place.Check of(Places places, Place place, JavaType loaded, Class<?> type)
      throws IOException {
    JavaType declared = place.namesClass() ? loaded : place.type();
    JavaType content =
        declared.isContainerType() ? declared.getContentType() : declared.containedTypeOrUnknown(0);
    Place elements = places.of(content, place.property());
    if (type.isArray()) {
      if (type != loaded.getRawClass()) {
        throw Places.wrongClass(declared.getRawClass(), type);
      }
      return (array, walk) -> checkArray(array, elements, walk);
    }
    requireSameKind(places.mapper(), declared, loaded, type);
    boolean mutable =
        !type.getName()
            .matches(".*[.$](Immutable|Unmodifiable|Empty|Singleton|RegularImmutable).*");
    Place.Check contents;
    if (Map.class.isAssignableFrom(type)) {
      JavaType key = declared.isMapLikeType() ? declared.getKeyType() : TypeFactory.unknownType();
      Place.Check keys = KeyChecks.of(places, key, place.property());
      contents = (map, walk) -> checkMap((Map<?, ?>) map, keys, elements, walk);
    } else {
      boolean mayCollide =
          Set.class.isAssignableFrom(type) && !KeyChecks.isFlat(content.getRawClass());
      contents =
          (collection, walk) -> {
            checkElements((Collection<?>) collection, elements, walk);
            if (mayCollide) {
              KeyChecks.requireDistinct((Set<?>) collection);
            }
          };
    }
    Place.Check settings = settings(type);
    return (value, walk) -> {
      if (mutable) {
        walk.requireUnshared(value);
      }
      settings.run(value, walk);
      contents.run(value, walk);
    };
  }

  /** Refuses a class of collection that would load as one that is not equal, or acts otherwise. */
  private static void requireSameKind(
      ObjectMapper mapper, JavaType declared, JavaType loaded, Class<?> type) throws IOException {
    Class<?> as = declared.getRawClass();
    boolean plain = Classes.isJdk(type) || LIBRARIES.stream().anyMatch(type.getName()::startsWith);
    if (IdentityHashMap.class.isAssignableFrom(type) || WeakHashMap.class.isAssignableFrom(type)) {
      throw new Refusal(
          "is a " + type.getName() + ", whose keys would load as other objects", "Use a HashMap");
    } else if (type == loaded.getRawClass()) {
      if (!plain) {
        requireOnlyElements(mapper, loaded);
      }
      return;
    }
    boolean fits;
    if (!plain || !(declared.isAbstract() || as == Object.class)) {
      fits = false;
    } else if (Map.class.isAssignableFrom(type)) {
      fits = as != ConcurrentMap.class || !SortedMap.class.isAssignableFrom(type);
    } else if (as == Object.class
        || as == Collection.class
        || as == Iterable.class
        || as == java.io.Serializable.class) {
      fits = List.class.isAssignableFrom(type);
    } else {
      fits =
          type != PriorityQueue.class && type != PriorityBlockingQueue.class && type != LIFO_QUEUE;
    }
    if (!fits) {
      throw Places.wrongClass(as, type);
    }
  }

  private static void requireOnlyElements(ObjectMapper mapper, JavaType own) throws IOException {
    String remedy = "Keep the collection in a field of a plain class";
    String is = "is a " + own.getRawClass().getName() + ", which is saved as its elements alone";
    for (Field field : Classes.fields(own.getRawClass())) {
      if (!Classes.isJdk(field.getDeclaringClass()) && !Classes.isTransient(field)) {
        throw new Refusal(is + ", without '" + field.getName() + "'", remedy);
      }
    }
    Object fresh = mapper.readValue(own.isMapLikeType() ? "{}" : "[]", own);
    if (!(fresh instanceof Map<?, ?> map ? map.isEmpty() : ((Collection<?>) fresh).isEmpty())) {
      throw new Refusal(is + ", and whose constructor would add more", remedy);
    }
  }

  /** Returns the check of what a collection's constructor was given, which is not saved. */
  private static Place.Check settings(Class<?> type) {
    if (LinkedHashMap.class.isAssignableFrom(type)) {
      return (map, walk) -> requireInsertionOrder(map);
    } else if (List.class.isAssignableFrom(type) || type == HashMap.class) {
      return Place.Check.NONE;
    }
    return (value, walk) -> {
      if (hasComparator(value)) {
        throw new Refusal(
            "has a comparator of its own, which cannot be saved",
            "Make its elements Comparable, or save a list");
      } else if (value instanceof BlockingQueue<?> queue
          && queue.remainingCapacity() + (long) queue.size() < Integer.MAX_VALUE) {
        throw new Refusal("has a capacity, which cannot be saved", "Use an ArrayDeque");
      } else if (value instanceof Properties own
          && !own.keySet().containsAll(own.stringPropertyNames())) {
        throw new Refusal("has defaults, which cannot be saved", "Copy them into it");
      }
    };
  }

  private static boolean hasComparator(Object container) {
    Comparator<?> comparator;
    if (container instanceof PriorityQueue<?> queue) {
      comparator = queue.comparator();
    } else if (container instanceof PriorityBlockingQueue<?> queue) {
      comparator = queue.comparator();
    } else if (container instanceof SortedMap<?, ?> map) {
      comparator = map.comparator();
    } else {
      // This also sees through an unmodifiable or synchronized view.
      Spliterator<?> order =
          (container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container)
              .spliterator();
      comparator = order.hasCharacteristics(Spliterator.SORTED) ? order.getComparator() : null;
    }
    return comparator != null && !comparator.equals(Comparator.naturalOrder());
  }

  /** Refuses an ordered container in a field that loads as a concurrent one, which has no order. */
  static void requireNoOrder(Object container) {
    Collection<?> elements = PlainClasses.elements(container);
    Collection<?> values = container instanceof Map<?, ?> map ? map.values() : elements;
    // One that holds a null cannot load as a concurrent one, and so keeps its order.
    if (elements.spliterator().hasCharacteristics(Spliterator.ORDERED)
        && values.stream().allMatch(Objects::nonNull)) {
      throw new Refusal(
          "is a "
              + container.getClass().getName()
              + ", whose order would be lost, as the field's initializer makes a concurrent one",
          "Copy it into one of that kind, or change the initializer");
    }
  }

  /** The map does not say whether reading reorders it, but its clone shows it. */
  @SuppressWarnings("unchecked") // The clone is ours alone.
  private static void requireInsertionOrder(Object map) {
    var probe = (LinkedHashMap<Object, Object>) ((LinkedHashMap<?, ?>) map).clone();
    probe.clear();
    probe.put(1, 1);
    probe.put(2, 2);
    probe.put(1, 1);
    if (probe.size() != 2 || !probe.keySet().iterator().next().equals(1)) {
      throw new Refusal(
          "is a LinkedHashMap that reorders or evicts its entries, which cannot be saved",
          "Save a copy of it");
    }
  }

  private static void checkArray(Object array, Place elements, Walk walk) {
    if (Array.getLength(array) > 0) {
      walk.requireUnshared(array);
    }
    if (array instanceof Object[] objects) {
      checkElements(Arrays.asList(objects), elements, walk);
    }
  }

  private static void checkElements(Collection<?> collection, Place elements, Walk walk) {
    if (elements.isAlwaysExact()) {
      return;
    }
    int index = 0;
    for (Object element : collection) {
      try {
        elements.check(element, walk);
      } catch (Refusal refusal) {
        throw refusal.at(index);
      }
      index++;
    }
  }

  private static void checkMap(Map<?, ?> map, Place.Check keys, Place values, Walk walk) {
    keys.run(map.keySet(), walk);
    if (values.isAlwaysExact()) {
      return;
    }
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      try {
        values.check(entry.getValue(), walk);
      } catch (Refusal refusal) {
        throw refusal.at(entry.getKey());
      }
    }
  }

  /** Returns the check of an Optional or an AtomicReference. */
  static Place.Check reference(Place content) {
    boolean nested = ScalarChecks.EMPTY.containsKey(content.type().getRawClass());
    return (holder, walk) -> {
      Object held = unwrap(holder);
      if (holder instanceof AtomicReference) {
        walk.requireUnshared(holder);
      }
      // Where one holds another, JSON's null cannot say which of the two is empty.
      if (held == null ? nested : unwrap(held) == null) {
        throw new Refusal(
            "is one optional value inside another, and would not load with the same one empty",
            "Wrap the inner one in a record");
      }
      content.check(held, walk);
    };
  }

  /** Returns what a holder holds, or null if it is empty; any other value as it is. */
  private static @Nullable Object unwrap(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.orElse(null);
    } else if (value instanceof AtomicReference<?> reference) {
      return reference.get();
    }
    Supplier<Object> empty = ScalarChecks.EMPTY.get(value.getClass());
    return empty != null && empty.get().equals(value) ? null : value;
  }
}
