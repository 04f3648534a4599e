package dev.worldstore.diff;

import org.jspecify.annotations.Nullable;

/**
 * One thing that two worlds disagree about. The texts are for people, and may change.
 *
 * @param kind what sort of thing it is
 * @param what which one, such as {@code edit 10,64,-3} or {@code purse 'al' data.coins}
 * @param before its value on the first side, or null if that has none
 * @param after its value on the second side, or null if that has none
 */
public record Difference(Kind kind, String what, @Nullable String before, @Nullable String after) {
  private static final int SHOWN_CHARS = 200;

  /** What differs, in the order of a comparison. Later releases may add kinds. */
  public enum Kind {
    METADATA,
    BLOCKS,
    RECORDS,
    OPERATIONS
  }

  /** Returns it as one line, with long values cut short. */
  @Override
  public String toString() {
    return what + ": " + shown(before) + " -> " + shown(after);
  }

  private static String shown(@Nullable String value) {
    if (value == null) {
      return "(none)";
    }
    return value.codePointCount(0, value.length()) <= SHOWN_CHARS
        ? value
        : value.substring(0, value.offsetByCodePoints(0, SHOWN_CHARS)) + "...";
  }
}
