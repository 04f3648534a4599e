package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.SetterlessProperty;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads a class that is no record: makes one without a constructor if need be, and sets fields. */
@SuppressWarnings("serial")
final class PlainClasses extends BeanDeserializerModifier {
  /** Collections that do more than keep their order, each with what makes an empty one. */
  private static final Map<Class<?>, Supplier<Object>> KINDS =
      Map.ofEntries(
          Map.entry(TreeMap.class, TreeMap::new),
          Map.entry(TreeSet.class, TreeSet::new),
          Map.entry(ArrayDeque.class, ArrayDeque::new),
          Map.entry(ConcurrentHashMap.class, ConcurrentHashMap::new),
          Map.entry(ConcurrentHashMap.KeySetView.class, ConcurrentHashMap::newKeySet),
          Map.entry(ConcurrentSkipListMap.class, ConcurrentSkipListMap::new),
          Map.entry(ConcurrentSkipListSet.class, ConcurrentSkipListSet::new),
          Map.entry(ConcurrentLinkedQueue.class, ConcurrentLinkedQueue::new),
          Map.entry(ConcurrentLinkedDeque.class, ConcurrentLinkedDeque::new),
          Map.entry(CopyOnWriteArrayList.class, CopyOnWriteArrayList::new),
          Map.entry(CopyOnWriteArraySet.class, CopyOnWriteArraySet::new));

  private final OldAccessors accessors;

  PlainClasses(OldAccessors accessors) {
    this.accessors = accessors;
  }

  @Override
  public BeanDeserializerBuilder updateBuilder(
      DeserializationConfig config, BeanDescription description, BeanDeserializerBuilder builder) {
    Class<?> type = description.getBeanClass();
    if (Classes.isJdk(type) || type.isRecord() || description.getType().isAbstract()) {
      return builder;
    }
    List<SettableBeanProperty> properties = new ArrayList<>();
    builder.getProperties().forEachRemaining(properties::add);
    Map<AnnotatedField, Supplier<Object>> neverNull = new HashMap<>();
    for (SettableBeanProperty property : properties) {
      if (property instanceof SetterlessProperty) {
        builder.addOrReplaceProperty(new Loading(property, PlainClasses::fillIfEmpty), true);
      } else if (property instanceof FieldProperty
          && property.getMember() instanceof AnnotatedField field) {
        Supplier<Object> empty = ScalarChecks.EMPTY.get(field.getRawType());
        if (empty != null) {
          neverNull.put(field, empty);
        }
        AnnotatedMethod setter = accessors.setterOfAnotherType(description.getType(), property);
        if (setter != null) {
          builder.addOrReplaceProperty(new Loading(property, OldAccessors.through(setter)), true);
        } else if (property.getType().isContainerType() && field.getRawType().isInterface()) {
          builder.addOrReplaceProperty(new Loading(property, PlainClasses::keepKind), true);
        }
      }
    }
    ValueInstantiator usual = builder.getValueInstantiator();
    if (!usual.canCreateFromObjectWith()
        && !usual.canCreateUsingDelegate()
        && !ClassUtil.isNonStaticInnerClass(type)) {
      builder.setValueInstantiator(new Instantiator(usual, type, neverNull));
    }
    return builder;
  }

  @Override
  public JsonDeserializer<?> modifyDeserializer(
      DeserializationConfig config, BeanDescription description, JsonDeserializer<?> usual) {
    return Unwrapping.around(usual, config, description);
  }

  /** An annotated getter may show a collection that its field has filled already. */
  private static void fillIfEmpty(
      SettableBeanProperty property, JsonParser in, DeserializationContext context, Object bean)
      throws IOException {
    if (elements(property.getMember().getValue(bean)).isEmpty()) {
      property.deserializeAndSet(in, context, bean);
    } else {
      in.skipChildren();
    }
  }

  /** Loads {@code Map<K, V> map = new TreeMap<>()} as a TreeMap, and so on for each of KINDS. */
  @SuppressWarnings("unchecked") // The new collection is empty, and of the field's type.
  private static void keepKind(
      SettableBeanProperty property, JsonParser in, DeserializationContext context, Object bean)
      throws IOException {
    Object initial = property.getMember().getValue(bean);
    property.deserializeAndSet(in, context, bean);
    Object loaded = property.getMember().getValue(bean);
    Supplier<Object> kind = initial == null ? null : KINDS.get(initial.getClass());
    if (kind == null || loaded == null || loaded.getClass() == initial.getClass()) {
      return;
    }
    Object same = kind.get();
    try {
      if (same instanceof Map<?, ?> map) {
        ((Map<Object, Object>) map).putAll((Map<?, ?>) loaded);
      } else {
        ((Collection<Object>) same).addAll((Collection<?>) loaded);
      }
    } catch (ClassCastException | NullPointerException cannotHoldThem) {
      // The game had put another kind of collection into the field.
      return;
    }
    if (isUnordered(same) || Arrays.equals(elements(same).toArray(), elements(loaded).toArray())) {
      property.set(bean, same);
    }
  }

  /** Returns whether a field that the game can replace is initialized to a kind with no order. */
  static boolean loadsUnordered(Class<?> type, AnnotatedMember member) {
    Class<?> declared = member.getRawType();
    if (!(member instanceof AnnotatedField field)
        || Modifier.isFinal(field.getModifiers())
        || !(declared == Map.class || declared == Set.class || declared == Collection.class)) {
      return false;
    }
    try {
      return isUnordered(
          field.getValue(Classes.opened(type.getDeclaredConstructor()).newInstance()));
    } catch (ReflectiveOperationException noInitializerRuns) {
      return false;
    }
  }

  private static boolean isUnordered(@Nullable Object container) {
    return container instanceof ConcurrentHashMap
        || container instanceof ConcurrentHashMap.KeySetView;
  }

  static Collection<?> elements(@Nullable Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.keySet();
    }
    return container instanceof Collection<?> collection ? collection : List.of();
  }

  /** Reads one property into an object. */
  interface Loader {
    void load(
        SettableBeanProperty property, JsonParser in, DeserializationContext context, Object bean)
        throws IOException;
  }

  private static final class Loading extends SettableBeanProperty.Delegating {
    private final Loader loader;

    Loading(SettableBeanProperty property, Loader loader) {
      super(property);
      this.loader = loader;
    }

    @Override
    protected SettableBeanProperty withDelegate(SettableBeanProperty property) {
      return new Loading(property, loader);
    }

    @Override
    public void deserializeAndSet(JsonParser in, DeserializationContext context, Object bean)
        throws IOException {
      loader.load(delegate, in, context, bean);
    }
  }

  private static final class Instantiator extends ValueInstantiator.Delegating {
    private final @Nullable Constructor<?> bare;
    private final Map<AnnotatedField, Supplier<Object>> neverNull;

    Instantiator(
        ValueInstantiator usual, Class<?> type, Map<AnnotatedField, Supplier<Object>> neverNull) {
      super(usual);
      this.neverNull = neverNull;
      bare = usual.canCreateUsingDefault() ? null : bareConstructor(type);
    }

    /** Returns what Java's own serialization uses to make an object and run no constructor. */
    private static Constructor<?> bareConstructor(Class<?> type) {
      try {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        return (Constructor<?>)
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    type,
                    Object.class.getConstructor());
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(
            type.getName()
                + " needs a constructor without parameters, or Java the module jdk.unsupported",
            e);
      }
    }

    @Override
    public boolean canInstantiate() {
      return true;
    }

    @Override
    public boolean canCreateUsingDefault() {
      return true;
    }

    @Override
    public Object createUsingDefault(DeserializationContext context) throws IOException {
      Object bean;
      try {
        bean = bare == null ? super.createUsingDefault(context) : bare.newInstance();
      } catch (ReflectiveOperationException e) {
        throw context.instantiationException(getValueClass(), e);
      }
      // A row from before such a field was added must load as a value that can be put again.
      neverNull.forEach(
          (field, empty) -> {
            if (field.getValue(bean) == null) {
              field.setValue(bean, empty.get());
            }
          });
      return bean;
    }
  }
}
