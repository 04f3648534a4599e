package dev.worldstore;

/**
 * One operation with its checked values. It is immutable, and equal to another with the same code
 * and the same bits in each value. A name that its type lacks, or asking for a value in a narrower
 * type than its own, throws {@link WorldStoreException.Invalid}.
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

  /** Returns it with another value, brought into the parameter's range; for use in a clamp. */
  Operation with(String parameter, double value);
}
