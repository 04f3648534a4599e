package dev.worldstore.cli.input;

import dev.worldstore.cli.output.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times and durations of options. */
public final class Times {
  public static final String HELP = "such as 2024-05-01T18:30Z, 2024-05-01 (UTC) or 2h (ago)";

  private static final int MAX_LENGTH = 100;
  private static final Pattern PART =
      Pattern.compile(
          "(\\d{1,6}(?:\\.\\d{1,3})?) ?"
              + "(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)"
              + "(?![a-z]) ?");
  private static final Pattern DURATION = Pattern.compile("(?:" + PART + ")+");

  private Times() {}

  /** Reads a date and time (UTC unless it says otherwise), {@code now}, or a duration ago. */
  public static Instant moment(String text, Instant now) {
    return read(text, now, LocalTime.MIDNIGHT);
  }

  /** Reads the end of a range in the same way, except that a date alone includes its whole day. */
  public static Instant end(String text, Instant now) {
    return read(text, now, LocalTime.MAX);
  }

  private static Instant read(String text, Instant now, LocalTime usualTime) {
    String relative = text.strip().toLowerCase(Locale.ROOT).replaceFirst(" ago$", "");
    if (relative.equals("now")) {
      return now;
    }
    if (isDuration(relative)) {
      return now.minus(duration(relative));
    }
    Timestamp timestamp;
    try {
      timestamp = Timestamp.parse(text, ZoneOffset.UTC, usualTime);
    } catch (BadInput e) {
      throw new BadInput(e.getMessage() + "; or give an age, such as 2h", e);
    }
    if (timestamp.isAmbiguous()) {
      throw new BadInput(Text.quoted(text) + " is ambiguous: write it as year-month-day");
    }
    return Instant.ofEpochMilli(
        timestamp.millis(timestamp.onlyOrder().orElse(Timestamp.Order.DMY)));
  }

  /** Reads a duration such as 90s, 2h, 1d12h or 3 weeks. */
  public static Duration duration(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (!isDuration(lower)) {
      throw new BadInput(Text.quoted(text) + " is not a duration, such as 30s, 5m, 2h, 7d or 1w");
    }
    long millis = 0;
    for (Matcher part = PART.matcher(lower); part.find(); ) {
      millis += Math.round(Double.parseDouble(part.group(1)) * unitMillis(part.group(2)));
    }
    return Duration.ofMillis(millis);
  }

  /** Returns a duration for people, such as {@code 2h 5m 7s}. */
  public static String format(Duration duration) {
    String hours = duration.toHours() > 0 ? duration.toHours() + "h " : "";
    String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m " : "";
    return hours + minutes + duration.toSecondsPart() + "s";
  }

  private static boolean isDuration(String text) {
    return text.length() <= MAX_LENGTH && DURATION.matcher(text).matches();
  }

  private static double unitMillis(String unit) {
    return switch (unit.charAt(0)) {
      case 's' -> 1e3;
      case 'm' -> unit.equals("ms") ? 1 : 60e3;
      case 'h' -> 3_600e3;
      case 'd' -> 86_400e3;
      default -> 7 * 86_400e3;
    };
  }
}
