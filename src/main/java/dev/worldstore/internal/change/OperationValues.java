package dev.worldstore.internal.change;

import dev.worldstore.Operation;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The values behind an {@link Operation}. */
final class OperationValues implements Operation {
  private final OperationDefinition type;
  private final long revision;
  private final double[] values;

  /** Takes ownership of the values, which are checked. */
  OperationValues(OperationDefinition type, long revision, double[] values) {
    this.type = type;
    this.revision = revision;
    this.values = values;
  }

  @Override
  public OperationDefinition type() {
    return type;
  }

  @Override
  public long revision() {
    return revision;
  }

  @Override
  public int getInt(String parameter) {
    return (int) get(parameter, Parameter.Kind.INT);
  }

  @Override
  public float getFloat(String parameter) {
    return (float) get(parameter, Parameter.Kind.FLOAT);
  }

  @Override
  public double getDouble(String parameter) {
    return values[type.placeOf(parameter)];
  }

  private double get(String parameter, Parameter.Kind kind) {
    int place = type.placeOf(parameter);
    if (type.parameter(place).kind() != kind) {
      throw new WorldStoreException.Invalid(
          "Parameter '"
              + parameter
              + "' of "
              + type
              + " is no "
              + kind.name().toLowerCase(Locale.ROOT));
    }
    return values[place];
  }

  @Override
  public double[] values() {
    return values.clone();
  }

  @Override
  public Operation with(String parameter, double value) {
    int place = type.placeOf(parameter);
    double[] changed = values.clone();
    changed[place] = type.parameter(place).clamped(value);
    return new OperationValues(type, revision, changed);
  }

  Effect.Operation toEffect() {
    return new Effect.Operation(type.code(), values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OperationValues that
        && type.code() == that.type.code()
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * type.code() + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", type.name() + "(", ")");
    for (int i = 0; i < values.length; i++) {
      text.add(type.parameter(i).name() + "=" + type.parameter(i).show(values[i]));
    }
    return text.toString();
  }
}
