package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Notes the unknown fields of a class that has a {@code @JsonUnwrapped} field, which Jackson skips
 * in silence. Nothing says which of the objects such a field belongs to, so it stays with none of
 * them, and the next put warns of the loss.
 */
@SuppressWarnings("serial")
final class Unwrapping extends DelegatingDeserializer {
  private final Predicate<String> known;

  private Unwrapping(JsonDeserializer<?> usual, Predicate<String> known) {
    super(usual);
    this.known = known;
  }

  /** Returns the deserializer to use for a class, which for most is the usual one. */
  static JsonDeserializer<?> around(
      JsonDeserializer<?> usual, DeserializationConfig config, BeanDescription type) {
    return usual instanceof BeanDeserializerBase
            && type.findProperties().stream().anyMatch(each -> renaming(config, each) != null)
        ? new Unwrapping(usual, namesOf(config, type, Set.of()))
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

  @Override
  public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
    if (!(in.hasToken(JsonToken.START_OBJECT) || in.hasToken(JsonToken.FIELD_NAME))
        || !(context.getAttribute(FieldNotes.class) instanceof FieldNotes notes)) {
      return super.deserialize(in, context);
    }
    TokenBuffer object = context.bufferForInputBuffering(in).deserialize(in, context);
    JsonParser fields = OldAccessors.replay(object, in);
    for (String name = fields.nextFieldName(); name != null; name = fields.nextFieldName()) {
      fields.nextToken();
      if (!known.test(name)) {
        notes.unknown().add(new UnknownField(name, ""));
      }
      fields.skipChildren();
    }
    return super.deserialize(OldAccessors.replay(object, in), context);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
    return new Unwrapping(usual, known);
  }

  /** Where the class is itself unwrapped, the enclosing one does the noting. */
  @Override
  @SuppressWarnings("unchecked") // It reads what this one reads.
  public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer renaming) {
    return (JsonDeserializer<Object>) getDelegatee().unwrappingDeserializer(renaming);
  }
}
