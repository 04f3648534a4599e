package dev.worldstore.diff;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Steps through a paged read, which ends with an empty page. */
final class Pages<T> {
  private final Function<@Nullable T, List<T>> after;
  private final Deque<T> page = new ArrayDeque<>();
  private @Nullable T last;
  private boolean ended;

  Pages(Function<@Nullable T, List<T>> after) {
    this.after = after;
  }

  @Nullable T peek() {
    if (page.isEmpty() && !ended) {
      page.addAll(after.apply(last));
      ended = page.isEmpty();
      last = page.peekLast();
    }
    return page.peekFirst();
  }

  @Nullable T take() {
    return peek() == null ? null : page.removeFirst();
  }
}
