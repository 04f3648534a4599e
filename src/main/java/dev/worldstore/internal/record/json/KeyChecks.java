package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The checks of a map's keys, which JSON holds as text. */
final class KeyChecks {
  /** What the parser takes, from Jackson 2.16 on. An escaped character has six. */
  private static final int MAX_BYTES = 50_000;

  private static final Set<Class<?>> EXACT =
      Set.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          UUID.class,
          Instant.class,
          LocalDate.class);

  private KeyChecks() {}

  /** Returns the check of a map's set of keys. */
  static Place.Check of(Places places, JavaType type, @Nullable BeanProperty property)
      throws IOException {
    Class<?> raw = type.getRawClass();
    ObjectMapper mapper = places.mapper();
    AnnotationIntrospector annotations =
        mapper.getSerializationConfig().getAnnotationIntrospector();
    Object ownWriter =
        property == null ? null : annotations.findKeySerializer(property.getMember());
    boolean ownReader =
        property != null && annotations.findKeyDeserializer(property.getMember()) != null;
    SerializerProvider provider = mapper.getSerializerProviderInstance();
    JsonSerializer<Object> writer =
        property != null && ownWriter != null
            ? provider.serializerInstance(property.getMember(), ownWriter)
            : provider.findKeySerializer(type, property);
    Place.Check gamesOwn =
        (keys, walk) -> {
          texts((Set<?>) keys, mapper, writer, walk);
          walk.requireReadBack();
        };
    if (ownWriter != null || ownReader || (raw.isEnum() && Classes.hasMappingCode(raw))) {
      return gamesOwn;
    } else if (raw == String.class || raw == Object.class) {
      return (keys, walk) -> ((Set<?>) keys).forEach(key -> checkText(key, walk));
    } else if (raw.isEnum() || EXACT.contains(raw)) {
      return Place.Check.NONE;
    } else if (writer instanceof JsonKeys.Writer) {
      return ofJson(places.of(type, null), mapper, writer);
    } else if (!Classes.isJdk(raw)) {
      return gamesOwn;
    }
    JavaType asMap =
        mapper
            .getTypeFactory()
            .constructMapType(LinkedHashMap.class, type, mapper.constructType(int.class));
    return (keys, walk) -> roundTrip((Set<?>) keys, mapper, asMap);
  }

  private static Place.Check ofJson(
      Place place, ObjectMapper mapper, JsonSerializer<Object> writer) {
    boolean flat = isFlat(place.type().getRawClass()) && !hasText(place.type().getRawClass());
    return (keys, walk) -> {
      for (Object key : (Set<?>) keys) {
        try {
          place.check(key, walk);
        } catch (Refusal refusal) {
          throw refusal.at("key " + key);
        }
      }
      if (!flat) {
        requireDistinct((Set<?>) keys);
        texts((Set<?>) keys, mapper, writer, walk);
      }
    };
  }

  /** Returns whether values of a class are immutable, and differ in JSON if they differ at all. */
  static boolean isFlat(Class<?> type) {
    return ScalarChecks.isAlwaysExact(type)
        || (type.isRecord()
            && Arrays.stream(type.getRecordComponents())
                .allMatch(part -> ScalarChecks.isAlwaysExact(part.getType())));
  }

  private static boolean hasText(Class<?> type) {
    return Classes.fields(type).stream()
        .map(Field::getType)
        .anyMatch(each -> each == String.class || each == char.class || each == Character.class);
  }

  /** Elements can become equal after they were added. */
  static void requireDistinct(Set<?> elements) {
    Set<Object> again = elements instanceof SortedSet ? new TreeSet<>() : new HashSet<>();
    for (Object element : elements) {
      if (!again.add(element)) {
        throw new Refusal(
            "holds " + element + " twice, and would load with one",
            "Do not change what a set or a map's keys hold");
      }
    }
  }

  private static void checkText(@Nullable Object key, Walk walk) {
    if (!(key instanceof String text)) {
      throw new Refusal(
          "has the key " + key + ", which would not load as it is",
          "Declare the class of its keys, and use no null key");
    }
    if (text.length() > MAX_BYTES / 6
        && JsonStringEncoder.getInstance().quoteAsUTF8(text).length > MAX_BYTES) {
      throw new Refusal(
          "has a key of more than " + MAX_BYTES + " bytes", "Save that text as a value");
    }
    boolean doubtful = false;
    for (int i = 0; i < text.length(); i++) {
      doubtful |= Character.isSurrogate(text.charAt(i));
    }
    if (doubtful) {
      walk.requireReadBack();
    }
  }

  /** Refuses keys that have the same text. */
  private static void texts(
      Set<?> keys, ObjectMapper mapper, JsonSerializer<Object> writer, Walk walk) {
    Set<String> seen = new HashSet<>();
    SerializerProvider provider = mapper.getSerializerProviderInstance();
    try (TokenBuffer out = new TokenBuffer(mapper, false)) {
      out.writeStartObject();
      for (Object key : keys) {
        if (key != null) {
          writer.serialize(key, out, provider);
        }
        String text = key == null ? null : out.getOutputContext().getCurrentName();
        checkText(text, walk);
        if (!seen.add(text)) {
          throw new Refusal(
              "has two keys that are both saved as " + text,
              "Make the keys differ in what is saved");
        }
        out.writeNull();
      }
    } catch (IOException e) {
      throw new Refusal("has a key that cannot be written", String.valueOf(e.getMessage()), e);
    }
  }

  private static void roundTrip(Set<?> keys, ObjectMapper mapper, JavaType asMap) {
    Map<Object, Integer> numbered = new LinkedHashMap<>();
    keys.forEach(key -> numbered.put(key, numbered.size()));
    Exception cause = null;
    try {
      if (numbered.equals(
          mapper.readValue(mapper.writerFor(asMap).writeValueAsBytes(numbered), asMap))) {
        return;
      }
    } catch (IOException | RuntimeException e) {
      cause = e;
    }
    throw new Refusal(
        "has keys of " + asMap.getKeyType().toCanonical() + " that would not load as they are",
        "Key it by a record that holds them",
        cause);
  }
}
