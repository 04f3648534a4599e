package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.worldstore.internal.format.JsonFactories;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what release 1.0.0 wrote through getters. It wrote every field too, under the field's own
 * name, so nearly all of that is a stale copy. The exceptions are a getter that has its field's
 * name and another type, and a getter and setter that stand for a transient field.
 */
final class OldAccessors {
  private final Map<JavaType, Map<String, BeanPropertyDefinition>> byType =
      new ConcurrentHashMap<>();

  /** It sees classes as that release did, and neither writes nor reads anything. */
  private final SerializationConfig release =
      JsonMapper.builder(JsonFactories.builder().build())
          .typeFactory(Mappers.typeFactory())
          .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .enable(MapperFeature.PROPAGATE_TRANSIENT_MARKER)
          .build()
          .getSerializationConfig();

  /** Returns the properties that it wrote through a getter, by name. */
  private Map<String, BeanPropertyDefinition> getters(JavaType type) {
    return byType.computeIfAbsent(
        type,
        unused -> {
          Map<String, BeanPropertyDefinition> getters = new HashMap<>();
          try {
            release.introspect(type).findProperties().stream()
                .filter(BeanPropertyDefinition::hasGetter)
                .forEach(property -> getters.put(property.getName(), property));
          } catch (IllegalArgumentException | IllegalStateException conflicting) {
            // Release 1.0.0 could not save this class.
            return Map.of();
          }
          return getters;
        });
  }

  private @Nullable AnnotatedMethod setter(JavaType type, String name) {
    BeanPropertyDefinition property = getters(type).get(name);
    try {
      return property == null ? null : property.getSetter();
    } catch (IllegalArgumentException conflicting) {
      return null;
    }
  }

  boolean hasGetter(JavaType type, String name) {
    return getters(type).containsKey(name);
  }

  @Nullable AnnotatedMethod setterOfAnotherType(JavaType type, SettableBeanProperty field) {
    AnnotatedMethod setter = setter(type, field.getName());
    return setter == null || setter.getRawParameterType(0) == field.getType().getRawClass()
        ? null
        : setter;
  }

  /** Returns a loader that gives the setter a stored value which does not fit its field. */
  static PlainClasses.Loader through(AnnotatedMethod setter) {
    return (field, in, context, bean) -> {
      TokenBuffer value = context.bufferAsCopyOfValue(in);
      try {
        field.deserializeAndSet(replay(value, in), context, bean);
      } catch (MismatchedInputException asField) {
        try {
          Classes.opened(setter.getAnnotated());
          setter.setValue(bean, context.readValue(replay(value, in), setter.getParameterType(0)));
        } catch (MismatchedInputException asSetter) {
          throw asField;
        }
      }
    };
  }

  static JsonParser replay(TokenBuffer value, JsonParser from) throws IOException {
    JsonParser in = value.asParser(from);
    in.nextToken();
    return in;
  }

  /**
   * Gives a getter's stored value to its setter, if that changes transient fields and no others, so
   * that the value is the only copy. It tries the setter on a spare object first.
   */
  boolean loadTransient(JavaType type, Object bean, UnknownField stored, ObjectMapper mapper) {
    AnnotatedMethod setter = setter(type, stored.name());
    List<Field> fields = Classes.fields(bean.getClass());
    if (setter == null || fields.stream().noneMatch(Classes::isTransient)) {
      return false;
    }
    try {
      Classes.opened(setter.getAnnotated());
      Object value = mapper.readValue(stored.json(), setter.getParameterType(0));
      Object spare = Classes.opened(bean.getClass().getDeclaredConstructor()).newInstance();
      int[] before = hashes(fields, spare);
      setter.setValue(spare, value);
      int[] after = hashes(fields, spare);
      List<Field> changed =
          IntStream.range(0, fields.size())
              .filter(i -> before[i] != after[i])
              .mapToObj(fields::get)
              .toList();
      if (changed.isEmpty() || !changed.stream().allMatch(Classes::isTransient)) {
        return false;
      }
      setter.setValue(bean, value);
      return true;
    } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
      // Release 1.0.0 could not have loaded it either.
      return false;
    }
  }

  private static int[] hashes(List<Field> fields, Object bean) throws IllegalAccessException {
    int[] hashes = new int[fields.size()];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = Arrays.deepHashCode(new Object[] {Classes.opened(fields.get(i)).get(bean)});
    }
    return hashes;
  }
}
