package dev.worldstore.internal.folder.backup;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a segment file, which says all that is needed to order, merge and expire it.
 *
 * @param first segments are numbered as they are written, and a merged one has a range of numbers
 * @param from it holds the changes after this revision
 * @param to and up to this one
 */
public record SegmentName(long first, long last, long from, long to) {
  private static final Pattern NAME =
      Pattern.compile("(\\d{10})-(\\d{10})-r(0|[1-9]\\d{0,17})-r(0|[1-9]\\d{0,17})\\.seg");

  /** Returns null for the name of any other file. */
  public static @Nullable SegmentName parse(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? new SegmentName(number(parts, 1), number(parts, 2), number(parts, 3), number(parts, 4))
        : null;
  }

  private static long number(Matcher parts, int group) {
    return Long.parseLong(parts.group(group));
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%010d-%010d-r%d-r%d.seg", first, last, from, to);
  }
}
