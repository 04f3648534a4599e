package dev.worldstore.internal.change;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import org.jspecify.annotations.Nullable;

/** One parameter of an operation. A double holds a value of any kind exactly. */
record Parameter(String name, Kind kind, double min, double max, @Nullable Double fallback) {
  enum Kind {
    INT,
    FLOAT,
    DOUBLE
  }

  Parameter {
    Limits.identifier("The parameter", name);
    if (!(Double.isFinite(min) && Double.isFinite(max) && min <= max)) {
      throw new WorldStoreException.Invalid(
          "Parameter '"
              + name
              + "' needs a finite range from low to high, not "
              + min
              + " to "
              + max);
    }
  }

  Parameter withFallback(double value) {
    return new Parameter(name, kind, min, max, checked(value));
  }

  /** Returns the nearest value that it can have. */
  double clamped(double value) {
    requireFinite(value);
    return rounded(value < min ? min : value > max ? max : value);
  }

  /** Returns a saved value, or refuses it. Only a file edited by hand has floats to round. */
  double checked(double value) {
    requireFinite(value);
    if (kind == Kind.INT && value != Math.rint(value)) {
      throw new WorldStoreException.Invalid(name + " is " + value + ", which is no whole number");
    }
    double rounded = rounded(value);
    if (rounded < min || rounded > max) {
      throw new WorldStoreException.Invalid(
          name + " is " + show(value) + ", outside its range " + show(min) + " to " + show(max));
    }
    return rounded;
  }

  String show(double value) {
    if (kind == Kind.INT && value == (long) value) {
      return Long.toString((long) value);
    }
    return kind == Kind.FLOAT && value == (float) value
        ? Float.toString((float) value)
        : Double.toString(value);
  }

  private void requireFinite(double value) {
    if (!Double.isFinite(value)) {
      throw new WorldStoreException.Invalid(name + " is " + value);
    }
  }

  private double rounded(double value) {
    return switch (kind) {
      case INT -> (double) Math.round(value);
      case FLOAT -> (float) value;
      case DOUBLE -> value;
    };
  }
}
