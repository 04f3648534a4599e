package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the unknown fields of a class that has a {@code @JsonUnwrapped} field, which Jackson skips
 * in silence. Nothing says which of the objects such a field belongs to, so it is saved again for
 * as long as they all stay together.
 */
@SuppressWarnings("serial")
final class Unwrapping extends DelegatingDeserializer {
  /** Finds the objects that are unwrapped into one. */
  private interface Parts {
    Stream<Object> of(Object object);
  }

  /** Unknown fields, and the objects beside them. It keeps none of the game's classes alive. */
  private record Kept(
      List<UnknownField> fields, WeakReference<Parts> finder, List<WeakReference<Object>> parts) {}

  private static final WeakIdentityMap<Kept> BY_OBJECT = new WeakIdentityMap<>();

  private final Predicate<String> known;
  private final Parts parts;

  private Unwrapping(JsonDeserializer<?> usual, Predicate<String> known, Parts parts) {
    super(usual);
    this.known = known;
    this.parts = parts;
  }

  /** Returns the deserializer to use for a class, which for most is the usual one. */
  static JsonDeserializer<?> around(
      JsonDeserializer<?> usual, DeserializationConfig config, BeanDescription type) {
    return usual instanceof BeanDeserializerBase
            && type.findProperties().stream().anyMatch(each -> renaming(config, each) != null)
        ? new Unwrapping(
            usual, namesOf(config, type, Set.of()), object -> partsOf(config, type, object))
        : usual;
  }

  private static @Nullable NameTransformer renaming(
      DeserializationConfig config, BeanPropertyDefinition property) {
    AnnotatedMember member = property.getPrimaryMember();
    return member == null
        ? null
        : config.getAnnotationIntrospector().findUnwrappingNameTransformer(member);
  }

  /** Returns the test of whether a class, or one that it unwraps, reads or ignores a name. */
  private static Predicate<String> namesOf(
      DeserializationConfig config, BeanDescription type, Set<Class<?>> enclosing) {
    Set<Class<?>> path = new HashSet<>(enclosing);
    if (!path.add(type.getBeanClass()) || type.findAnySetterAccessor() != null) {
      return name -> true;
    }
    AnnotationIntrospector annotations = config.getAnnotationIntrospector();
    Set<String> own = new HashSet<>(type.getIgnoredPropertyNames());
    own.addAll(annotations.findPropertyIgnoralByName(config, type.getClassInfo()).getIgnored());
    Predicate<String> known = own::contains;
    for (BeanPropertyDefinition property : type.findProperties()) {
      NameTransformer renaming = renaming(config, property);
      AnnotatedMember member = property.getPrimaryMember();
      if (renaming != null) {
        Predicate<String> inner =
            namesOf(config, config.introspect(property.getPrimaryType()), path);
        known =
            known.or(name -> renaming.reverse(name) != null && inner.test(renaming.reverse(name)));
      } else if (member != null) {
        own.add(property.getName());
        Objects.requireNonNullElse(annotations.findPropertyAliases(member), Set.<PropertyName>of())
            .forEach(alias -> own.add(alias.getSimpleName()));
      }
    }
    return known;
  }

  /** Returns the objects that are unwrapped into one, at any depth. */
  private static Stream<Object> partsOf(
      DeserializationConfig config, BeanDescription type, Object object) {
    Stream<Object> parts = Stream.empty();
    for (BeanPropertyDefinition property : type.findProperties()) {
      AnnotatedMember member = renaming(config, property) == null ? null : property.getAccessor();
      if (member != null) {
        member.fixAccess(true);
        Object part = member.getValue(object);
        if (part != null) {
          BeanDescription inner = config.introspect(property.getPrimaryType());
          parts =
              Stream.concat(parts, Stream.concat(Stream.of(part), partsOf(config, inner, part)));
        }
      }
    }
    return parts;
  }

  /** Returns the fields that an object was loaded with, unless a part of it has been replaced. */
  static List<UnknownField> keptBy(Object object) {
    Kept kept = BY_OBJECT.get(object);
    Parts finder = kept == null ? null : kept.finder.get();
    if (kept == null || finder == null) {
      return List.of();
    }
    List<Object> now = finder.of(object).toList();
    boolean same =
        now.size() == kept.parts.size()
            && IntStream.range(0, now.size()).allMatch(i -> kept.parts.get(i).refersTo(now.get(i)));
    return same ? kept.fields : List.of();
  }

  @Override
  public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
    if (!(in.hasToken(JsonToken.START_OBJECT) || in.hasToken(JsonToken.FIELD_NAME))
        || !(context.getAttribute(FieldNotes.class) instanceof FieldNotes notes)) {
      return super.deserialize(in, context);
    }
    TokenBuffer object = context.bufferForInputBuffering(in).deserialize(in, context);
    JsonParser fields = OldAccessors.replay(object, in);
    List<UnknownField> unknown = new ArrayList<>();
    for (String name = fields.nextFieldName(); name != null; name = fields.nextFieldName()) {
      fields.nextToken();
      if (known.test(name)) {
        fields.skipChildren();
      } else {
        unknown.add(UnknownFields.read(name, fields, context));
      }
    }
    Object value = super.deserialize(OldAccessors.replay(object, in), context);
    if (!unknown.isEmpty() && in.getCodec() instanceof ObjectMapper mapper) {
      // A subclass, an Optional or a type id has names that the declared classes do not show.
      JsonNode written = mapper.valueToTree(value);
      unknown.removeIf(field -> written.has(field.name()));
    }
    if (!unknown.isEmpty()) {
      notes.unknown().addAll(unknown);
      UnknownFields.occurIn(value.getClass());
      BY_OBJECT.put(
          value,
          new Kept(
              unknown,
              new WeakReference<>(parts),
              parts.of(value).map(WeakReference::new).toList()));
    }
    return value;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
    return new Unwrapping(usual, known, parts);
  }

  /** Where the class is itself unwrapped, the enclosing one does the noting. */
  @Override
  @SuppressWarnings("unchecked") // It reads what this one reads.
  public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer renaming) {
    return (JsonDeserializer<Object>) getDelegatee().unwrappingDeserializer(renaming);
  }
}
