package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** The values behind an {@link OperationType}. */
public final class OperationDefinition implements OperationType {
  private final int code;
  private final String name;
  private final List<Parameter> parameters;
  private final BiFunction<WorldSpec, Operation, Operation> clamp;
  private final BiPredicate<WorldSpec, Operation> inBounds;
  private final Map<String, Integer> places = new HashMap<>();

  private OperationDefinition(
      int code,
      String name,
      List<Parameter> parameters,
      BiFunction<WorldSpec, Operation, Operation> clamp,
      BiPredicate<WorldSpec, Operation> inBounds) {
    this.code = code;
    this.name = Limits.identifier("The operation", name);
    this.parameters = List.copyOf(parameters);
    this.clamp = clamp;
    this.inBounds = inBounds;
    Limits.range("The number of parameters", parameters.size(), 0, Limits.OPERATION_PARAMETERS);
    for (Parameter parameter : parameters) {
      if (places.put(parameter.name(), places.size()) != null) {
        throw new WorldStoreException.Invalid(
            "Operation " + name + " has the parameter '" + parameter.name() + "' twice");
      }
    }
  }

  static OperationDefinition of(OperationType type) {
    return (OperationDefinition) type;
  }

  public static OperationDefinition of(int code, String name) {
    return new OperationDefinition(
        code, name, List.of(), (spec, operation) -> operation, (spec, operation) -> true);
  }

  @Override
  public int code() {
    return code;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public OperationType withInt(String name, int min, int max) {
    return with(parameters.size(), new Parameter(name, Parameter.Kind.INT, min, max, null));
  }

  @Override
  public OperationType withFloat(String name, float min, float max) {
    return with(parameters.size(), new Parameter(name, Parameter.Kind.FLOAT, min, max, null));
  }

  @Override
  public OperationType withDouble(String name, double min, double max) {
    return with(parameters.size(), new Parameter(name, Parameter.Kind.DOUBLE, min, max, null));
  }

  @Override
  public OperationType withDefault(double value) {
    if (parameters.isEmpty()) {
      throw new WorldStoreException.Invalid(
          "Operation " + this + " has no parameter to give a default");
    }
    int last = parameters.size() - 1;
    return with(last, parameters.get(last).withFallback(value));
  }

  private OperationType with(int place, Parameter parameter) {
    List<Parameter> all = new ArrayList<>(parameters.subList(0, place));
    all.add(parameter);
    return new OperationDefinition(code, name, all, clamp, inBounds);
  }

  @Override
  public OperationType withClamp(BiFunction<WorldSpec, Operation, Operation> next) {
    requireNonNull(next);
    return new OperationDefinition(
        code,
        name,
        parameters,
        (spec, operation) -> next.apply(spec, clamp.apply(spec, operation)),
        inBounds);
  }

  @Override
  public OperationType withBounds(BiPredicate<WorldSpec, Operation> also) {
    return new OperationDefinition(code, name, parameters, clamp, inBounds.and(also));
  }

  /** Returns the game's values as they will be saved. */
  OperationValues clamped(WorldSpec spec, double[] values) {
    double[] all = completed(values);
    Arrays.setAll(all, i -> parameters.get(i).clamped(all[i]));
    Operation clamped = clamp.apply(spec, new OperationValues(this, 0, all));
    if (!(clamped instanceof OperationValues result) || !equals(result.type())) {
      throw new WorldStoreException.Invalid("its clamp returned " + clamped);
    }
    requireInBounds(spec, result);
    return result;
  }

  /** Returns saved values, with defaults for the parameters appended since, or refuses them. */
  OperationValues checked(long revision, double[] values) {
    double[] all = completed(values);
    for (int i = 0; i < values.length; i++) {
      all[i] = parameters.get(i).checked(all[i]);
    }
    return new OperationValues(this, revision, all);
  }

  void requireInBounds(WorldSpec spec, Operation operation) {
    if (!inBounds.test(spec, operation)) {
      throw new WorldStoreException.Invalid(operation + " is out of bounds");
    }
  }

  private double[] completed(double[] values) {
    if (values.length > parameters.size()) {
      throw new WorldStoreException.Invalid(
          "it has "
              + values.length
              + " values, and this game knows "
              + parameters.size()
              + " parameters");
    }
    double[] all = Arrays.copyOf(values, parameters.size());
    for (int i = values.length; i < all.length; i++) {
      Double fallback = parameters.get(i).fallback();
      if (fallback == null) {
        throw new WorldStoreException.Invalid(
            "it has no value for " + parameters.get(i).name() + ", which has no default");
      }
      all[i] = fallback;
    }
    return all;
  }

  int placeOf(String parameter) {
    Integer place = places.get(parameter);
    if (place == null) {
      throw new WorldStoreException.Invalid(
          "Operation " + this + " has no parameter '" + parameter + "'");
    }
    return place;
  }

  Parameter parameter(int place) {
    return parameters.get(place);
  }

  @Override
  public String toString() {
    return name + " (code " + code + ")";
  }
}
