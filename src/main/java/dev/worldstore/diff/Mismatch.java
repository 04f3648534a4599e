package dev.worldstore.diff;

import org.jspecify.annotations.Nullable;

/** The values behind a {@link Difference}. */
record Mismatch(Kind kind, String what, @Nullable String before, @Nullable String after)
    implements Difference {
  private static final int SHOWN_CHARS = 200;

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
