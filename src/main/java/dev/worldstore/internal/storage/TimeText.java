package dev.worldstore.internal.storage;

import dev.worldstore.internal.format.Untrusted;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Predicate;

/** A time as the views of history show it: text of one width, which sorts as the times do. */
public final class TimeText {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private TimeText() {}

  public static String of(long millis) {
    return FORMAT.format(Instant.ofEpochMilli(millis));
  }

  /**
   * Returns the first millisecond whose text passes a test that all later ones pass too. Searching
   * needs no parser, so it agrees with SQL whatever text a query compares a time with.
   */
  public static long first(Predicate<String> test) {
    long low = Untrusted.FIRST_SECOND * 1000;
    long high = (Untrusted.LAST_SECOND + 1) * 1000;
    while (low < high) {
      long middle = (low + high) >> 1;
      if (test.test(of(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
