package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import java.time.DateTimeException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How much history is kept. A world remembers it, so that tools trim no more than its game. */
public record Retention(Duration maxAge, long maxBytes) {
  public static final Retention DEFAULT = new Retention(Duration.ofDays(90), 1L << 30);

  /** Its key in the metadata. It is a setting, so no change writes it. */
  public static final String KEY = MetaKeys.HISTORY_RETENTION;

  public Retention {
    if (maxAge.isNegative() || maxAge.isZero()) {
      throw new WorldStoreException.Invalid(
          "The history's age is " + maxAge + "; it must be positive");
    }
    Limits.range("The history's size", maxBytes, 64 << 10, Long.MAX_VALUE);
  }

  /** Reads what {@link #text} wrote; null stands for the default. */
  public static Retention parse(@Nullable String text) {
    if (text == null) {
      return DEFAULT;
    }
    try {
      int space = text.indexOf(' ');
      return new Retention(
          Duration.parse(text.substring(0, Math.max(0, space))),
          Long.parseLong(text.substring(space + 1)));
    } catch (DateTimeException | NumberFormatException | WorldStoreException.Invalid e) {
      throw new WorldStoreException.Damaged("The world's metadata has a bad " + KEY, e);
    }
  }

  public String text() {
    return maxAge + " " + maxBytes;
  }
}
