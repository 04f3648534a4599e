package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.worldstore.internal.format.JsonFactories;
import dev.worldstore.internal.format.Limits;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Sets Jackson up. A host may bring any version from 2.15.2 on, so nothing newer is used. */
final class Mappers {
  private Mappers() {}

  static ObjectMapper create(Mapping.Setup setup) {
    ClassLoader own = setup.valueClass().getClassLoader();
    ClassLoader loader = Classes.isJdk(setup.valueClass()) ? Mappers.class.getClassLoader() : own;
    Subtypes subtypes = new Subtypes(setup.subtypes(), loader);
    JsonMapper mapper =
        JsonMapper.builder(
                JsonFactories.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
                    // The JDK's own digits differ between releases, and the content hash must not.
                    .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                    .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                    // Map keys that happen to collide must not make a record unreadable.
                    .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                    .build())
            .typeFactory(typeFactory().withClassLoader(loader))
            .annotationIntrospector(new FieldsOnly(subtypes))
            .polymorphicTypeValidator(subtypes)
            .enable(MapperFeature.PROPAGATE_TRANSIENT_MARKER)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();
    setup.subtypes().forEach(s -> mapper.registerSubtypes(new NamedType(s.getValue(), s.getKey())));
    OldAccessors accessors = new OldAccessors();
    SimpleModule ours = JdkValues.module(subtypes);
    ours.setDeserializerModifier(new PlainClasses(accessors));
    ours.setSerializerModifier(new UnknownFields.Writing());
    mapper.addHandler(new UnknownFields.Reading(mapper, accessors));
    // Later modules come first, so the game's can override all of ours.
    mapper.registerModules(new JsonKeys(), new Jdk8Module(), new JavaTimeModule(), ours);
    return mapper.registerModules(setup.modules());
  }

  /** Jackson's shared factory would hold on to the game's classes. */
  static TypeFactory typeFactory() {
    LookupCache<Object, JavaType> cache = new LRUMap<>(16, 200);
    return TypeFactory.defaultInstance().withCache(cache);
  }

  /** Returns a context in which to look deserializers up, outside any read. */
  static DeserializationContext context(ObjectMapper mapper) {
    return ((DefaultDeserializationContext) mapper.getDeserializationContext())
        .createDummyInstance(mapper.getDeserializationConfig());
  }

  /** Jackson's annotations, with other defaults for the classes that have none. */
  private static final class FieldsOnly extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    private final transient Subtypes subtypes;
    private final transient Set<Class<?>> builders = ConcurrentHashMap.newKeySet();

    FieldsOnly(Subtypes subtypes) {
      this.subtypes = subtypes;
    }

    @Override
    public VisibilityChecker<?> findAutoDetectVisibility(
        AnnotatedClass type, VisibilityChecker<?> checker) {
      return super.findAutoDetectVisibility(
          type,
          Classes.isJdk(type.getRawType())
              ? checker
              : checker
                  .withFieldVisibility(Visibility.ANY)
                  .withGetterVisibility(Visibility.NONE)
                  .withIsGetterVisibility(Visibility.NONE)
                  .withSetterVisibility(
                      builders.contains(type.getRawType()) ? Visibility.ANY : Visibility.NONE));
    }

    /** Notes the builders that annotations name, whose methods do have to be called. */
    @Override
    public @Nullable Class<?> findPOJOBuilder(AnnotatedClass type) {
      Class<?> builder = super.findPOJOBuilder(type);
      if (builder != null) {
        builders.add(builder);
      }
      return builder;
    }

    /** Games set {@code ignoreUnknown} to allow unknown fields, not to lose them. */
    @Override
    public JsonIgnoreProperties.Value findPropertyIgnoralByName(
        MapperConfig<?> config, Annotated annotated) {
      return super.findPropertyIgnoralByName(config, annotated).withoutIgnoreUnknown();
    }

    @Override
    public @Nullable TypeResolverBuilder<?> findTypeResolver(
        MapperConfig<?> config, AnnotatedClass type, JavaType base) {
      return type.hasAnnotation(JsonTypeInfo.class)
          ? super.findTypeResolver(config, type, base)
          : subtypes.resolver(type, base);
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
      List<NamedType> listed = super.findSubtypes(annotated);
      return listed == null && annotated instanceof AnnotatedClass type
          ? Subtypes.permitted(type.getRawType()).stream().map(NamedType::new).toList()
          : listed;
    }
  }
}
