package dev.worldstore.internal.format;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The stated limits of the format and the API, and the checks that refuse what is past them. */
public final class Limits {
  public static final int BLOCK_NAMES = 65_535;
  public static final int BLOCK_NAME_CHARS = 512;
  public static final int GAME_BLOCK_ID = (1 << 20) - 1;
  public static final int ACTOR_CHARS = 255;
  public static final int ID_CHARS = 255;
  public static final int IDENTIFIER_CHARS = 64;
  public static final int LABEL_CHARS = 100;
  public static final int INDEXES = 16;
  public static final int INDEX_KEY_CHARS = 512;
  public static final int RECORD_BYTES = 4 << 20;
  public static final int THUMBNAIL_BYTES = 1 << 20;
  public static final int JSON_DEPTH = 256;
  public static final int LAYERS = 32;
  public static final int META_VALUE_CHARS = 1 << 16;
  public static final int META_CHARS = 4 << 20;
  public static final int OPERATION_PARAMETERS = 64;
  public static final int CHANGE_BLOCKS = 1 << 22;
  public static final int CHANGE_BYTES = 16 << 20;
  public static final int SAVE_POINTS = 256;
  public static final int SCHEMA_OBJECTS = 1000;
  public static final int READ_CHUNKS = 8192;
  public static final int ANSWER_ROWS = 1_000_000;
  public static final long ANSWER_BYTES = 256L << 20;

  /** The most that one row may hold, before or after compression. */
  public static final int ROW_BYTES = 6 << 20;

  private Limits() {}

  /** Returns text that every backend stores unaltered, or refuses it. */
  public static String text(String what, String text, int minChars, int maxChars) {
    if (text.length() < minChars || text.length() > maxChars) {
      throw new WorldStoreException.Invalid(
          what
              + " has "
              + text.length()
              + " characters; it must have "
              + minChars
              + " to "
              + maxChars);
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isHighSurrogate(c)
          && i + 1 < text.length()
          && Character.isLowSurrogate(text.charAt(i + 1))) {
        i++;
      } else if (c == 0 || Character.isSurrogate(c)) {
        throw new WorldStoreException.Invalid(
            what + " holds a NUL or half a surrogate pair at index " + i);
      }
    }
    return text;
  }

  /** Returns the name of a record type, an index or a layer, or refuses it. */
  public static String identifier(String what, String name) {
    boolean valid = !name.isEmpty() && name.length() <= IDENTIFIER_CHARS;
    for (int i = 0; valid && i < name.length(); i++) {
      char c = name.charAt(i);
      valid = (c < 128 && Character.isLetterOrDigit(c)) || "_-.:/".indexOf(c) >= 0;
    }
    if (!valid) {
      throw new WorldStoreException.Invalid(
          what + " '" + name + "' must be 1 to 64 of A-Z a-z 0-9 _ - . : /");
    }
    return name;
  }

  /** Returns a key that can be stored, or refuses it. */
  public static RecordKey key(RecordKey key) {
    identifier("The record type", key.type());
    text("A record id", key.id(), 1, ID_CHARS);
    return key;
  }

  /** Returns whether a position is finite, and lies within the 32-bit block coordinates. */
  public static boolean isInWorld(Position at) {
    return isCoordinate(at.x()) && isCoordinate(at.y()) && isCoordinate(at.z());
  }

  private static boolean isCoordinate(double value) {
    return value >= -0x1p31 && value < 0x1p31;
  }

  /** Returns a number within a range, or refuses it. */
  public static long range(String what, long value, long min, long max) {
    if (value < min || value > max) {
      throw new WorldStoreException.Invalid(
          what + " is " + value + "; it must be " + min + " to " + max);
    }
    return value;
  }

  /** Returns the size of a page of answers, or refuses it. */
  public static int pageSize(int limit) {
    return (int) range("The limit", limit, 1, ANSWER_ROWS);
  }

  /** Returns a duration in nanoseconds, at most about a century. */
  public static long nanos(Duration duration) {
    return duration.toDays() > 36_500
        ? TimeUnit.DAYS.toNanos(36_500)
        : Math.max(0, duration.toNanos());
  }

  /**
   * Returns the most bytes that one answer may take in this JVM, which must also hold its values.
   */
  public static long answerBytes() {
    return Math.min(ANSWER_BYTES, Runtime.getRuntime().maxMemory() / 4);
  }
}
