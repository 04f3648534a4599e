package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that stored text may choose: those that a sealed type permits, those that the game
 * named, and, under the game's own {@code @JsonTypeInfo}, the subtypes of the game's own type.
 */
final class Subtypes extends PolymorphicTypeValidator.Base {
  static final String PROPERTY = "@type";

  private static final long serialVersionUID = 1;
  private static final Set<String> VALUE_PACKAGES = Set.of("java.util", "java.math", "java.time");

  private final transient List<Map.Entry<String, Class<?>>> named;
  private final transient ClassLoader loader;

  Subtypes(List<Map.Entry<String, Class<?>>> named, ClassLoader loader) {
    this.named = named;
    this.loader = loader;
  }

  /** Returns what a sealed type of the game's permits, at any depth. */
  static List<Class<?>> permitted(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    if (type.isSealed() && !type.isEnum() && !Classes.isJdk(type)) {
      for (Class<?> subtype : type.getPermittedSubclasses()) {
        all.add(subtype);
        all.addAll(permitted(subtype));
      }
    }
    return all;
  }

  /** Returns how a field of a declared type names its value's class, or null if it need not. */
  @Nullable TypeResolverBuilder<?> resolver(AnnotatedClass annotated, JavaType declared) {
    Class<?> base = declared.getRawClass();
    if (Classes.isJdk(base) || annotated.hasAnnotation(JsonDeserialize.class)) {
      return null;
    }
    Names names = new Names(declared);
    Stream.concat(Stream.of(base), permitted(base).stream())
        .filter(type -> type.isEnum() || !Modifier.isAbstract(type.getModifiers()))
        .forEach(type -> names.add(nameOf(type), type));
    named.stream()
        .filter(subtype -> base.isAssignableFrom(subtype.getValue()))
        .forEach(subtype -> names.add(subtype.getKey(), subtype.getValue()));
    if (names.byClass.keySet().stream().allMatch(base::equals)) {
      return null;
    }
    return new StdTypeResolverBuilder()
        .init(JsonTypeInfo.Id.CUSTOM, names)
        .inclusion(JsonTypeInfo.As.PROPERTY)
        .typeProperty(PROPERTY)
        // Rows from before the class had subtypes have no name.
        .defaultImpl(declared.isAbstract() ? null : base);
  }

  /** Returns the name of a class that the game did not name. */
  static String nameOf(Class<?> type) {
    JsonTypeName name = type.getAnnotation(JsonTypeName.class);
    return name == null || name.value().isEmpty() ? type.getSimpleName() : name.value();
  }

  /** Finds a class by its name, and runs none of its code. */
  Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, loader);
  }

  @Override
  public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name) {
    try {
      Class<?> type = load(name);
      return base.getRawClass().isAssignableFrom(type)
              && (!Classes.isJdk(base.getRawClass()) || isHarmless(type))
          ? Validity.ALLOWED
          : Validity.DENIED;
    } catch (ClassNotFoundException | LinkageError e) {
      // Jackson then says that there is no such class, or asks about it with its type arguments.
      return name.matches("java\\.util\\.Enum(Set|Map)<.*") || !name.contains("<")
          ? Validity.ALLOWED
          : Validity.DENIED;
    }
  }

  /** A field of type Object allows only what the game named, and the JDK's plain values. */
  private boolean isHarmless(Class<?> type) {
    if (type.isArray()) {
      return type.getComponentType() == Object.class || isHarmless(type.getComponentType());
    }
    return ScalarChecks.isAlwaysExact(type)
        || VALUE_PACKAGES.contains(type.getPackageName())
        || named.stream().anyMatch(subtype -> subtype.getValue() == type);
  }

  /** The names of the classes that one declared type may hold. */
  static final class Names extends TypeIdResolverBase {
    private final Map<String, Set<Class<?>>> byName = new TreeMap<>();
    private final Map<Class<?>, String> byClass = new HashMap<>();

    Names(JavaType base) {
      super(base, null);
    }

    void add(String name, Class<?> type) {
      byName.computeIfAbsent(name, unused -> new HashSet<>()).add(type);
      byClass.put(type, name);
    }

    /** Returns the class that a name stands for. A class's present name beats another's old one. */
    private @Nullable Class<?> classOf(@Nullable String name) {
      Set<Class<?>> all = name == null ? Set.of() : byName.getOrDefault(name, Set.of());
      List<Class<?>> found =
          all.stream()
              .filter(type -> all.size() == 1 || Objects.equals(name, byClass.get(type)))
              .toList();
      return found.size() == 1 ? found.get(0) : null;
    }

    boolean canName(Class<?> type) {
      return classOf(byClass.get(type)) == type;
    }

    @Override
    public @Nullable String idFromValue(Object value) {
      return byClass.get(value instanceof Enum<?> e ? e.getDeclaringClass() : value.getClass());
    }

    @Override
    public @Nullable String idFromValueAndType(Object value, Class<?> type) {
      return byClass.get(type);
    }

    @Override
    public JavaType typeFromId(DatabindContext context, String name) throws IOException {
      Class<?> type = classOf(name);
      if (type == null) {
        // Returning null would load it as the base class.
        throw unknown(name, _baseType.getRawClass());
      }
      return context.constructSpecializedType(_baseType, type);
    }

    @Override
    public JsonTypeInfo.Id getMechanism() {
      return JsonTypeInfo.Id.CUSTOM;
    }
  }

  static IOException unknown(String name, Class<?> base) {
    return new JsonMappingException(
        null, "the game has no subtype '" + name + "' of " + base.getName());
  }
}
