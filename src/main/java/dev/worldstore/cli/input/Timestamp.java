package dev.worldstore.cli.input;

import dev.worldstore.cli.output.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date and time as people write them, in epoch milliseconds. 01/02/2024 has two readings, which
 * only the rest of a file or the user can settle; 2024-02-01 has the same one twice.
 *
 * @param dayFirst the reading with the day before the month, or {@link #IMPOSSIBLE}
 * @param monthFirst the other reading, or {@link #IMPOSSIBLE}
 */
public record Timestamp(long dayFirst, long monthFirst) {
  public enum Order {
    DMY,
    MDY
  }

  public static final long IMPOSSIBLE = Long.MIN_VALUE;

  private static final int MAX_LENGTH = 100;
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d{2})";
  private static final String TIME =
      "(?:(?:[t_]|,? +(?:at )?|(?<=^\\d{8})(?=\\d{6}$))(?<hour>\\d{1,2})(?:[:.]?(?<minute>\\d{2})"
          + "(?:[:.]?(?<second>\\d{2})(?:[.,](?<fraction>\\d{1,9}))?)?)?(?: ?(?<half>[ap])\\.?m\\.?)?)?"
          + "(?: ?(?<zone>z|(?:utc|gmt)?(?:[+-]\\d{1,2}(?::?\\d{2})?)?))(?:\\[[\\w/+-]+])?";
  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          spelling("(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.]" + DAY),
          spelling("(?<year>(?:19|20)\\d{2})(?<month>\\d{2})(?<day>\\d{2})"),
          // Whoever writes dates with points puts the day first.
          spelling(DAY + "\\. ?(?<month>\\d{1,2})\\. ?" + YEAR),
          spelling(DAY + "\\.?[ /-]" + MONTH_NAME + ",?[ /-]" + YEAR),
          spelling(MONTH_NAME + "[ /-]" + DAY + ",?[ /-]" + YEAR));
  private static final Pattern EITHER_ORDER = spelling(DAY + "[/-](?<month>\\d{1,2})[/-]" + YEAR);
  private static final Pattern EPOCH_SECONDS = Pattern.compile("\\d{9,10}([.,]\\d{1,9})?");
  private static final Pattern EPOCH_MILLIS = Pattern.compile("\\d{12,13}");
  private static final Pattern SPREADSHEET_DAYS = Pattern.compile("[3-6]\\d{4}([.,]\\d{1,20})?");
  private static final LocalDate SPREADSHEET_EPOCH = LocalDate.of(1899, 12, 30);

  private static Pattern spelling(String date) {
    return Pattern.compile(WEEKDAY + date + TIME);
  }

  /** Reads a text; {@code zone} applies where it names none. */
  public static Timestamp parse(String text, ZoneId zone) {
    return parse(text, zone, LocalTime.MIDNIGHT);
  }

  /** The same, with the time of day that a date alone stands for. */
  static Timestamp parse(String text, ZoneId zone, LocalTime usualTime) {
    Timestamp timestamp =
        text.length() > MAX_LENGTH
            ? null
            : read(
                Normalizer.normalize(text, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT),
                zone,
                usualTime);
    if (timestamp == null || (timestamp.dayFirst == IMPOSSIBLE && !timestamp.allows(Order.MDY))) {
      throw new BadInput(
          Text.quoted(text) + " is not a date and time, such as 2024-05-01T18:30:00Z");
    }
    return timestamp;
  }

  private static @Nullable Timestamp read(String text, ZoneId zone, LocalTime usualTime) {
    for (Pattern spelling : UNAMBIGUOUS) {
      Matcher parts = spelling.matcher(text);
      if (parts.matches()) {
        return exactly(reading(parts, parts.group("month"), parts.group("day"), zone, usualTime));
      }
    }
    Matcher parts = EITHER_ORDER.matcher(text);
    if (parts.matches()) {
      return new Timestamp(
          reading(parts, parts.group("month"), parts.group("day"), zone, usualTime),
          reading(parts, parts.group("day"), parts.group("month"), zone, usualTime));
    } else if (EPOCH_SECONDS.matcher(text).matches()) {
      return exactly(scaled(text, 1000));
    } else if (EPOCH_MILLIS.matcher(text).matches()) {
      return exactly(Long.parseLong(text));
    } else if (SPREADSHEET_DAYS.matcher(text).matches()) {
      ZonedDateTime time =
          SPREADSHEET_EPOCH.atStartOfDay().plusSeconds(scaled(text, 86_400)).atZone(zone);
      return exactly(time.toInstant().toEpochMilli());
    }
    return null;
  }

  static Timestamp exactly(long millis) {
    return new Timestamp(millis, millis);
  }

  private static long scaled(String number, int factor) {
    return new BigDecimal(number.replace(',', '.'))
        .multiply(BigDecimal.valueOf(factor))
        .setScale(0, RoundingMode.HALF_UP)
        .longValue();
  }

  private static long reading(
      Matcher parts, String month, String day, ZoneId usualZone, LocalTime usualTime) {
    int year = number(parts.group("year"));
    if (parts.group("year").length() == 2) {
      year += year < 70 ? 2000 : 1900;
    }
    try {
      String zone = parts.group("zone").toUpperCase(Locale.ROOT);
      Instant time =
          LocalDate.of(year, month(month), number(day))
              .atTime(parts.group("hour") == null ? usualTime : time(parts))
              .atZone(zone.isEmpty() ? usualZone : ZoneId.of(zone))
              .toInstant();
      // An offset can carry it out of the years that a change may have.
      int yearInUtc = time.atOffset(ZoneOffset.UTC).getYear();
      return yearInUtc < 0 || yearInUtc > 9999 ? IMPOSSIBLE : time.toEpochMilli();
    } catch (DateTimeException noSuchDate) {
      return IMPOSSIBLE;
    }
  }

  private static Month month(String text) {
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month;
      }
    }
    return Month.of(Character.isDigit(text.charAt(0)) ? number(text) : 0);
  }

  private static LocalTime time(Matcher parts) {
    int hour = number(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour > 12) {
        throw new DateTimeException("a 12-hour clock has no hour " + hour);
      }
      hour = hour % 12 + (half.equals("p") ? 12 : 0);
    }
    String fraction = parts.group("fraction");
    int nanos = fraction == null ? 0 : number((fraction + "00000000").substring(0, 9));
    return LocalTime.of(hour, number(parts.group("minute")), number(parts.group("second")), nanos);
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  public long millis(Order order) {
    return order == Order.DMY ? dayFirst : monthFirst;
  }

  public boolean allows(Order order) {
    return millis(order) != IMPOSSIBLE;
  }

  public boolean isAmbiguous() {
    return allows(Order.DMY) && allows(Order.MDY) && dayFirst != monthFirst;
  }

  /** Returns the order that a date such as 24/10/2015 gives away. */
  public Optional<Order> onlyOrder() {
    if (allows(Order.DMY) == allows(Order.MDY)) {
      return Optional.empty();
    }
    return Optional.of(allows(Order.DMY) ? Order.DMY : Order.MDY);
  }
}
