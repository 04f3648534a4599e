package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerFactory;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.ser.std.JsonValueSerializer;
import com.fasterxml.jackson.databind.ser.std.SerializableSerializer;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Makes the places of one mapper, and chooses their checks by asking how Jackson would map them.
 */
final class Places {
  private record Key(JavaType type, @Nullable AnnotatedMember member) {}

  /** The game's own serializers and deserializers decide what is saved, as in plain Jackson. */
  private static final Place.Check GAMES_OWN = (value, walk) -> walk.requireReadBack();

  private final ObjectMapper mapper;
  private final AnnotationIntrospector annotations;

  /** A class that contains itself comes round to the same places. */
  private final Map<Key, Place> places = new ConcurrentHashMap<>();

  Places(ObjectMapper mapper) {
    this.mapper = mapper;
    annotations = mapper.getSerializationConfig().getAnnotationIntrospector();
  }

  ObjectMapper mapper() {
    return mapper;
  }

  /** Returns the place of the record itself, of a field, or of the contents of a field. */
  Place of(JavaType type, @Nullable BeanProperty property) {
    AnnotatedMember member = property == null ? null : property.getMember();
    return places.computeIfAbsent(
        new Key(type, member), unused -> new Place(this, type, property, naming(type, member)));
  }

  private @Nullable TypeSerializer naming(JavaType type, @Nullable AnnotatedMember member) {
    try {
      SerializationConfig config = mapper.getSerializationConfig();
      return member != null && !type.isContainerType() && !type.isReferenceType()
          ? BeanSerializerFactory.instance.findPropertyTypeSerializer(type, config, member)
          : mapper.getSerializerProviderInstance().findTypeSerializer(type);
    } catch (JsonMappingException e) {
      throw unmapped(type.getRawClass(), e);
    }
  }

  /** Returns the declared type of a field, as annotations such as {@code as} narrow it. */
  JavaType declaredType(BeanPropertyWriter property) throws JsonMappingException {
    return annotations.refineDeserializationType(
        mapper.getDeserializationConfig(), property.getMember(), property.getType());
  }

  Place.Check plan(Place place, Class<?> valueClass) {
    // An enum's constant that has a body has a class of its own.
    Class<?> type =
        Enum.class.isAssignableFrom(valueClass) && !valueClass.isEnum()
            ? valueClass.getSuperclass()
            : valueClass;
    try {
      return choose(place, type);
    } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
      throw unmapped(type, e);
    }
  }

  private Place.Check choose(Place place, Class<?> type)
      throws IOException, ReflectiveOperationException {
    JavaType declared = place.type();
    if (isMappedByField(place)) {
      return GAMES_OWN;
    } else if (place.lacksName(type)) {
      throw new Refusal(
          "is a " + type.getName() + ", which has no name of its own to be saved by",
          "Give it one with RecordType.withSubtype");
    }
    DeserializationContext context = Mappers.context(mapper);
    JavaType loaded =
        place.namesClass()
            ? context.constructSpecializedType(declared, type)
            : context.getFactory().mapAbstractType(context.getConfig(), declared);
    if (loaded.isJavaLangObject() || loaded.hasRawClass(java.io.Serializable.class)) {
      Place.Check untyped = ScalarChecks.untyped(type);
      if (untyped != null) {
        return untyped;
      }
    } else if (loaded.hasRawClass(Number.class) || declared.isJavaLangObject()) {
      Place.Check number = ScalarChecks.untyped(type);
      if (number != null && (type == Double.class || !place.namesClass())) {
        return number;
      }
    }
    if (type.isArray()
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)) {
      boolean ownReader = !isJacksons(context.findNonContextualValueDeserializer(loaded));
      JsonSerializer<?> writer = mapper.getSerializerProviderInstance().findValueSerializer(type);
      return ownReader || !isJacksons(writer)
          ? GAMES_OWN
          : ContainerChecks.of(this, place, loaded, type);
    }
    return chooseForObject(place, loaded, type, context);
  }

  private Place.Check chooseForObject(
      Place place, JavaType loaded, Class<?> type, DeserializationContext context)
      throws IOException, ReflectiveOperationException {
    if (type == AtomicReferenceArray.class && loaded.hasRawClass(type)) {
      Place list = of(ReferenceArrays.asList(loaded, mapper.getTypeFactory()), null);
      return (array, walk) -> {
        walk.requireUnshared(array);
        list.check(ReferenceArrays.elements(array), walk);
      };
    } else if (isReadByGame(loaded, context)) {
      return GAMES_OWN;
    }
    if (ClassUtil.primitiveType(type) != loaded.getRawClass()
        && type != loaded.getRawClass()
        && !ScalarChecks.hidesItsClasses(loaded.getRawClass())) {
      throw wrongClass(loaded.getRawClass(), type);
    }
    Place.Check known = ScalarChecks.of(type);
    if (known != null) {
      return type.isEnum() && Classes.hasMappingCode(type) ? GAMES_OWN : known;
    } else if (loaded.isReferenceType()) {
      return ContainerChecks.reference(of(loaded.getReferencedType(), place.property()));
    }
    JsonSerializer<?> writer =
        mapper.getSerializerProviderInstance().findValueSerializer(loaded, place.property());
    boolean isJdk = Classes.isJdk(type);
    if (!isJacksons(writer) || (!isJdk && writer instanceof ToStringSerializerBase)) {
      return GAMES_OWN;
    } else if (!isJdk && writer instanceof BeanSerializerBase fields) {
      ObjectChecks.requireLoadable(type);
      return new ObjectChecks(this, loaded, fields);
    }
    return ScalarChecks.roundTrip(mapper, loaded);
  }

  private boolean isReadByGame(JavaType type, DeserializationContext context) {
    if (ScalarChecks.of(type.getRawClass()) != null || type.isReferenceType()) {
      return false;
    }
    try {
      JsonDeserializer<?> reader = context.findNonContextualValueDeserializer(type);
      if (reader instanceof Unwrapping) {
        reader = reader.getDelegatee();
      }
      return !isJacksons(reader)
          || reader instanceof BuilderBasedDeserializer
          || (reader instanceof BeanDeserializerBase && type.isAbstract())
          || type.isTypeOrSubTypeOf(JsonNode.class);
    } catch (JsonMappingException | IllegalArgumentException unreadable) {
      // The checks that follow say why in better words, and reading it back in any case.
      return false;
    }
  }

  /** Returns whether a serializer or deserializer is a stock one that calls none of the game's. */
  private static boolean isJacksons(Object mapping) {
    String core = ObjectMapper.class.getPackageName();
    String name = mapping.getClass().getName();
    return name.startsWith(core.substring(0, core.lastIndexOf('.')))
        && !(mapping instanceof JsonValueSerializer
            || mapping instanceof SerializableSerializer
            || mapping instanceof StdDelegatingSerializer
            || mapping instanceof StdDelegatingDeserializer);
  }

  /** Returns whether the annotations of a place's field name the game's own code for it. */
  private boolean isMappedByField(Place place) {
    BeanProperty property = place.property();
    if (property == null) {
      return false;
    }
    AnnotatedMember member = property.getMember();
    boolean isContent = !place.type().isTypeOrSubTypeOf(property.getType().getRawClass());
    return isContent
        ? annotations.findContentSerializer(member) != null
            || annotations.findContentDeserializer(member) != null
            || annotations.findSerializationContentConverter(member) != null
            || annotations.findDeserializationContentConverter(member) != null
        : annotations.findSerializer(member) != null
            || annotations.findDeserializer(member) != null
            || annotations.findSerializationConverter(member) != null
            || annotations.findDeserializationConverter(member) != null;
  }

  static Refusal wrongClass(Class<?> declared, Class<?> actual) {
    String remedy;
    if (actual.isHidden() || actual.isAnonymousClass()) {
      remedy = "Use a named class, or make the field transient";
    } else if (Classes.isJdk(declared) || declared.isArray()) {
      remedy = "Declare it as what it holds, or as a sealed type of the game's own";
    } else {
      remedy =
          "Seal "
              + declared.getSimpleName()
              + ", or name "
              + actual.getSimpleName()
              + " with RecordType.withSubtype";
    }
    return new Refusal(
        "is a "
            + actual.getTypeName()
            + ", which would not load as one where "
            + declared.getTypeName()
            + " is declared",
        remedy);
  }

  static Refusal opaque(Class<?> type, @Nullable Throwable cause) {
    return new Refusal(
        "is a " + type.getName() + ", whose state cannot be saved as it is",
        "Save the values that it is made from, make the field transient, or give it a serializer"
            + " with RecordType.withModule",
        cause);
  }

  private static Refusal unmapped(Class<?> type, Exception cause) {
    return Classes.isJdk(type)
        ? opaque(type, cause)
        : new Refusal(
            "is a " + type.getName() + ", which Jackson cannot map",
            String.valueOf(cause.getMessage()),
            cause);
  }
}
