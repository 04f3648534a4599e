package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checks of the game's own records and classes. */
final class ObjectChecks implements Place.Check {
  /** A field whose value has to be looked at, and whether it loads without its order. */
  private record Part(BeanPropertyWriter field, Place place, boolean unordered) {}

  private final ObjectMapper mapper;
  private final Part[] parts;
  private final boolean mutable;
  private final boolean hasId;
  private final boolean hasGamesCode;
  private final @Nullable MethodHandle rebuild;

  ObjectChecks(Places places, JavaType type, BeanSerializerBase writer)
      throws IOException, ReflectiveOperationException {
    mapper = places.mapper();
    Class<?> raw = type.getRawClass();
    BeanDescription description = mapper.getSerializationConfig().introspect(type);
    Set<String> withFields =
        description.findProperties().stream()
            .filter(BeanPropertyDefinition::hasField)
            .map(BeanPropertyDefinition::getName)
            .collect(Collectors.toSet());
    List<Part> found = new ArrayList<>();
    boolean annotated =
        description.findAnyGetter() != null
            || Classes.hasMappingCode(raw)
            || mapper.getDeserializationConfig().introspect(type).findProperties().stream()
                .anyMatch(BeanPropertyDefinition::hasSetter);
    for (Iterator<PropertyWriter> all = writer.properties(); all.hasNext(); ) {
      if (all.next() instanceof BeanPropertyWriter field && !field.isVirtual()) {
        annotated |=
            field.getAnnotation(JsonSerialize.class) != null
                || field.getAnnotation(JsonDeserialize.class) != null
                || field.getAnnotation(JsonRawValue.class) != null;
        if (raw.isRecord()
            || field.getMember() instanceof AnnotatedField
            || withFields.contains(field.getName())) {
          Place place = places.of(places.declaredType(field), field);
          found.add(new Part(field, place, PlainClasses.loadsUnordered(raw, field.getMember())));
        } else {
          annotated = true;
        }
      }
    }
    parts = found.stream().filter(part -> !part.place.isAlwaysExact()).toArray(Part[]::new);
    hasGamesCode = annotated;
    hasId = writer.usesObjectId();
    mutable =
        Classes.fields(raw).stream()
            .anyMatch(
                field -> !Classes.isTransient(field) && !Modifier.isFinal(field.getModifiers()));
    rebuild = raw.isRecord() ? rebuilder(raw) : null;
  }

  /** Refuses a class that has state which its named fields do not hold. */
  static void requireLoadable(Class<?> type) {
    Set<String> names = new HashSet<>();
    String is = "is a " + type.getName() + ", ";
    if (type.isHidden()
        || ClassUtil.isNonStaticInnerClass(type)
        || (type.isAnonymousClass() && !type.isRecord())) {
      throw new Refusal(
          is + "which belongs to the code or object that made it",
          "Use a static, named class, or make the field transient");
    }
    for (Field field : Classes.fields(type)) {
      if (Classes.isJdk(field.getDeclaringClass()) && !Modifier.isPublic(field.getModifiers())) {
        throw Places.opaque(type, null);
      } else if (!Classes.isTransient(field) && !names.add(field.getName())) {
        throw new Refusal(
            is + "which has two fields named '" + field.getName() + "'", "Rename one of them");
      }
    }
  }

  /** Returns what passes a record's fields through its constructor, as loading does. */
  private static MethodHandle rebuilder(Class<?> record) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    RecordComponent[] components = record.getRecordComponents();
    MethodHandle[] fields = new MethodHandle[components.length];
    Class<?>[] types = new Class<?>[components.length];
    for (int i = 0; i < fields.length; i++) {
      fields[i] =
          lookup.unreflectGetter(Classes.opened(record.getDeclaredField(components[i].getName())));
      types[i] = components[i].getType();
    }
    MethodHandle constructor =
        lookup.unreflectConstructor(Classes.opened(record.getDeclaredConstructor(types)));
    return MethodHandles.permuteArguments(
            MethodHandles.filterArguments(constructor, 0, fields),
            MethodType.methodType(record, record),
            new int[fields.length])
        .asType(MethodType.methodType(Object.class, Object.class));
  }

  @Override
  public void run(Object value, Walk walk) {
    if (hasId && !walk.isFirstVisit(value)) {
      return;
    } else if (mutable && !hasId) {
      walk.requireUnshared(value);
    }
    if (hasGamesCode) {
      walk.requireReadBack();
    }
    for (Part part : parts) {
      try {
        Object held = part.field.get(value);
        if (part.field.isUnwrapping() && (held == null || part.field.getType().isReferenceType())) {
          throw new Refusal(
              "is unwrapped, so it cannot load as null or as an Optional",
              "Give it a plain object, or remove @JsonUnwrapped");
        }
        if (held != null || !part.field.willSuppressNulls()) {
          part.place.check(held, walk);
        }
        if (part.unordered && held != null) {
          ContainerChecks.requireNoOrder(held);
        }
      } catch (Refusal refusal) {
        throw refusal.inField(part.field.getName());
      } catch (RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new IllegalStateException("the getter of '" + part.field.getName() + "' failed", e);
      }
    }
    if (rebuild != null) {
      requireSameAfterConstructor(value, rebuild);
    }
  }

  /** A record cannot be loaded around its constructor, which may refuse or change its fields. */
  private void requireSameAfterConstructor(Object value, MethodHandle rebuild) {
    String remedy = "Move that work to a factory method";
    try {
      Object again = (Object) rebuild.invokeExact(value);
      // A constructor may copy what has no equals, such as an array.
      if (again.equals(value)
          || Arrays.equals(mapper.writeValueAsBytes(again), mapper.writeValueAsBytes(value))) {
        return;
      }
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new Refusal(
          "is a " + value.getClass().getName() + ", whose constructor would refuse it: " + e,
          "Put a value that it accepts",
          e);
    }
    throw new Refusal(
        "is a " + value.getClass().getName() + ", whose constructor would change it on loading",
        remedy);
  }
}
