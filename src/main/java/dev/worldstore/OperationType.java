package dev.worldstore;

import dev.worldstore.internal.change.OperationDefinition;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/**
 * A kind of game-defined edit that is no block, such as a brush stroke. A plain value.
 *
 * <p>{@link #of} and each {@code with} method return a new type, or throw {@link
 * WorldStoreException.Invalid}. The functions given to it must be pure and thread-safe.
 *
 * <p>Saves hold the code and the values in order, so a code is never reused, and parameters are
 * only ever appended, each with a {@linkplain #withDefault default}. There are at most 64. Names
 * are not saved; they are 1 to 64 of {@code A-Z a-z 0-9 _ - . : /}.
 */
public sealed interface OperationType permits OperationDefinition {
  /** Returns a type with no parameters. */
  static OperationType of(int code, String name) {
    return Implementation.operationType(code, name);
  }

  /** Returns the code under which its operations are saved. */
  int code();

  /** Returns its name in messages. */
  String name();

  /** Appends a whole-number parameter; both ends are within its range. */
  OperationType withInt(String name, int min, int max);

  /** Appends a parameter that is rounded to a {@code float}; both ends must be finite. */
  OperationType withFloat(String name, float min, float max);

  /** Appends a {@code double} parameter; both ends must be finite. */
  OperationType withDouble(String name, double min, double max);

  /** Gives the last parameter the value that it has in operations saved or recorded without it. */
  OperationType withDefault(double value);

  /**
   * Adds a clamp of the game's own. It runs when an operation is recorded, after each value has
   * been brought into its range, and never on replay.
   */
  OperationType withClamp(BiFunction<WorldSpec, Operation, Operation> clamp);

  /** Adds a test that an operation lies within the world. It runs on recording and on loading. */
  OperationType withBounds(BiPredicate<WorldSpec, Operation> inBounds);
}
