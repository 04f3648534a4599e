package dev.worldstore.diff;

import org.jspecify.annotations.Nullable;

/**
 * One thing that two worlds disagree about. Its {@code toString} is one line, with long values cut
 * short. The texts are for people, and may change. A plain value.
 */
public interface Difference {
  /** Returns what sort of thing it is. */
  Kind kind();

  /** Returns which one, such as {@code edit 10,64,-3} or {@code purse 'al' data.coins}. */
  String what();

  /** Returns its value on the first side, or null if that has none. */
  @Nullable String before();

  /** Returns its value on the second side, or null if that has none. */
  @Nullable String after();

  /** What differs, in the order of a comparison. */
  enum Kind {
    METADATA,
    BLOCKS,
    RECORDS,
    OPERATIONS
  }
}
