package dev.worldstore.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows users' text so that it stays text: in a terminal, in a spreadsheet and in a shell. */
public final class Text {
  private static final int MAX_QUOTED_LENGTH = 60;
  private static final Pattern FORMULA = Pattern.compile("'*+\\s*+[=+\\-@]|'*+[\\t\\r]");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++(\\.\\d++)?([eE][+-]?\\d++)?");
  private static final Pattern SHELL_WORD = Pattern.compile("[\\p{L}\\p{N}_./:@+,-]+");

  private Text() {}

  /** Returns a value of a table or report as text: nothing for null, and hex for bytes. */
  public static String of(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
      return decimal((Number) value);
    }
    return value == null ? "" : value.toString();
  }

  /** Java takes to exponents at ten million. Here only a number of over 21 places keeps one. */
  private static String decimal(Number value) {
    String text = value.toString();
    double size = Math.abs(value.doubleValue());
    if (!text.contains("E") || size >= 1e21 || (size > 0 && size < 1e-21)) {
      return text;
    }
    BigDecimal exact = new BigDecimal(text).stripTrailingZeros();
    return exact.setScale(Math.max(1, exact.scale())).toPlainString();
  }

  /** Returns whether a terminal would obey this character, or reorder the line for it. */
  static boolean isControl(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** Writes control characters as JSON does. */
  static String printable(String text) {
    return printable(text, "");
  }

  /** Writes control characters as JSON does, but for those that are {@code kept}. */
  static String printable(String text, String kept) {
    StringBuilder result = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isControl(c) || kept.indexOf(c) >= 0) {
        result.append(c);
      } else {
        result.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> "\\u" + HexFormat.of().toHexDigits(c);
            });
      }
    }
    return result.toString();
  }

  /** Puts an apostrophe before what a spreadsheet would run. Numbers such as -3 stay numbers. */
  public static String withFormulaGuard(String text) {
    return needsFormulaGuard(text) ? "'" + text : text;
  }

  /** Undoes {@link #withFormulaGuard}, so that our own CSV reads back as it was. */
  public static String withoutFormulaGuard(String text) {
    return text.startsWith("'") && needsFormulaGuard(text.substring(1)) ? text.substring(1) : text;
  }

  private static boolean needsFormulaGuard(String text) {
    return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches();
  }

  /** Quotes a value for a message, cut short if it is long. */
  public static String quoted(String text) {
    return text.length() > MAX_QUOTED_LENGTH
        ? "'" + text.substring(0, MAX_QUOTED_LENGTH) + "...'"
        : "'" + text + "'";
  }

  /** Returns a text of at most a length, with an ellipsis if it was longer. */
  public static String cut(String text, int length) {
    return text.length() > length ? text.substring(0, length) + "\u2026" : text;
  }

  /** Quotes an argument for a command line that the user is meant to paste. */
  public static String shellWord(String text) {
    if (SHELL_WORD.matcher(text).matches()) {
      return text;
    }
    if (File.separatorChar == '\\') {
      // What cmd or PowerShell would act on inside quotes is shown as a question mark.
      return '"' + printable(text).replaceAll("[\"%$`\u201c-\u201e]", "?") + '"';
    }
    if (text.chars().noneMatch(Text::isControl)) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    // A pasted control character would reach the terminal before the shell sees its quotes.
    StringBuilder escaped = new StringBuilder("$'");
    for (byte b : text.getBytes(UTF_8)) {
      boolean plain = b == ' ' || (b > 0 && Character.isLetterOrDigit(b));
      escaped.append(plain ? Character.toString(b) : String.format("\\%03o", b & 255));
    }
    return escaped + "'";
  }

  /** Returns "1 row" or "2 rows". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Returns a size for people, such as {@code 1.5 MiB}. */
  public static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    double scaled = (double) bytes / (1L << (10 * unit));
    return String.format(Locale.ROOT, "%.1f %siB", scaled, "KMGTPE".charAt(unit - 1));
  }
}
