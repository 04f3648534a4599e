package dev.worldstore;

/**
 * One operation with its checked values, equal to another with the same code and the same bits in
 * each value. A plain value.
 *
 * <p>A name that its type lacks throws {@link WorldStoreException.Invalid}, and so do {@link
 * #getInt} and {@link #getFloat} for a parameter of another kind.
 */
public interface Operation {
  /** Returns its type. */
  OperationType type();

  /** Returns the revision of its change if it was read from the log; 0 if it was just recorded. */
  long revision();

  /** Returns a whole-number value. */
  int getInt(String parameter);

  /** Returns a {@code float} value. */
  float getFloat(String parameter);

  /** Returns a value of any kind, exactly. */
  double getDouble(String parameter);

  /** Returns a copy of all its values, in the order of the parameters. */
  double[] values();

  /**
   * Returns it with another value, brought into the parameter's range; for use in a clamp.
   *
   * @throws WorldStoreException.Invalid if the value is not finite
   */
  Operation with(String parameter, double value);
}
