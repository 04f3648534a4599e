package dev.worldstore.diff;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Keeps the first differences of each kind, and counts the rest.
 *
 * <p><b>Threads.</b> One thread at a time uses it.
 *
 * <p><b>Blocking.</b> None.
 *
 * <p><b>Failures.</b> None.
 */
public final class DiffSummary implements Consumer<Difference> {
  private final int limit;
  private final List<Difference> kept = new ArrayList<>();
  private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);

  /** Keeps at most {@code limit} of each kind. */
  public DiffSummary(int limit) {
    this.limit = limit;
  }

  @Override
  public void accept(Difference difference) {
    if (counts.merge(difference.kind(), 1L, Long::sum) <= limit) {
      kept.add(difference);
    }
  }

  /** Returns the differences that it kept. */
  public List<Difference> kept() {
    return List.copyOf(kept);
  }

  /** Returns how many differences of a kind there were in all. */
  public long count(Difference.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  /** Returns a heading for each kind that differs, with its differences below. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    counts.forEach(
        (kind, count) -> {
          lines.add(
              kind.name().toLowerCase(Locale.ROOT)
                  + ": "
                  + count
                  + (count == 1 ? " difference" : " differences"));
          kept.stream().filter(each -> each.kind() == kind).forEach(each -> lines.add("  " + each));
          if (count > limit) {
            lines.add("  and " + (count - limit) + " more");
          }
        });
    return lines;
  }

  @Override
  public String toString() {
    return String.join("\n", lines());
  }
}
