package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A place that holds a value: the record itself, a field, or the elements of a container.
 *
 * <p>Reading every put back would cost several times the put. So what follows from a place's
 * declared type and a value's class is worked out once, as a plan, and a put runs only the checks
 * that depend on the value. A put that uses a plan for the first time is read back as well, and so
 * is every put in which the game's own code saves or loads a part.
 */
final class Place {
  /** Throws {@link Refusal} if a value would not come back as it is. */
  interface Check {
    Check NONE = (value, walk) -> {};

    void run(Object value, Walk walk);
  }

  /** What to check in the values of one class. */
  static final class Plan {
    private final Class<?> type;
    private final boolean named;
    private final Check check;
    private volatile boolean tried;

    private Plan(Class<?> type, boolean named, Check check) {
      this.named = named;
      this.type = type;
      this.check = check;
    }

    /** Called if reading back met no value of this class, as under a {@code defaultImpl}. */
    void requireTriedOrUnnamed() throws IOException {
      if (named && !tried) {
        throw new IOException(
            "its "
                + type.getName()
                + " would load as another class. Name it with RecordType.withSubtype");
      }
    }

    void markTried() {
      tried = true;
    }
  }

  private final Places places;
  private final JavaType type;
  private final @Nullable BeanProperty property;
  private final @Nullable TypeSerializer naming;
  private final boolean exact;
  private final boolean refusesNull;
  private final Map<Class<?>, Plan> plans = new ConcurrentHashMap<>();
  private volatile @Nullable Plan first;

  Place(
      Places places,
      JavaType type,
      @Nullable BeanProperty property,
      @Nullable TypeSerializer naming) {
    this.places = places;
    this.type = type;
    this.property = property;
    this.naming = naming;
    exact =
        ScalarChecks.isAlwaysExact(type.getRawClass())
            && !(type.isEnumType() && Classes.hasMappingCode(type.getRawClass()));
    refusesNull = ScalarChecks.EMPTY.containsKey(type.getRawClass());
  }

  JavaType type() {
    return type;
  }

  /** Returns the field that it is, or whose contents it is. */
  @Nullable BeanProperty property() {
    return property;
  }

  /** Returns whether the JSON says which class the value has. */
  boolean namesClass() {
    return naming != null;
  }

  /** Returns whether the game has left the value's class without a name to save it by. */
  boolean lacksName(Class<?> valueClass) {
    return naming != null
        && naming.getTypeIdResolver() instanceof Subtypes.Names names
        && !names.canName(valueClass);
  }

  /** Returns whether every value of its type comes back, so that none need be looked at. */
  boolean isAlwaysExact() {
    return exact;
  }

  void check(@Nullable Object value, Walk walk) {
    if (value == null) {
      if (refusesNull) {
        throw new Refusal(
            "is a null "
                + type.getRawClass().getSimpleName()
                + ", which would load as an empty one",
            "Use an empty one");
      }
      return;
    }
    Plan plan = first;
    if (plan == null || plan.type != value.getClass()) {
      plan = plan(value.getClass());
    }
    if (!plan.tried) {
      walk.firstUse(plan);
    }
    walk.enter();
    plan.check.run(value, walk);
    walk.leave();
  }

  private Plan plan(Class<?> valueClass) {
    Plan plan = plans.get(valueClass);
    if (plan == null) {
      plan =
          new Plan(
              valueClass,
              namesClass() && !Classes.isJdk(valueClass),
              places.plan(this, valueClass));
      plans.put(valueClass, plan);
      if (first == null) {
        first = plan;
      }
    }
    return plan;
  }
}
