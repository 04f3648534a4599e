package dev.worldstore.internal.jdbc;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.time.Duration;
import java.util.regex.Pattern;

/** Looks at a user's SQL just far enough to tell that it is one query. */
public final class QueryText {
  private static final int MAX_CHARS = 100_000;
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)\\s*(explain\\s+(query\\s+plan\\s+)?)?(select|with|values)\\b[^;]*[;\\s]*");

  /** Text that begins as no statement does. The database refuses it, and says where it is wrong. */
  private static final Pattern MISSPELT =
      Pattern.compile(
          "(?is)(explain\\s++(query\\s+plan\\s++)?+)?+(?!(alter|analy[sz]e|attach|backup|begin|call|commit|copy"
              + "|create|delete|detach|do|drop|end|explain|grant|insert|merge|pragma|reindex|release"
              + "|replace|restore|revoke|rollback|savepoint|set|truncate|update|vacuum|verbose)\\b)"
              + "[!-~&&[^;(]][^;]*[;\\s]*");

  private QueryText() {}

  /** Refuses all but one query, or one statement that is sure to be a syntax error. */
  public static void requireOneQuery(String sql) {
    String outline = outline(Limits.text("The query", sql, 1, MAX_CHARS));
    if (!QUERY.matcher(outline).matches() && !MISSPELT.matcher(outline).matches()) {
      throw new WorldStoreException.Invalid(
          "Queries are read-only: give one SELECT, WITH, VALUES or EXPLAIN statement");
    }
  }

  public static boolean isExplain(String sql) {
    return outline(sql).regionMatches(true, 0, "explain", 0, "explain".length());
  }

  public static WorldStoreException tooSlow(Duration timeLimit) {
    return new WorldStoreException.LimitExceeded(
        "The query ran longer than its limit of " + timeLimit.toMillis() + " ms");
  }

  /** Returns the SQL with each comment as a space, and each quoted part as a question mark. */
  public static String outline(String sql) {
    StringBuilder outline = new StringBuilder();
    for (int i = 0; i < sql.length(); ) {
      char c = sql.charAt(i);
      if (sql.startsWith("--", i) || sql.startsWith("/*", i)) {
        i = after(sql, c == '-' ? "\n" : "*/", i + 2);
        outline.append(' ');
      } else if ("'\"`[".indexOf(c) >= 0) {
        i = after(sql, c == '[' ? "]" : String.valueOf(c), i + 1);
        outline.append('?');
      } else {
        outline.append(c);
        i++;
      }
    }
    return outline.toString().strip();
  }

  private static int after(String sql, String end, int from) {
    int found = sql.indexOf(end, from);
    return found < 0 ? sql.length() : found + end.length();
  }

  /** Throws {@link #tooSlow} once a deadline of {@link System#nanoTime} has passed. */
  public static void requireInTime(long deadline, Duration timeLimit) {
    if (System.nanoTime() - deadline > 0) {
      throw tooSlow(timeLimit);
    }
  }
}
